apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: jobqueues.muster.dev
spec:
  group: muster.dev
  scope: Namespaced
  names:
    kind: JobQueue
    listKind: JobQueueList
    plural: jobqueues
    singular: jobqueue
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Running, type: integer, jsonPath: .status.totals.running}
    - {name: Waiting, type: integer, jsonPath: .status.totals.waiting}
    - {name: Held, type: integer, jsonPath: .status.totals.held}
    - {name: Blocked, type: integer, jsonPath: .status.totals.blocked}
    - {name: Starting, type: integer, jsonPath: .status.totals.starting, priority: 1}
    - {name: Stopping, type: integer, jsonPath: .status.totals.stopping, priority: 1}
    - {name: Changed, type: date, jsonPath: .status.published}
    schema:
      openAPIV3Schema:
        description: A namespace's queue. Muster creates it with the namespace's first gang.
        type: object
        x-kubernetes-validations:
        - rule: self.metadata.name == 'default'
          message: a namespace has one JobQueue, and its name must be "default"
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
          spec:
            description: The queue's settings. This version has none.
            type: object
          status:
            description: What `muster status` and `muster why` show. Only Muster writes it.
            type: object
            properties:
              published:
                description: When this status last changed.
                type: string
                format: date-time
              totals:
                description: How many gangs are in each state, listed below or not.
                type: object
                properties:
                  waiting: {type: integer, description: In line.}
                  held: {type: integer, description: Kept back by a person or by back-off.}
                  blocked: {type: integer, description: Unable to run even if all queued work ended.}
                  starting: {type: integer, description: Booked and being handed to the scheduler.}
                  running: {type: integer, description: Every member is bound or finished.}
                  stopping: {type: integer, description: Being taken back.}
              gangs:
                description: The admitted gangs, then the front of the line, in order.
                type: array
                items:
                  type: object
                  properties:
                    uid: {type: string, description: The workload's UID.}
                    name: {type: string, description: The workload's name.}
                    kind: {type: string, description: The workload's kind.}
                    submitter: {type: string, description: Who created it.}
                    standing: &standing
                      description: What is asked for, and how that stands.
                      type: object
                      properties:
                        state:
                          description: Waiting, Held, Blocked, Starting, Running or Stopping.
                          type: string
                        reason: {type: string, description: The cause of the state in one word.}
                        message: {type: string, description: The cause of the state in a sentence.}
                        priority: {type: integer, description: Higher goes first.}
                        members: {type: integer, description: How many pods run at once.}
                        resources:
                          description: The requests of all members together.
                          type: object
                          additionalProperties: {type: string}
                        quota:
                          description: Whether it fits the ResourceQuotas. Absent if not checked.
                          type: object
                          properties: &check
                            ok: {type: boolean, description: True if it fits.}
                            detail: {type: string, description: What was found.}
                        nodes:
                          description: Whether it fits the nodes. Absent if not checked.
                          type: object
                          properties: *check
                    position: {type: integer, description: Its place among the Waiting; 1 is next.}
                    bound: {type: integer, description: How many members are bound to a node.}
                    nodes:
                      description: The nodes booked for it. See nodeLimit.
                      type: array
                      items: {type: string}
                    evictions: {type: integer, description: How often it has been taken back.}
                    lastSetback: {type: string, description: Why it was last taken back.}
                    submitted: {type: string, format: date-time, description: When it joined the line.}
                    admitted: {type: string, format: date-time, description: When its room was booked.}
              groups:
                description: The gangs deeper in the line, one entry for those that ask for the same thing.
                type: array
                items:
                  type: object
                  properties:
                    likeness: {type: string, description: A hash of what they ask for.}
                    count: {type: integer, description: How many gangs the entry stands for.}
                    standing: *standing
              nodeLimit:
                description: Set if lists of nodes were cut to this length, to keep the object small.
                type: integer
              gpus:
                description: The cluster's GPUs at the time of publication. A change here alone is not published.
                type: object
                properties:
                  total: {type: string, description: On all nodes.}
                  inUse: {type: string, description: Bound or booked.}
                  down: {type: string, description: Unused on nodes that are cordoned or not ready.}
