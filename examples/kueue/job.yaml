# Written for Kueue. It runs as it is when musterd has --peers=kueue.
apiVersion: batch/v1
kind: Job
metadata:
  name: pretrain
  labels:
    kueue.x-k8s.io/queue-name: training
    kueue.x-k8s.io/priority-class: deadline
    kueue.x-k8s.io/max-exec-time-seconds: "7200"
spec:
  suspend: true
  parallelism: 2
  completions: 2
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-required-topology: topology.kubernetes.io/zone
    spec:
      restartPolicy: Never
      containers:
      - name: train
        image: busybox
        command: [sleep, "60"]
        resources:
          limits: {nvidia.com/gpu: 8}
