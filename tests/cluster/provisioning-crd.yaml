# The fields and limits of the Cluster Autoscaler's ProvisioningRequest, for its stand-in.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: provisioningrequests.autoscaling.x-k8s.io}
spec:
  group: autoscaling.x-k8s.io
  scope: Namespaced
  names: {kind: ProvisioningRequest, plural: provisioningrequests}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
          spec:
            type: object
            required: [podSets, provisioningClassName]
            properties:
              provisioningClassName: {type: string, maxLength: 253}
              parameters: {type: object, additionalProperties: {type: string, maxLength: 255}}
              podSets:
                type: array
                minItems: 1
                maxItems: 32
                items:
                  type: object
                  required: [podTemplateRef, count]
                  properties:
                    count: {type: integer, minimum: 1}
                    podTemplateRef: {type: object, properties: {name: {type: string}}}
