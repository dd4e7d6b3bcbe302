# Gangs with min-members.

name: a gang waits for its minimum, and the rest follow as room frees
crash-sweep: also-without-database
steps:
- node: {name: n1, gpu: 4}
- job: {name: b, count: 3, gpu: 1}
- job: {name: a, pods: 4, gpu: 1, min-members: 2}
- expect: {a: {is: Waiting/Nodes, pods: 0}}
- succeed: b1
- expect: {a: {is: Running/Growing, bound: 2, released: 2, members: 4}}
- succeed: b2
- expect: {a: {bound: 3}}
- succeed: b3
- expect: {a: {is: Running, reason: "", bound: 4}}
---
name: a gang bigger than the cluster runs if its minimum fits
steps:
- node: {name: n1, gpu: 4}
- job: {name: a, pods: 10, gpu: 1, min-members: 1, run: 1m}
- expect: {a: {bound: 4}}
- wait: 3m
- expect: {a: {is: Complete, created: 10}}
---
name: growth stops at the limit
steps:
- {node: {name: n1, gpu: 8}, queue: {name: default, limit: 5}}
- job: {name: a, pods: 8, gpu: 1, min-members: 2}
- expect: {a: {bound: 5}}
- queue: {name: default, limit: 7}
- expect: {a: {bound: 7}}
---
name: growth stops at the quota
steps:
- {node: {name: n1, gpu: 8}, quota: {name: team, gpu: 5}}
- job: {name: a, pods: 8, gpu: 1, min-members: 2}
- wait: 1h
- expect: {a: {is: Running, bound: 5, evictions: 0}}
---
name: extra members go first, spend no retries, and come back
crash-sweep: with-database
steps:
- {node: {name: n1, gpu: 6}, priority-class: {name: high, value: 100}}
- job: {name: a, pods: 4, gpu: 1, min-members: 2, grace: 5}
- wait: 1m
- job: {name: rigid, gpu: 2}
- job: {name: urgent, gpu: 2, priority: high}
- wait: 1m
- expect: {urgent: Running, rigid: {evictions: 0}, a: {is: Running, bound: 2, evictions: 0, failed: 0}}
- succeed: urgent
- expect: {a: {bound: 4}}
---
name: below its minimum a gang goes whole
steps:
- {node: {name: n1, gpu: 4}, priority-class: {name: high, value: 100}}
- job: {name: a, pods: 4, gpu: 1, min-members: 2}
- job: {name: urgent, gpu: 3, priority: high}
- expect: {urgent: Running, a: {is: Waiting, pods: 0, evictions: 1}}
---
name: a guarantee reclaims extra members and leaves the rest
steps:
- {node: {name: n1, gpu: 8}, queue: [{name: red, guarantee: 4}, {name: blue, guarantee: 4}]}
- job: {name: r1, ns: red, pods: 8, gpu: 1, min-members: 2}
- job: {name: b, count: 2, ns: blue, gpu: 4}
- wait: 1m
- expect: {r1: {bound: 4, evictions: 0}, b1: Running, b2: Waiting}
---
name: a Job that would count an eviction as a failure is only evicted whole
steps:
- {node: {name: n1, gpu: 4}, priority-class: {name: high, value: 100}}
- job: {name: a, pods: 4, gpu: 1, min-members: 2, spec: {restartPolicy: OnFailure}}
- job: {name: urgent, gpu: 1, priority: high}
- expect: {urgent: Running, a: {is: Running, evictions: 1, bound: 3, failed: 0}}
---
name: a disruption budget keeps single members from being evicted
steps:
- {node: {name: n1, gpu: 6}, priority-class: {name: high, value: 100}}
- job: [{name: a, pods: 4, gpu: 1, min-members: 2}, {name: rigid, gpu: 2}]
- pdb: {name: keep, job: a, allows: 0}
- job: {name: urgent, gpu: 2, priority: high}
- expect: {urgent: Running, a: {bound: 4}, rigid: {evictions: 1}}
---
name: a sweep gives its room to the queue as its tasks end
steps:
- node: {name: n1, gpu: 4}
- job: {name: sweep, parallelism: 4, completions: 40, gpu: 1, min-members: 1, run: 10m}
- wait: 1m
- job: {name: b1, ns: blue, gpu: 3, run: 10m}
- wait: 9m
- expect: {b1: Running, sweep: {bound: 1, evictions: 0}}
- wait: 10m
- expect: {sweep: {bound: 4}}
---
name: a sweep does not keep a gang that needs the whole cluster waiting for all its tasks
steps:
- node: {name: n1, gpu: 4}
- job: {name: sweep, parallelism: 4, completions: 8, gpu: 1, min-members: 1, run: 10m}
- wait: 1m
- job: {name: b1, ns: blue, gpu: 4, run: 10m}
- wait: 1h
- expect: {b1: Complete, sweep: Complete}
---
name: two sweeps share the room
steps:
- node: {name: n1, gpu: 8}
- job:
  - {name: r1, ns: red, parallelism: 8, completions: 60, gpu: 1, min-members: 1, run: 10m}
- wait: 1m
- job:
  - {name: b1, ns: blue, parallelism: 8, completions: 60, gpu: 1, min-members: 1, run: 10m}
- wait: 20m
- expect: {r1: {bound: {at-most: 4}}, b1: Running}
  totals: {gpus-in-use: 8}
---
name: growth stays out of reserved room
steps:
- node: {name: n1, gpu: 8}
- job: [{name: b, count: 2, gpu: 3}, {name: a, pods: 8, gpu: 1, min-members: 2}]
- job: {name: head, ns: other, gpu: 6}
- succeed: b1
- expect: {a: {bound: 2}}
- succeed: b2
- expect: {head: Running}
---
name: a gang that loses a node runs on with fewer members
steps:
- node: {name: "n", count: 3, gpu: 1}
- job: {name: a, pods: 3, gpu: 1, min-members: 2, retries: 6}
- delete: {node: n1}
- wait: 1h
- expect: {a: {is: Running/Growing, bound: 2, evictions: 0}}
---
name: extra members do not take the quota that was booked for a later gang
steps:
- {node: {name: n1, gpu: 8}, quota: {name: team, gpu: 4}}
- job: [{name: a, pods: 4, gpu: 1, min-members: 1}, {name: b, gpu: 3}]
- wait: 1h
- expect: {a: {bound: 4}, b: {is: Waiting/Quota, evictions: 0}}
---
name: extra members do not take the quota that was booked for an earlier gang
steps:
- {node: {name: n1, gpu: 8}, quota: {name: team, gpu: 4}}
- pause: jobs
- job: [{name: b, gpu: 3}, {name: a, pods: 4, gpu: 1, min-members: 1}]
- expect: {b: Starting, a: Waiting/Quota}
- unpause: jobs
- expect: {b: Running, a: {is: Running, bound: 1}}
---
name: an elastic job does not pass a head whose quota its extra pods would take
steps:
- {node: {name: n1, gpu: 8}, quota: {name: q, gpu: 3}, priority-class: {name: high, value: 9}}
- job: {name: old, gpu: 2, grace: 30}
- job: {name: head, gpu: 2, priority: high}
- job: {name: sweep, pods: 2, min-members: 1, gpu: 1}
- expect: {head: Waiting, sweep: {is: Waiting, evictions: 0}}
- wait: 40s
- expect: {head: Running, sweep: {evictions: 0}}
