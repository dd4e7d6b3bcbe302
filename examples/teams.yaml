# Optional terms for the demo's two teams. Each may borrow the other's GPUs while they are idle.
apiVersion: muster.dev/v1alpha1
kind: JobQueue
metadata: {name: default, namespace: vision}
spec:
  guarantee: {nvidia.com/gpu: 8}
---
apiVersion: muster.dev/v1alpha1
kind: JobQueue
metadata: {name: default, namespace: speech}
spec:
  guarantee: {nvidia.com/gpu: 8}
  limit: {nvidia.com/gpu: 24}
---
# For `muster set NAME --priority-class urgent`.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: urgent}
value: 1000
