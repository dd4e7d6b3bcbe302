# A head and two workers. It keeps its room until it is deleted.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: notebook
  annotations:
    muster.dev/queued: "true"
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: ray
          image: rayproject/ray:2.46.0
          resources:
            limits: {cpu: "1", memory: 2Gi}
  workerGroupSpecs:
  - groupName: gpu
    replicas: 2
    minReplicas: 2
    maxReplicas: 2
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: ray
          image: rayproject/ray:2.46.0-gpu
          resources:
            limits: {cpu: "1", memory: 2Gi, nvidia.com/gpu: 2}
