# Two workers.
apiVersion: kubeflow.org/v1
kind: PaddleJob
metadata:
  name: paddle-train
  annotations:
    muster.dev/queued: "true"
spec:
  paddleReplicaSpecs:
    Worker:
      replicas: 2
      restartPolicy: OnFailure
      template:
        spec:
          containers:
          - name: paddle
            image: registry.example.com/train:1
            command: [python, train.py]
            resources:
              limits: {nvidia.com/gpu: 2}
