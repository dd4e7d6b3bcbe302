# A master and two workers.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: pytorch-train
  annotations:
    muster.dev/queued: "true"
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      restartPolicy: OnFailure
      template:
        spec:
          containers:
          - name: pytorch
            image: registry.example.com/train:1
            command: [python, train.py]
            resources:
              limits: {nvidia.com/gpu: 1}
    Worker:
      replicas: 2
      restartPolicy: OnFailure
      template:
        spec:
          containers:
          - name: pytorch
            image: registry.example.com/train:1
            command: [python, train.py]
            resources:
              limits: {nvidia.com/gpu: 1}
