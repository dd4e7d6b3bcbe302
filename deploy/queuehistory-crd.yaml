apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queuehistories.muster.dev
spec:
  group: muster.dev
  scope: Namespaced
  names:
    kind: QueueHistory
    listKind: QueueHistoryList
    plural: queuehistories
    singular: queuehistory
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - {name: Changed, type: date, jsonPath: .published}
    schema:
      openAPIV3Schema:
        description: A namespace's recent history, which musterd writes.
        type: object
        properties:
          published: {type: string, format: date-time}
          truncated: {type: boolean}
          gangs:
            description: Those that have ended, newest first.
            type: array
            items:
              type: object
              properties:
                uid: {type: string}
                name: {type: string}
                kind: {type: string}
                submitter: {type: string}
                priority: {type: integer}
                outcome: {type: string}
                submitted: {type: string, format: date-time}
                admitted: {type: string, format: date-time}
                ended: {type: string, format: date-time}
                members: {type: integer}
                resources: {type: object, additionalProperties: {type: string}}
                evictions: {type: integer}
                lastSetback: {type: string}
