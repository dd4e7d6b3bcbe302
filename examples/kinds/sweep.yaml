# Three trials, of which at most two run at once.
apiVersion: batch/v1
kind: Job
metadata:
  name: trial-0
  annotations:
    muster.dev/group: "rates"
    muster.dev/group-limit: "2"
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example.com/train:1
        command: [python, train.py, --rate=0.1]
        resources:
          limits: {nvidia.com/gpu: 1}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: trial-1
  annotations:
    muster.dev/group: "rates"
    muster.dev/group-limit: "2"
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example.com/train:1
        command: [python, train.py, --rate=0.01]
        resources:
          limits: {nvidia.com/gpu: 1}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: trial-2
  annotations:
    muster.dev/group: "rates"
    muster.dev/group-limit: "2"
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example.com/train:1
        command: [python, train.py, --rate=0.001]
        resources:
          limits: {nvidia.com/gpu: 1}
