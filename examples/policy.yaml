# Rules for every team, presets for GPUs, and one team that is kept to its own nodes.
apiVersion: muster.dev/v1alpha1
kind: QueueConfig
metadata:
  name: default
spec:
  policy:
    allowedPriorityClasses: []
    allowedTolerations: []
    allowedAntiAffinityKeys: [kubernetes.io/hostname]
    maxGangSize: 64
    defaultRuntime: 4h
    maxRuntime: 2d
  presets:
  - resource: nvidia.com/gpu
    env:
    - {name: NCCL_DEBUG, value: WARN}
    volumes:
    - {name: shm, emptyDir: {medium: Memory}}
    volumeMounts:
    - {name: shm, mountPath: /dev/shm}
---
apiVersion: muster.dev/v1alpha1
kind: JobQueue
metadata:
  name: default
  namespace: vision
spec:
  policy:
    allowedPriorityClasses: [urgent]
    nodeSelector: {example.com/owner: vision}
    maxRuntime: 7d
