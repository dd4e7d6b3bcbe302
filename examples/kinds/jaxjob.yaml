# Two workers.
apiVersion: kubeflow.org/v1
kind: JAXJob
metadata:
  name: jax-train
  annotations:
    muster.dev/queued: "true"
spec:
  jaxReplicaSpecs:
    Worker:
      replicas: 2
      restartPolicy: OnFailure
      template:
        spec:
          containers:
          - name: jax
            image: registry.example.com/train:1
            command: [python, train.py]
            resources:
              limits: {nvidia.com/gpu: 2}
