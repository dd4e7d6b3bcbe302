# Two pods, each with two GPUs of at least 80Gi on one NVLink island.
#   muster fit -f examples/devices/islands.yaml --snapshot examples/snapshots/devices.yaml
# `kubectl get resourceslices -o yaml` shows the names that your driver uses.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: linked-pair
spec:
  spec:
    devices:
      requests:
      - name: gpus
        exactly:
          deviceClassName: gpu.example.com
          count: 2
          selectors:
          - cel:
              expression: device.capacity["gpu.example.com"].memory.compareTo(quantity("80Gi")) >= 0
      constraints:
      - matchAttribute: gpu.example.com/island
---
apiVersion: batch/v1
kind: Job
metadata:
  name: islands
  annotations:
    muster.dev/queued: "true"
spec:
  parallelism: 2
  completions: 2
  completionMode: Indexed
  template:
    spec:
      restartPolicy: Never
      resourceClaims:
      - name: gpus
        resourceClaimTemplateName: linked-pair
      containers:
      - name: train
        image: busybox
        command: [sleep, "600"]
        resources:
          claims:
          - name: gpus
