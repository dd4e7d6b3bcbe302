apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queueconfigs.muster.dev
spec:
  group: muster.dev
  scope: Cluster
  names:
    kind: QueueConfig
    listKind: QueueConfigList
    plural: queueconfigs
    singular: queueconfig
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: Muster's settings for the whole cluster. It is optional, and every user may read it.
        type: object
        x-kubernetes-validations:
        - rule: self.metadata.name == 'default'
          message: a cluster has one QueueConfig, and its name must be "default"
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
          spec:
            description: Every section is optional.
            type: object
            properties:
              policy:
                description: The default for each field of a JobQueue's policy.
                type: object
