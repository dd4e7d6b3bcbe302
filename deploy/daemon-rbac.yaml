# What musterd may do. It may evict pods, and create and delete PodTemplates and
# ProvisioningRequests. It deletes nothing else but what it has published (publish-rbac.yaml),
# creates no pod and reads no Secret but its own.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: muster
  namespace: muster-system
  labels: {app.kubernetes.io/name: muster}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: muster
  labels: {app.kubernetes.io/name: muster}
rules:
# Know what room there is, and what a pod would cost.
- apiGroups: [""]
  resources: [nodes, resourcequotas, limitranges]
  verbs: [list, watch]
- apiGroups: [scheduling.k8s.io]
  resources: [priorityclasses]
  verbs: [list, watch]
- apiGroups: [node.k8s.io]
  resources: [runtimeclasses]
  verbs: [list, watch]
# Know which nodes the scheduler would accept for a pod.
- apiGroups: [""]
  resources: [namespaces, persistentvolumes, persistentvolumeclaims]
  verbs: [list, watch]
- apiGroups: [storage.k8s.io]
  resources: [storageclasses, csinodes, csidrivers]
  verbs: [list, watch]
- apiGroups: [resource.k8s.io]
  resources: [deviceclasses, resourceslices, resourceclaims, resourceclaimtemplates]
  verbs: [list, watch]
- apiGroups: [apps]
  resources: [daemonsets]
  verbs: [list, watch]
# With --load-every, steer by the nodes' real load.
- apiGroups: [metrics.k8s.io]
  resources: [nodes]
  verbs: [list]
# Resume and suspend workloads.
- apiGroups: [batch]
  resources: [jobs]
  verbs: [get, list, watch, patch]
- apiGroups: [jobset.x-k8s.io]
  resources: [jobsets]
  verbs: [get, list, watch, patch]
- apiGroups: [kubeflow.org]
  resources: [pytorchjobs, tfjobs, xgboostjobs, jaxjobs, paddlejobs, mpijobs]
  verbs: [get, list, watch, patch]
- apiGroups: [trainer.kubeflow.org]
  resources: [trainjobs]
  verbs: [get, list, watch, patch]
- apiGroups: [ray.io]
  resources: [rayjobs, rayclusters]
  verbs: [get, list, watch, patch]
- apiGroups: [leaderworkerset.x-k8s.io]
  resources: [leaderworkersets]
  verbs: [get, list, watch, patch]
- apiGroups: [sparkoperator.k8s.io]
  resources: [sparkapplications]
  verbs: [get, list, watch, patch]
# Notice which of those kinds are installed.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [list, watch]
# Size a TrainJob.
- apiGroups: [trainer.kubeflow.org]
  resources: [trainingruntimes, clustertrainingruntimes]
  verbs: [list, watch]
# With --peers, read what other queueing systems' manifests refer to.
- apiGroups: [kueue.x-k8s.io]
  resources: [workloadpriorityclasses]
  verbs: [list, watch]
- apiGroups: [scheduling.x-k8s.io, scheduling.volcano.sh]
  resources: [podgroups]
  verbs: [list, watch]
# Nominate a node for each pod, then remove its gate.
- apiGroups: [""]
  resources: [pods]
  verbs: [list, watch, patch]
- apiGroups: [""]
  resources: [pods/status]
  verbs: [patch]
# Spare protected pods where it can, shrink elastic Jobs, and take back what cannot be suspended.
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [pods/eviction]
  verbs: [create]
# Report decisions, and find out why a workload's pods were not created.
- apiGroups: [""]
  resources: [events]
  verbs: [create, list]
# Read each namespace's terms, and publish its queue.
- apiGroups: [muster.dev]
  resources: [jobqueues]
  verbs: [list, watch, create]
- apiGroups: [muster.dev]
  resources: [jobqueues/status]
  verbs: [patch]
- apiGroups: [muster.dev]
  resources: [queueconfigs]
  verbs: [list, watch]
# Ask an autoscaler for nodes.
- apiGroups: [autoscaling.x-k8s.io]
  resources: [provisioningrequests]
  verbs: [list, watch, create, delete]
- apiGroups: [""]
  resources: [podtemplates]
  verbs: [create, delete]
# Keep the webhook's CA bundle and entries current.
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations]
  resourceNames: [muster]
  verbs: [list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: muster
  labels: {app.kubernetes.io/name: muster}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: muster}
subjects:
- {kind: ServiceAccount, name: muster, namespace: muster-system}
---
# For kinds of your own: Kubernetes adds to this the rules of each ClusterRole with the label below.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: muster-kinds
  labels: {app.kubernetes.io/name: muster}
aggregationRule:
  clusterRoleSelectors:
  - matchLabels: {muster.dev/aggregate-to-muster: "true"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: muster-kinds
  labels: {app.kubernetes.io/name: muster}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: muster-kinds}
subjects:
- {kind: ServiceAccount, name: muster, namespace: muster-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: muster
  namespace: muster-system
  labels: {app.kubernetes.io/name: muster}
rules:
# RBAC cannot limit `create` to one name.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [muster]
  verbs: [get, list, watch, update, patch]
- apiGroups: [""]
  resources: [secrets]
  verbs: [create]
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [muster-webhook]
  verbs: [list, watch, patch]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [muster-kinds]
  verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: muster
  namespace: muster-system
  labels: {app.kubernetes.io/name: muster}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: muster}
subjects:
- {kind: ServiceAccount, name: muster, namespace: muster-system}
