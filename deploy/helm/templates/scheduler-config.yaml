{{- with .Values.schedulerConfig }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: muster-scheduler
  namespace: muster-system
  labels: {app.kubernetes.io/name: muster}
data:
  scheduler.yaml: {{ toYaml . | quote }}
{{- end }}
