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
              checks:
                description: Checks by which an outside controller can keep a gang from starting.
                type: array
                maxItems: 32
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties:
                    name:
                      description: Its controller answers with the annotation checks.muster.dev/NAME.
                      type: string
                      maxLength: 63
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                    timeout:
                      description: How long after its submission a gang may wait for it, such as 20m or 2d. The default is 1h.
                      type: string
                      maxLength: 16
                      pattern: '^([1-9][0-9]{0,2}(d|h|m|s))+$'
                    onTimeout:
                      description: Whether the gang then stays Held, which is the default, or goes on without it.
                      type: string
                      enum: [Hold, Proceed]
                    namespaces:
                      description: It applies unasked to the gangs of these namespaces, or with "*" of all.
                      type: array
                      items: {type: string, minLength: 1, maxLength: 63}
                    resources:
                      description: It applies unasked to gangs that request one of these. With namespaces, both must match.
                      type: array
                      items: {type: string, minLength: 1, maxLength: 317}
              policy:
                description: The default for each field of a JobQueue's policy.
                type: object
