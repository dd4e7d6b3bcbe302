# For the MPI Operator. The launcher's room is booked with the workers'.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: allreduce
  annotations:
    muster.dev/queued: "true"
spec:
  runPolicy: {cleanPodPolicy: Running}
  launcherCreationPolicy: WaitForWorkersReady
  slotsPerWorker: 2
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      restartPolicy: OnFailure
      template:
        spec:
          containers:
          - name: mpi
            image: registry.example.com/train:1
            command: [mpirun, python, train.py]
            resources:
              requests: {cpu: 500m, memory: 256Mi}
    Worker:
      replicas: 2
      restartPolicy: Never
      template:
        spec:
          containers:
          - name: mpi
            image: registry.example.com/train:1
            resources:
              limits: {nvidia.com/gpu: 2}
