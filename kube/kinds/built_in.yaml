# The kinds that need no code of their own. docs/custom-kinds.md explains the format.

- kind: JobSet
  apiVersion: jobset.x-k8s.io/v1alpha2
  plural: jobsets
  suspend: spec.suspend
  roles:
  - each: spec.replicatedJobs
    nameField: item.name
    jobTemplate: item.template
    count: {field: item.replicas, default: 1}
    later:
    - {field: item.dependsOn}
    - {field: spec.startupPolicy.startupPolicyOrder, equals: InOrder, first: false}
  podLabels:
    workload: jobset.sigs.k8s.io/jobset-name
    role: jobset.sigs.k8s.io/replicatedjob-name
  succeeded: {condition: Completed}
  failed: {condition: Failed}

- &training
  kind: PyTorchJob
  apiVersion: kubeflow.org/v1
  plural: pytorchjobs
  suspend: spec.runPolicy.suspend
  deadlineSeconds: spec.runPolicy.activeDeadlineSeconds
  roles:
  - each: spec.pytorchReplicaSpecs
    template: item.template
    count: &replicas {field: item.replicas, default: 1}
    minimum: spec.elasticPolicy.minReplicas
  podLabels:
    workload: training.kubeflow.org/job-name
    role: training.kubeflow.org/replica-type
    rank: training.kubeflow.org/replica-index
  succeeded: {condition: Succeeded}
  failed: {condition: Failed}

- <<: *training
  kind: TFJob
  plural: tfjobs
  roles: [{each: spec.tfReplicaSpecs, template: item.template, count: *replicas}]

- <<: *training
  kind: XGBoostJob
  plural: xgboostjobs
  roles: [{each: spec.xgbReplicaSpecs, template: item.template, count: *replicas}]

- <<: *training
  kind: JAXJob
  plural: jaxjobs
  roles: [{each: spec.jaxReplicaSpecs, template: item.template, count: *replicas}]

- <<: *training
  kind: PaddleJob
  plural: paddlejobs
  roles: [{each: spec.paddleReplicaSpecs, template: item.template, count: *replicas}]

# The MPI Operator's.
- <<: *training
  kind: MPIJob
  apiVersion: kubeflow.org/v2beta1
  plural: mpijobs
  roles:
  - &launcher
    name: launcher
    template: spec.mpiReplicaSpecs.Launcher.template
    count: {field: spec.mpiReplicaSpecs.Launcher.replicas, default: 1}
    later: &waits {field: spec.launcherCreationPolicy, equals: WaitForWorkersReady}
    # Once it has seen the MPIJob suspended, the operator itself no longer waits.
    last: *waits
  - &workers
    name: worker
    when: {field: spec.mpiReplicaSpecs.Worker}
    template: spec.mpiReplicaSpecs.Worker.template
    count: {field: spec.mpiReplicaSpecs.Worker.replicas, default: 0}
  podLabels:
    workload: training.kubeflow.org/job-name
    role: training.kubeflow.org/job-role
    rank: training.kubeflow.org/replica-index

# The Training Operator's, which creates the launcher together with the workers.
- <<: *training
  kind: MPIJob
  plural: mpijobs
  roles:
  - {<<: *launcher, later: false, last: false}
  - *workers
