# Three whole nodes. The first annotation queues it; the second gives those behind it a start time.
apiVersion: batch/v1
kind: Job
metadata:
  name: pretrain
  namespace: vision
  annotations:
    muster.dev/queued: "true"
    muster.dev/runtime: 20s
spec:
  parallelism: 3
  completions: 3
  completionMode: Indexed
  backoffLimit: 0
  template:
    metadata:
      annotations:
        testbed/run-for: 15s # for the demo's stand-in kubelet; a real one ignores it
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: busybox:1.36
        command: [sleep, "15"]
        resources:
          limits:
            nvidia.com/gpu: 8
