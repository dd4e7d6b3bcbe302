# A parameter server and two workers.
apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  name: tf-train
  annotations:
    muster.dev/queued: "true"
spec:
  runPolicy: {cleanPodPolicy: Running}
  tfReplicaSpecs:
    PS:
      replicas: 1
      restartPolicy: OnFailure
      template:
        spec:
          containers:
          - name: tensorflow
            image: registry.example.com/train:1
            command: [python, train.py]
            resources:
              requests: {cpu: 500m, memory: 256Mi}
    Worker:
      replicas: 2
      restartPolicy: OnFailure
      template:
        spec:
          containers:
          - name: tensorflow
            image: registry.example.com/train:1
            command: [python, train.py]
            resources:
              limits: {nvidia.com/gpu: 1}
