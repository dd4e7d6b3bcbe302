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
    - {name: Guarantee, type: string, jsonPath: .spec.guarantee}
    - {name: Limit, type: string, jsonPath: .spec.limit}
    - {name: Weight, type: number, jsonPath: .spec.weight}
    - {name: Paused, type: boolean, jsonPath: .spec.paused}
    - {name: Ordering, type: string, jsonPath: .spec.ordering, priority: 1}
    - {name: Max-Running, type: integer, jsonPath: .spec.maxRunning, priority: 1}
    - {name: Warning, type: string, jsonPath: ".status.warnings[0]", priority: 1}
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
            description: The namespace's terms. Every field is optional.
            type: object
            default: {}
            # The API server prices each call of quantity() as if the amount were megabytes long.
            # That is why the maps are short, and why a pool's rule compares only whole numbers.
            x-kubernetes-validations:
            - message: a guarantee may not be above the limit of the same resource
              rule: >-
                !has(self.guarantee) || !has(self.limit) || self.guarantee.all(name,
                  !(name in self.limit) ||
                  (type(self.guarantee[name]) == int ? false : self.guarantee[name].endsWith('%')) ||
                  (type(self.limit[name]) == int ? false : self.limit[name].endsWith('%')) ||
                  (type(self.guarantee[name]) == int ? quantity('0').add(int(self.guarantee[name]))
                    : quantity(self.guarantee[name])).compareTo(
                   type(self.limit[name]) == int ? quantity('0').add(int(self.limit[name]))
                    : quantity(self.limit[name])) <= 0)
            - message: a guarantee may not be above the limit of the same resource
              rule: >-
                !has(self.guarantee) || !has(self.limit) || self.guarantee.all(name,
                  !(name in self.limit) ||
                  type(self.guarantee[name]) == int || !self.guarantee[name].endsWith('%') ||
                  type(self.limit[name]) == int || !self.limit[name].endsWith('%') ||
                  double(self.guarantee[name].substring(0, self.guarantee[name].size() - 1)) <=
                  double(self.limit[name].substring(0, self.limit[name].size() - 1)))
            properties:
              guarantee:
                description: What the namespace can always get back from borrowers, by resource.
                <<: &allotments
                  type: object
                  maxProperties: 12
                  x-kubernetes-validations: &resource-names
                  - message: name a resource as a pod does (cpu, nvidia.com/gpu), without requests. or limits.
                    rule: self.all(name, !name.startsWith('requests.') && !name.startsWith('limits.'))
                  additionalProperties:
                    description: A whole number, or in quotes a quantity ("0.5", "64Gi") or a percentage ("25%").
                    x-kubernetes-int-or-string: true
                    minimum: 0
                    maxLength: 32
                    pattern: '^([0-9]+(\.[0-9]+)?([KMGTPE]i|[mkMGTPE]|e[0-9]{1,2})?|(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?)%)$'
              limit:
                description: The most that the namespace may hold, borrowing included, by resource.
                <<: *allotments
              budgets: &budgets
                description: How many resource-hours may be used in a calendar period, in UTC.
                type: array
                maxItems: 6
                items:
                  type: object
                  required: [period, hours]
                  properties:
                    period: {type: string, enum: [day, week, month], description: A week starts on Monday.}
                    hours:
                      description: Hours of one unit, by resource.
                      type: object
                      minProperties: 1
                      maxProperties: 12
                      x-kubernetes-validations: *resource-names
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        minimum: 0
                        maxLength: 32
                        pattern: '^[0-9]+(\.[0-9]+)?([KMGTPE]i|[mkMGTPE]|e[0-9]{1,2})?$'
                    whenSpent:
                      description: Whether new gangs then wait, or start only as borrowers.
                      type: string
                      enum: [Wait, Borrow]
                      default: Wait
              pools:
                description: Terms for sets of nodes. A node is in the first pool that selects it.
                type: array
                maxItems: 32
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  x-kubernetes-validations:
                  - message: a guarantee may not be above the limit of the same resource
                    rule: >-
                      !has(self.guarantee) || !has(self.limit) || self.guarantee.all(name,
                        !(name in self.limit) ||
                        type(self.guarantee[name]) != int || type(self.limit[name]) != int ||
                        int(self.guarantee[name]) <= int(self.limit[name]))
                  properties:
                    name:
                      description: Shown in messages. Usage is kept under it.
                      type: string
                      maxLength: 63
                      pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$'
                    nodeSelector:
                      description: The labels that its nodes have. Without any it takes all that are left.
                      type: object
                      maxProperties: 16
                      additionalProperties: {type: string, maxLength: 63}
                    guarantee:
                      description: As for the queue. A percentage is of the pool.
                      <<: *allotments
                    limit:
                      description: As for the queue. A percentage is of the pool.
                      <<: *allotments
                    budgets: *budgets
              weight:
                description: Its share of what no guarantee covers, relative to other queues.
                type: number
                minimum: 0
                exclusiveMinimum: true
                default: 1
              ordering:
                description: >-
                  Who may pass a gang that cannot start. Backfill: those that do not delay it.
                  Strict: nobody. ShortestFirst: as Backfill, and the shortest is tried first.
                type: string
                enum: [Backfill, Strict, ShortestFirst]
                default: Backfill
              maxRunning:
                description: The most gangs that may be admitted at once.
                type: integer
                minimum: 0
                maximum: 2147483647
              paused:
                description: If true nothing new starts. Running gangs go on.
                type: boolean
                default: false
              policy:
                description: Rules for queued work. Each field replaces the same one of the cluster's QueueConfig.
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
              shares:
                description: Each resource that has a guarantee or a limit.
                type: array
                items:
                  type: object
                  properties:
                    pool: {type: string, description: Absent for the queue as a whole.}
                    resource: {type: string, description: The resource's name.}
                    used: {type: string, description: What the namespace holds.}
                    guarantee: {type: string, description: As an amount and after any scaling down.}
                    limit: {type: string, description: As an amount.}
              budgets:
                description: Each resource of each budget.
                type: array
                items:
                  type: object
                  properties:
                    pool: {type: string, description: Absent for the queue as a whole.}
                    resource: {type: string, description: The resource's name.}
                    period: {type: string, description: The budget's period.}
                    hours: {type: string, description: What the period allows.}
                    spent: {type: string, description: So far; it moves in hundredths of the budget.}
              warnings:
                description: What is wrong with the spec, or cannot be kept as it is written.
                type: array
                items: {type: string}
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
                    estimatedStart: {type: string, format: date-time, description: When it should start.}
                    estimatedEnd: {type: string, format: date-time, description: When it should end.}
                    estimateNote: {type: string, description: Why its start is unknown.}
                    reservedNodes:
                      description: The nodes that are kept for it. See nodeLimit.
                      type: array
                      items: {type: string}
                    eviction:
                      description: Whether it can make room by evicting others. Absent if not checked.
                      type: object
                      properties: *check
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
