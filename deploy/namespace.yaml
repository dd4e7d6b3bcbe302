apiVersion: v1
kind: Namespace
metadata:
  name: muster-system
  labels:
    app.kubernetes.io/name: muster
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
