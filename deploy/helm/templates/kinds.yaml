{{- with .Values.kinds }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: muster-kinds
  namespace: muster-system
  labels: {app.kubernetes.io/name: muster}
data:
  kinds.yaml: {{ toYaml . | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: muster-configured-kinds
  labels:
    app.kubernetes.io/name: muster
    muster.dev/aggregate-to-muster: "true"
rules:
{{- range . }}
- apiGroups: [{{ dir .apiVersion | quote }}]
  resources: [{{ quote .plural }}]
  verbs: [get, list, watch, patch]
{{- end }}
{{- end }}
