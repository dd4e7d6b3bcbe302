# Each step waits, using no room, until the one before it has succeeded.
apiVersion: batch/v1
kind: Job
metadata:
  name: prepare
  annotations:
    muster.dev/queued: "true"
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example.com/train:1
        command: [python, prepare.py]
        resources:
          requests: {cpu: 500m, memory: 256Mi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: fit
  annotations:
    muster.dev/after: "prepare"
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
        command: [python, train.py]
        resources:
          limits: {nvidia.com/gpu: 1}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: evaluate
  annotations:
    muster.dev/after: "job/fit"
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example.com/train:1
        command: [python, evaluate.py]
        resources:
          limits: {nvidia.com/gpu: 1}
