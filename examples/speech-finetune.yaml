# Two whole nodes. With only one free it waits, with no pods, and does not start by halves.
apiVersion: batch/v1
kind: Job
metadata:
  name: finetune
  namespace: speech
  annotations:
    muster.dev/queued: "true"
    muster.dev/runtime: 10s
spec:
  parallelism: 2
  completions: 2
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
            nvidia.com/gpu: 8
