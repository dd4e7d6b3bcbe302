apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queuesummaries.muster.dev
spec:
  group: muster.dev
  scope: Cluster
  names:
    kind: QueueSummary
    listKind: QueueSummaryList
    plural: queuesummaries
    singular: queuesummary
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - {name: Changed, type: date, jsonPath: .published}
    schema:
      openAPIV3Schema:
        description: One part of the summary of the cluster, which musterd writes. Amounts are of GPUs.
        type: object
        properties:
          published: {type: string, format: date-time}
          digest: {type: string}
          gpus: {type: object, additionalProperties: {type: string}}
          pools:
            description: Each pool that some JobQueue defines.
            type: array
            items:
              type: object
              properties:
                name: {type: string}
                nodes: {type: integer}
                gpus: {type: object, additionalProperties: {type: string}}
          teams:
            description: Each namespace as a whole, and in each of its pools.
            type: array
            items:
              type: object
              properties:
                namespace: {type: string}
                pool: {type: string}
                used: {type: string}
                guarantee: {type: string}
                limit: {type: string}
                waiting: {type: string}
                waitingJobs: {type: integer}
                runningJobs: {type: integer}
                oldest: {type: string, format: date-time}
                paused: {type: boolean}
                recentGPUHours: {type: number}
                asOf: {type: string, format: date-time}
          nodes:
            description: Each node.
            type: array
            items:
              type: object
              properties:
                name: {type: string}
                model: {type: string}
                pools: {type: array, items: {type: string}}
                health: {type: string}
                gpus: {type: object, additionalProperties: {type: string}}
                reservedFor: {type: string}
                maintenanceStart: {type: string, format: date-time}
                maintenanceEnd: {type: string, format: date-time}
                holders:
                  description: What each namespace has on it.
                  type: array
                  items:
                    type: object
                    properties:
                      namespace: {type: string}
                      gpus: {type: string}
                      until: {type: string, format: date-time}
                      outside: {type: boolean}
