# One GPU. It passes the bigger Jobs, because it ends before they could start.
apiVersion: batch/v1
kind: Job
metadata:
  name: eval
  namespace: vision
  annotations:
    muster.dev/queued: "true"
    muster.dev/runtime: 8s
spec:
  parallelism: 1
  completions: 1
  completionMode: Indexed
  backoffLimit: 0
  template:
    metadata:
      annotations:
        testbed/run-for: 5s # for the demo's stand-in kubelet; a real one ignores it
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: busybox:1.36
        command: [sleep, "5"]
        resources:
          limits:
            nvidia.com/gpu: 1
