# Both kube-scheduler and Muster are given this file.
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
- schedulerName: default-scheduler
- schedulerName: picky
  plugins:
    multiPoint:
      disabled: [{name: NodePorts}]
  pluginConfig:
  - name: NodeAffinity
    args:
      addedAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions: [{key: disk, operator: NotIn, values: [hdd]}]
  - name: NodeResourcesFit
    args:
      ignoredResourceGroups: [example.com]
