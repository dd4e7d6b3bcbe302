{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: muster
  namespace: muster-system
  labels: {{ merge (dict "app.kubernetes.io/name" "muster") (.Values.serviceMonitor.labels | default dict) | toJson }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: muster}
  endpoints:
  - port: http
    path: /metrics
    # Or a team's `namespace` label would give way to musterd's own.
    honorLabels: true
    {{- with .Values.serviceMonitor.interval }}
    interval: {{ . }}
    {{- end }}
{{- end }}
