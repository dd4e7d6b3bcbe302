# One pod that waits for its turn.
apiVersion: v1
kind: Pod
metadata:
  name: notebook
  annotations:
    muster.dev/queued: "true"
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: registry.example.com/train:1
    command: [python, train.py]
    resources:
      limits: {nvidia.com/gpu: 1}
