# Three bare pods that start together.
apiVersion: v1
kind: Pod
metadata:
  name: ring-0
  annotations:
    muster.dev/gang: "ring"
    muster.dev/gang-size: "3"
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example.com/train:1
    command: [python, train.py]
    resources:
      limits: {nvidia.com/gpu: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: ring-1
  annotations:
    muster.dev/gang: "ring"
    muster.dev/gang-size: "3"
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example.com/train:1
    command: [python, train.py]
    resources:
      limits: {nvidia.com/gpu: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: ring-2
  annotations:
    muster.dev/gang: "ring"
    muster.dev/gang-size: "3"
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example.com/train:1
    command: [python, train.py]
    resources:
      limits: {nvidia.com/gpu: 1}
