# Each night's Job joins the line when it is created.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly
  annotations:
    muster.dev/queued: "true"
spec:
  schedule: "0 2 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      completionMode: Indexed
      parallelism: 2
      completions: 2
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: main
            image: registry.example.com/train:1
            command: [python, train.py]
            resources:
              limits: {nvidia.com/gpu: 1}
