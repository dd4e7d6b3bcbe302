# Whoever may view a namespace may read its queue, usage and history. No stock role may edit them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: muster-queue-reader
  labels:
    app.kubernetes.io/name: muster
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
- apiGroups: [muster.dev]
  resources: [jobqueues, queueusages, queuehistories]
  verbs: [get, list, watch]
---
# The Lease tells the CLI whether musterd is up, and since when it is not. The ConfigMap
# tells it which further kinds of workload are queued.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: muster-lease-reader
  namespace: muster-system
  labels: {app.kubernetes.io/name: muster}
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [muster]
  verbs: [get]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [muster-kinds]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: muster-lease-reader
  namespace: muster-system
  labels: {app.kubernetes.io/name: muster}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: muster-lease-reader}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
---
# The summary names teams, but not their jobs or their people. The QueueConfig binds every user.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: muster-summary-reader
  labels: {app.kubernetes.io/name: muster}
rules:
- apiGroups: [muster.dev]
  resources: [queuesummaries, queueconfigs]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: muster-summary-reader
  labels: {app.kubernetes.io/name: muster}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: muster-summary-reader}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
