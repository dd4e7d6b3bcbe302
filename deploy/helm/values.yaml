# With these values the chart renders what `kubectl kustomize deploy` does.

image:
  # Where you have pushed it; see docs/install.md.
  repository: muster
  # Empty means the chart's appVersion.
  tag: ""
  # "sha256:…", to pin the image.
  digest: ""
  pullPolicy: ""
  # The names of Secrets in muster-system.
  pullSecrets: []

# One leads, and all serve the webhook.
replicas: 2

resources:
  requests: {cpu: 100m, memory: 128Mi}

# A volume for each replica. Kubernetes does not let these change after the install.
storage:
  # If false, the database lasts only as long as its pod.
  persistent: true
  size: 1Gi
  # Empty means the cluster's default. It must not be a network file system.
  className: ""

# musterd's flags without their dashes, as in {peers: [kueue], half-life: 7d, defragment: true}.
flags: {}

# Descriptions of kinds of your own, as in docs/custom-kinds.md. musterd is given the right to use them.
kinds: []

# kube-scheduler's KubeSchedulerConfiguration, if it has one of its own.
schedulerConfig: {}

priorityClassName: system-cluster-critical
nodeSelector: {}
tolerations: []
# Each key replaces the base's, whose podAntiAffinity prefers a node for each replica.
affinity: {}
podAnnotations: {}
podLabels: {}

# For the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
