# Four members of 4 GPUs, which Muster packs onto two nodes.
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  namespace: vision
  annotations:
    muster.dev/queued: "true"
    muster.dev/runtime: 10s
spec:
  parallelism: 4
  completions: 4
  completionMode: Indexed
  backoffLimit: 0
  template:
    metadata:
      annotations:
        testbed/run-for: 8s # for the demo's stand-in kubelet; a real one ignores it
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: busybox:1.36
        command: [sleep, "8"]
        resources:
          limits:
            nvidia.com/gpu: 4
