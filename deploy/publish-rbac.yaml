# What musterd publishes for the CLI, beside each JobQueue's status.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: muster-publisher
  labels: {app.kubernetes.io/name: muster}
rules:
- apiGroups: [muster.dev]
  resources: [queuesummaries]
  verbs: [list, watch, create, patch, delete]
- apiGroups: [muster.dev]
  resources: [queueusages, queuehistories]
  verbs: [get, create, update]
# A new leader takes over what has been used.
- apiGroups: [muster.dev]
  resources: [queueusages]
  verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: muster-publisher
  labels: {app.kubernetes.io/name: muster}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: muster-publisher}
subjects:
- {kind: ServiceAccount, name: muster, namespace: muster-system}
