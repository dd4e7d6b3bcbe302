# Two Jobs that start together. The size counts their pods.
apiVersion: batch/v1
kind: Job
metadata:
  name: learner
  annotations:
    muster.dev/gang: "agent"
    muster.dev/gang-size: "3"
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example.com/train:1
        command: [python, learn.py]
        resources:
          limits: {nvidia.com/gpu: 2}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: actors
  annotations:
    muster.dev/gang: "agent"
    muster.dev/gang-size: "3"
spec:
  completionMode: Indexed
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example.com/train:1
        command: [python, act.py]
        resources:
          limits: {nvidia.com/gpu: 1}
