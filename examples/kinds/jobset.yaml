# The workers are created once the coordinator is ready. Their room is booked from the start.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: staged
  annotations:
    muster.dev/queued: "true"
spec:
  replicatedJobs:
  - name: coordinator
    replicas: 1
    template:
      spec:
        completionMode: Indexed
        parallelism: 1
        completions: 1
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example.com/train:1
              command: [python, coordinate.py]
              resources:
                requests: {cpu: 500m, memory: 256Mi}
  - name: workers
    replicas: 2
    dependsOn:
    - {name: coordinator, status: Ready}
    template:
      spec:
        completionMode: Indexed
        parallelism: 1
        completions: 1
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: registry.example.com/train:1
              command: [python, train.py]
              resources:
                limits: {nvidia.com/gpu: 2}
