apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queueusages.muster.dev
spec:
  group: muster.dev
  scope: Namespaced
  names:
    kind: QueueUsage
    listKind: QueueUsageList
    plural: queueusages
    singular: queueusage
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - {name: Changed, type: date, jsonPath: .published}
    schema:
      openAPIV3Schema:
        description: What a namespace has used, which musterd writes. No pool or submitter means all.
        type: object
        properties:
          published: {type: string, format: date-time}
          asOf: {type: string, format: date-time}
          recent: {type: object, additionalProperties: {type: number}}
          held:
            description: What has been held since asOf, and is not in the days yet.
            type: array
            items:
              type: object
              properties:
                pool: {type: string}
                submitter: {type: string}
                resources: {type: object, additionalProperties: {type: string}}
          days:
            description: Hours of one unit of each resource, by day in UTC.
            type: array
            items:
              type: object
              properties:
                day: {type: string}
                pool: {type: string}
                submitter: {type: string}
                hours: {type: object, additionalProperties: {type: number}}
