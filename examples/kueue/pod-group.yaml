# One of Kueue's pod groups: neither pod starts without the other.
apiVersion: v1
kind: Pod
metadata:
  name: learner
  labels:
    kueue.x-k8s.io/queue-name: training
    kueue.x-k8s.io/pod-group-name: self-play
  annotations:
    kueue.x-k8s.io/pod-group-total-count: "2"
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: busybox
    command: [sleep, "60"]
    resources:
      limits: {nvidia.com/gpu: 8}
---
apiVersion: v1
kind: Pod
metadata:
  name: actor
  labels:
    kueue.x-k8s.io/queue-name: training
    kueue.x-k8s.io/pod-group-name: self-play
  annotations:
    kueue.x-k8s.io/pod-group-total-count: "2"
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: busybox
    command: [sleep, "60"]
    resources:
      limits: {nvidia.com/gpu: 8}
