# Four pods that start together.
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  annotations:
    muster.dev/queued: "true"
spec:
  completionMode: Indexed
  parallelism: 4
  completions: 4
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example.com/train:1
        command: [python, train.py]
        resources:
          limits: {nvidia.com/gpu: 1}
