# A Job after it has started: waves, retries, resizes and suspensions.

name: later waves and retries take vacant slots without queueing
crash-sweep: also-without-database
steps:
- node: {name: n1, gpu: 2}
- job: {name: a, parallelism: 2, completions: 6, gpu: 1, retries: 1}
- job: {name: b, ns: other, gpu: 1}
- succeed: a
- expect: {a: {is: Running, bound: 2, created: 4}, b: Waiting}
- fail: a-2
- wait: 9s
- expect: {a: {is: Running, bound: 1}, b: Waiting}
- wait: 1s
- succeed: a
- expect: {a: {bound: 2, succeeded: 4}, b: Waiting}
- succeed: a-5
- expect: {a: {slots: [n1]}, b: Running}
- succeed: a
- expect: {a: Complete}
  order: a b
---
name: a gang is no wider than its completions
steps:
- node: {name: n1, gpu: 3}
- job: {name: a, parallelism: 10, completions: 3, gpu: 1}
- expect: {a: {is: Running, members: 3, bound: 3}}
---
name: a work queue shrinks with each success
steps:
- node: {name: n1, gpu: 3}
- job: [{name: a, parallelism: 3, completions: null, gpu: 1}, {name: b, gpu: 1}]
- succeed: a-0
- wait: 1h
- expect: {a: {is: Running, bound: 2, evictions: 0}, b: Running}
---
name: a vacant slot outlasts the Job controller's longest back-off
steps:
- node: {name: n1, gpu: 2}
- job: [{name: a, pods: 2, gpu: 1, retries: 1}, {name: b, gpu: 1}]
- {pause: jobs, fail: a-0}
- wait: 10m
- expect: {a: {is: Running, evictions: 0}, b: Waiting}
- wait: 2m
- expect: {a: {evictions: 1}}
---
name: a member that is lost with its node gets a new slot ahead of the line
steps:
- node: {name: "n", count: 2, gpu: 4}
- job: [{name: a, pods: 2, gpu: 4, retries: 1}, {name: b, gpu: 4}]
- delete: {node: n2}
- wait: 5s
- node: {name: n3, gpu: 4}
- wait: 5s
- expect: {a: {is: Running, nodes: [n1, n3], evictions: 0}, b: Waiting}
---
name: a gang that cannot be repaired is taken back
steps:
- node: {name: "n", count: 2, gpu: 4}
- job: [{name: a, pods: 2, gpu: 4, retries: 1}, {name: b, gpu: 4}]
- delete: {node: n2}
- wait: 15s
- expect: {a: Running/Repairing}
- wait: 1m
- expect: {a: {is: Blocked/Nodes, pods: 0, evictions: 1}, b: Running}
---
name: a cordon does not disturb a running gang
steps:
- node: {name: n1, gpu: 4}
- job: {name: a, pods: 2, gpu: 2}
- node: {name: n1, cordoned: true}
- wait: 1h
- expect: {a: {is: Running, bound: 2, evictions: 0}}
---
name: a replacement waits for the pod that it replaces
steps:
- node: {name: n1, gpu: 2}
- job: {name: a, pods: 2, gpu: 1, retries: 1, grace: 60}
- delete: {pod: a-0}
- wait: 30s
- expect: {a: {is: Running, pods: 2, bound: 1}}
- wait: 32s
- expect: {a: {is: Running, bound: 2, evictions: 0}}
---
name: a member that succeeds before the last is bound counts as started
steps:
- node: {name: n1, gpu: 4}
- fault: {write: ungate, to: a-3, does: stall}
- job: {name: a, pods: 4, gpu: 1}
- pause: Job
- succeed: a-0
- delete: {pod: a-0}
- fault: none
- wait: 30m
- expect: {a: {is: Running, bound: 3, evictions: 0}}
- unpause: Job
- expect: {a: {is: Running, stamp: Running, slots: [n1, n1, n1]}}
---
name: succeeded pods free their slots before the Job's status says so
steps:
- node: {name: n1, gpu: 2}
- job: [{name: a, pods: 2, gpu: 1}, {name: b, gpu: 1}]
- {pause: job-status, succeed: a-0}
- expect: {a: {slots: [n1]}, b: Running}
- unpause: job-status
- expect: {a: {slots: [n1]}}
---
name: a success that the Job's status shows first is not counted twice
steps:
- node: {name: n1, gpu: 3}
- job: {name: a, parallelism: 3, completions: 4, gpu: 1}
- {pause: Pod, succeed: a-0}
- unpause: Pod
- expect: {a: {is: Running, bound: 3}}
---
name: pods that exit well when they are stopped are not completions
steps:
- node: {name: n1, gpu: 4}
- job: {name: a, pods: 4, gpu: 1, exits-well: true, grace: 5}
- job: {name: a, suspend: true}
- wait: 10s
- job: {name: a, suspend: false}
- expect: {a: {is: Running, members: 4, bound: 4}}
---
name: growth is not granted, and shrinking frees room as pods exit
steps:
- node: {name: n1, gpu: 16}
  quota: {name: team, gpu: 6}
- job: {name: a, parallelism: 4, completions: 100, gpu: 1, grace: 5}
- job: {name: a, parallelism: 8}
- expect: {a: {is: Running/Resized, pods: 6, released: 4, bound: 4}}
- job: {name: b, gpu: 4}
- job: {name: a, parallelism: 2}
- expect: {a: {is: Running, bound: 2}, b: Waiting/Quota}
- wait: 5s
- expect: {a: {slots: [n1, n1], evictions: 0}, b: Running}
---
name: growth is not granted after the database is lost either
steps:
- node: {name: n1, gpu: 16}
- job: {name: a, parallelism: 2, completions: 100, gpu: 1}
- job: {name: a, parallelism: 4}
- muster: [stop, lose-database, start]
- wait: 1h
- expect: {a: {is: Running/Resized, pods: 4, released: 2, evictions: 0}}
---
name: a user's suspension is a hold that survives restarts
crash-sweep: also-without-database
steps:
- node: {name: n1, gpu: 1}
- job: [{name: a, gpu: 1}, {name: b, gpu: 1}, {name: c, gpu: 1}]
- job: {name: a, suspend: true}
- expect: {a: {is: Held/Suspended, stamp: Held, pods: 0}, b: Running}
- muster: [stop, lose-database, start]
- wait: 1h
- expect: {a: Held/Suspended}
- job: {name: a, suspend: false}
- expect: {a: {is: Waiting, position: 1, suspended: true}}
- succeed: b
- order: a b a
---
name: a suspension that is lifted before Muster sees it requeues the Job
steps:
- node: {name: n1, gpu: 1}
- job: {name: a, gpu: 1}
- muster: stop
- job: {name: a, suspend: true}
- job: {name: a, suspend: false}
- muster: start
- wait: 5s
- expect: {a: {is: Running, bound: 1, stamp: Running}}
---
name: a Job that is unsuspended by hand meets the gate and is suspended again
steps:
- node: {name: n1, gpu: 1}
- job: [{name: a, gpu: 1}, {name: b, gpu: 1}]
- job: {name: b, suspend: false, bypass-webhook: true}
- expect: {b: {is: Waiting, suspended: true, pods: 0, stamp: "", failed: 0}}
- succeed: a
- expect: {b: Running}
---
name: a Job returns on other nodes a second and a third time
handoff: pin
steps:
- node: {name: n1, gpu: 1}
- job: {name: a, gpu: 1}
- job: {name: a, suspend: true}
  node: [{name: n1, cordoned: true}, {name: n2, gpu: 1}]
- job: {name: a, suspend: false}
- expect: {a: {is: Running, nodes: [n2]}}
- job: {name: a, suspend: true}
  node: [{name: n2, cordoned: true}, {name: n3, gpu: 1}]
- job: {name: a, suspend: false}
- expect: {a: {is: Running, nodes: [n3], failed: 0}}
---
name: a deleted Job's room is free when its pods are gone
steps:
- node: {name: n1, gpu: 1}
- job: [{name: a, gpu: 1, grace: 30}, {name: b, gpu: 1}]
- delete: {job: a}
- wait: 29s
- expect: {b: {reason: Nodes, writes: ""}}
- wait: 1s
- expect: {b: Running}
---
name: a new Job under an old name is a new arrival
steps:
- node: {name: n1, gpu: 1}
- job: [{name: running, gpu: 1}, {name: a, gpu: 1}, {name: b, gpu: 1}]
- {delete: {job: a}, job: {name: a, gpu: 1}}
- expect: {b: {position: 1}, a: {position: 2}}
---
name: a Job that fails frees its room
steps:
- node: {name: n1, gpu: 2}
- job: [{name: a, pods: 2, gpu: 1}, {name: b, gpu: 2}]
- fail: a-0
- expect: {a: {is: Failed, in-history: true}, b: Running}
