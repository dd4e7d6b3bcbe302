# Two groups of two pods. Each group waits for its turn, and is evicted, on its own.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: serve
  annotations:
    muster.dev/queued: "true"
spec:
  replicas: 2
  startupPolicy: LeaderReady
  leaderWorkerTemplate:
    size: 2
    leaderTemplate:
      spec:
        containers:
        - name: leader
          image: registry.example.com/serve:1
          command: [serve, --lead]
          resources:
            limits: {nvidia.com/gpu: 1}
    workerTemplate:
      spec:
        containers:
        - name: worker
          image: registry.example.com/serve:1
          command: [serve]
          resources:
            limits: {nvidia.com/gpu: 1}
