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
              gpuLabels:
                description: The node labels that state each attribute of its GPUs. The first that a node has counts. The default is NVIDIA's.
                type: object
                properties:
                  model:
                    description: Such as nvidia.com/gpu.product.
                    type: array
                    maxItems: 8
                    items: {type: string, minLength: 1, maxLength: 1000}
                  memory:
                    description: Its value is a quantity, or a bare number of mebibytes.
                    type: array
                    maxItems: 8
                    items: {type: string, minLength: 1, maxLength: 1000}
                  computeCapability:
                    description: Keys that are joined by + are the parts of a version.
                    type: array
                    maxItems: 8
                    items: {type: string, minLength: 1, maxLength: 1000}
                  driver:
                    description: Keys that are joined by + are the parts of a version.
                    type: array
                    maxItems: 8
                    items: {type: string, minLength: 1, maxLength: 1000}
                  ecc:
                    description: Its value is true or enabled where the memory is protected.
                    type: array
                    maxItems: 8
                    items: {type: string, minLength: 1, maxLength: 1000}
              nodeGroups:
                description: Nodes that an autoscaler can add. Groups that are listed first are tried first.
                type: array
                maxItems: 64
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name, nodeSelector, allocatable, maxNodes]
                  properties:
                    name: {type: string, maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'}
                    nodeSelector:
                      description: The labels that tell its nodes from all others.
                      type: object
                      minProperties: 1
                      additionalProperties: {type: string}
                    maxNodes:
                      description: The autoscaler's maximum for the group.
                      type: integer
                      minimum: 0
                      maximum: 5000
                    allocatable:
                      description: What a new node offers. It holds 110 pods unless this says otherwise.
                      type: object
                      minProperties: 1
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: '^[0-9]+(\.[0-9]+)?([KMGTPE]i|[mkMGTPE])?$'
                    labels:
                      description: A new node's other labels, as far as jobs or pools select by them.
                      type: object
                      additionalProperties: {type: string}
                    taints:
                      description: Those that stay on a new node.
                      type: array
                      items:
                        type: object
                        required: [key, effect]
                        properties:
                          key: {type: string}
                          value: {type: string}
                          effect: {type: string, enum: [NoSchedule, PreferNoSchedule, NoExecute]}
                    method:
                      description: ProvisioningRequest, the default, starts a gang once its nodes are there. Release starts it on quota alone.
                      type: string
                      enum: [ProvisioningRequest, Release]
                    provisioningClass:
                      description: The default is best-effort-atomic-scale-up.autoscaling.x-k8s.io.
                      type: string
                      maxLength: 253
                    parameters:
                      description: For that class.
                      type: object
                      additionalProperties: {type: string, maxLength: 255}
                    timeout:
                      description: How long a gang waits for its nodes before it goes back in line. The default is 20m.
                      type: string
                      maxLength: 16
                      pattern: '^([1-9][0-9]{0,2}(d|h|m|s))+$'
                    retryAfter:
                      description: For how long the group is left alone after nodes did not come. The default is 2m.
                      type: string
                      maxLength: 16
                      pattern: '^([1-9][0-9]{0,2}(d|h|m|s))+$'
              # The same fields as in jobqueue-crd.yaml.
              policy:
                description: The default for each field of a JobQueue's policy.
                type: object
                properties:
                  allowedPriorityClasses:
                    description: The classes that pods and muster.dev/priority-class may name. "*" is any.
                    <<: &names
                      type: array
                      maxItems: 64
                      items: {type: string, minLength: 1, maxLength: 317}
                  defaultPriorityClass:
                    description: The class of pods that name none.
                    <<: &object-name
                      type: string
                      maxLength: 253
                      pattern: '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$'
                  allowedTolerations:
                    description: The taints that pods may tolerate, besides those of Kubernetes and of presets.
                    type: array
                    maxItems: 64
                    items:
                      type: object
                      required: [key]
                      properties:
                        key: {type: string, minLength: 1, maxLength: 317, description: '"*" is any.'}
                        value: {type: string, maxLength: 63, description: Any if it is left out.}
                        effect:
                          description: Any if it is left out.
                          type: string
                          enum: [NoSchedule, PreferNoSchedule, NoExecute]
                  allowedAntiAffinityKeys:
                    description: The topology keys that a required pod anti-affinity may have. "*" is any.
                    <<: *names
                  nodeSelector:
                    description: Added to every pod, which may not select another value of these labels.
                    type: object
                    maxProperties: 16
                    additionalProperties: {type: string, maxLength: 63}
                  defaultSchedulerName:
                    description: The scheduler of pods that name none, or default-scheduler.
                    <<: *object-name
                  maxGangSize:
                    description: The most pods that one gang may have at once.
                    type: integer
                    minimum: 1
                    maximum: 2147483647
                  defaultRuntime:
                    description: How long a gang that states no run time is expected to run, as in 4h.
                    <<: &duration
                      type: string
                      maxLength: 32
                      pattern: '^(([0-9]{1,3}(\.[0-9]+)?d)?([0-9]{1,4}(\.[0-9]+)?h)?([0-9]{1,6}m)?([0-9]{1,9}s)?|([0-9]{1,3}-)?[0-9]{1,4}:[0-5][0-9]:[0-5][0-9])$'
                  maxRuntime:
                    description: How long after its admission a gang is stopped and held, as in 2d.
                    <<: *duration
              presets:
                description: What a queued pod gets for asking for a resource. The pod's own values win.
                type: array
                maxItems: 32
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [resource]
                items:
                  type: object
                  required: [resource]
                  properties:
                    resource:
                      description: As a pod names it. The pod tolerates the NoSchedule taint of this key.
                      type: string
                      maxLength: 317
                      pattern: '^([a-z0-9][-a-z0-9.]*/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$'
                    tolerations:
                      description: Further tolerations, as in a pod.
                      type: array
                      maxItems: 16
                      items:
                        type: object
                        required: [key]
                        properties:
                          key: {type: string, minLength: 1}
                          operator: {type: string, enum: [Equal, Exists]}
                          value: {type: string}
                          effect: {type: string, enum: [NoSchedule, PreferNoSchedule, NoExecute]}
                          tolerationSeconds: {type: integer}
                    runtimeClassName:
                      description: The pod's RuntimeClass.
                      <<: *object-name
                    env:
                      description: For each container that asks for the resource, as in a container.
                      type: array
                      maxItems: 64
                      items:
                        type: object
                        required: [name]
                        properties:
                          name: {type: string, minLength: 1}
                          value: {type: string}
                          valueFrom: {type: object, x-kubernetes-preserve-unknown-fields: true}
                    volumes:
                      description: As in a pod.
                      type: array
                      maxItems: 16
                      items:
                        type: object
                        required: [name]
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          name: {type: string, maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'}
                    volumeMounts:
                      description: Of those volumes, for each container that asks for the resource.
                      type: array
                      maxItems: 16
                      items:
                        type: object
                        required: [name, mountPath]
                        properties:
                          name: {type: string, maxLength: 63}
                          mountPath: {type: string, minLength: 1}
                          subPath: {type: string}
                          readOnly: {type: boolean}
                          mountPropagation: {type: string, enum: [None, HostToContainer, Bidirectional]}
                  x-kubernetes-validations:
                  - message: each of a preset's volumeMounts must name one of its volumes
                    rule: >-
                      !has(self.volumeMounts) || self.volumeMounts.all(mount,
                        has(self.volumes) && self.volumes.exists(volume, volume.name == mount.name))
