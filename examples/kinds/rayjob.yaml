# A head, two workers and, once they are ready, the pod that submits the job.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: tune
  annotations:
    muster.dev/runtime: 30m
spec:
  entrypoint: python -c "import ray; ray.init(); print(ray.cluster_resources())"
  shutdownAfterJobFinishes: true # KubeRay suspends no RayJob without it
  rayClusterSpec:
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
