# Native ResourceQuotas.

name: two gangs never share a quota that fits only one
crash-sweep: also-without-database
steps:
- node: {name: n1, gpu: 16}
  quota: {name: team, gpu: 4}
- pause: jobs
- job: [{name: a, pods: 4, gpu: 1}, {name: b, pods: 4, gpu: 1}]
- expect: {a: Starting, b: {is: Waiting/Quota, message: team}}
- unpause: jobs
- expect: {a: Running, b: {is: Waiting/Quota, created: 0}}
- succeed: a
- expect: {b: {is: Running, refusal: ""}}
---
name: gated pods are not charged twice
steps:
- node: {name: n1, gpu: 16}
  quota: {name: team, gpu: 8}
- fault: {write: nominate, to: a-0, does: stall}
- job: {name: a, pods: 4, gpu: 1}
- job: {name: b, pods: 4, gpu: 1}
- expect: {a: {is: Starting, pods: 4, released: 0}, b: Running}
---
name: limits and the number of pods are checked too
steps:
- node: {name: n1}
  quota: [{name: count, hard: {pods: 3}}, {name: ceiling, ns: other, hard: {limits.cpu: 4}}]
- job: [{name: a, pods: 2}, {name: b, pods: 2}]
- job: {name: c, ns: other, pods: 2, cpu: 1, limits: {cpu: 3}}
- expect:
    a: Running
    b: {is: Waiting/Quota, message: count}
    c: {is: Blocked/Quota, message: ceiling}
---
name: a Job is not resumed until the quota's status has caught up
steps:
- node: {name: n1}
  quota: {name: team, cpu: 4}
- job: [{name: a, cpu: 4}, {name: b, cpu: 4}]
- pause: quotas
- succeed: a
- expect: {b: {is: Waiting/Quota, writes: ""}}
- unpause: quotas
- expect: {b: {is: Running, refusal: ""}}
---
name: pods count before the quota's status shows them
steps:
- node: {name: n1}
  quota: {name: team, cpu: 4}
- pause: ResourceQuota
- job: {name: a, cpu: 3}
- job: {name: b, cpu: 3}
- expect: {a: Running, b: Waiting/Quota}
---
name: ordinary pods use the quota, and raising it wakes the line
steps:
- node: {name: n1}
  quota: {name: team, cpu: 4}
- pod: {name: notebook, cpu: 2}
- job: [{name: a, cpu: 3}, {name: b, cpu: 30}]
- expect: {a: Blocked/Quota}
- quota: {name: team, cpu: 5}
- expect: {a: Running, b: Blocked/Quota}
- delete: {quota: team}
- expect: {b: Running}
---
name: a scoped quota covers only its own pods
steps:
- node: {name: n1}
  quota:
  - {name: timed, scopes: [Terminating], hard: {pods: 1}}
  - {name: idle, scopes: [BestEffort], hard: {pods: 0}}
- job:
  - {name: timed, pods: 2, cpu: 1, spec: {activeDeadlineSeconds: 600}}
  - {name: idle}
  - {name: plain, pods: 2, cpu: 1}
- expect:
    timed: {is: Blocked/Quota, message: timed}
    idle: {is: Blocked/Quota, message: idle}
    plain: Running
---
name: a quota for one PriorityClass binds the annotation as it does the pods
steps:
- node: {name: n1, gpu: 16}
  priority-class: {name: high, value: 100}
  quota: {name: urgent, gpu: 2, selector: [{scopeName: PriorityClass, operator: In, values: [high]}]}
- job: {name: plain, gpu: 4}
- job: {name: big, gpu: 4, priority: high}
- job: {name: a, gpu: 2, priority-class: high}
- job: {name: b, gpu: 2, priority-class: high}
- expect: {plain: Running, big: Blocked/Quota, a: Running, b: {is: Waiting/Quota, message: urgent}}
- muster: [stop, lose-database, start]
- expect: {b: Waiting/Quota}
- succeed: a
- expect: {b: Running}
---
name: a Job that ends and goes while Muster is down gives its quota back
steps:
- node: {name: n1}
  quota: {name: team, cpu: 4}
- job: [{name: a, cpu: 4}, {name: b, cpu: 4}]
- muster: stop
- succeed: a
- delete: {job: a}
- muster: start
- expect: {b: Running}
  order: a b
---
name: a finished Job is never queued again
steps:
- node: {name: n1}
- job: [{name: a}, {name: b}]
- {succeed: a, fail: b}
- muster: [stop, lose-database, start]
- expect: {a: Complete, b: Failed}
  order: a b
---
name: the tail of a Job is charged for what is left, and returns at that size
steps:
- node: {name: n1, gpu: 10}
  quota: {name: team, gpu: 10}
- job: {name: a, pods: 10, gpu: 1, mode: Indexed, raw: {spec: {backoffLimitPerIndex: 0}}}
- job: {name: b, pods: 9, gpu: 1}
- succeed: [a-0, a-1, a-2, a-3, a-4, a-5, a-6]
- expect: {b: Waiting}
- fail: [a-7, a-8]
- expect: {a: {is: Running, slots: [n1]}, b: Running}
- job: {name: a, suspend: true}
- job: {name: a, suspend: false}
- expect: {a: {is: Running, members: 1, bound: 1}}
