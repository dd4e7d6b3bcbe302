# From admission until every member is bound.

name: every pod is nominated before any gate comes off
crash-sweep: also-without-database
steps:
- node: {name: "n", count: 2, gpu: 4}
- job: {name: a, pods: 2, gpu: 4}
- expect: {a: {is: Running, stamp: Running, nodes: [n1, n2], pinned: 0,
               writes: resume nominate nominate ungate ungate state}}
- succeed: a
- expect: {a: Complete}
  totals: {Running: 0, gpus-in-use: 0}
---
name: no gate comes off while one nomination is missing
steps:
- node: {name: "n", count: 2, gpu: 4}
- fault: {write: nominate, to: a-1, does: stall}
- job: {name: a, pods: 2, gpu: 4}
- wait: 5s
- expect: {a: {is: Starting, stamp: Starting, pods: 2, nominated: [n1], released: 0}}
- fault: none
- expect: {a: {is: Running, bound: 2}}
---
name: a nomination counts only once the watch shows it
steps:
- node: {name: "n", count: 2, gpu: 4}
- lag: {Pod: 1s}
- job: {name: a, pods: 2, gpu: 4}
- wait: 1500ms
- expect: {a: {nominated: [n1, n2], released: 0}}
- wait: 2s
- expect: {a: Running}
---
name: a gang that is left half bound is taken back whole and starts again
steps:
- node: {name: "n", count: 2, gpu: 4}
- priority-class: {name: high, value: 100}
- pause: scheduler
- job: {name: a, pods: 2, gpu: 4}
- expect: {a: {is: Starting/Binding, released: 2}}
- pod: {name: intruder, gpu: 1, priority: high}
- unpause: scheduler
- expect: {a: {is: Starting, bound: 1}}
- wait: 19s
- expect: {a: {is: Starting, bound: 1}}
- wait: 2s
- expect: {a: {is: Held/BackOff, pods: 0, suspended: true, stamp: "", evictions: 1, failed: 0}}
  totals: {gpus-in-use: 1}
- succeed: intruder
- wait: 2s
- expect: {a: {is: Running, nodes: [n1, n2], failed: 0}}
---
name: a member's room is its own again when the intruder ends
steps:
- node: {name: "n", count: 2, gpu: 4}
- pause: scheduler
- job: {name: a, pods: 2, gpu: 4}
- pod: {name: intruder, gpu: 1, node: n2}
- job: {name: b, ns: other, gpu: 2}
- unpause: scheduler
- wait: 5s
- expect: {a: {bound: 1, slots: [n1, n2]}, b: Waiting/Nodes}
- pod: {name: neighbour, cpu: 1, gpu: 2}
- succeed: intruder
- delete: {pod: neighbour}
- wait: 2s
- expect: {a: {is: Running, evictions: 0, created: 2}, b: Waiting}
---
name: a member that is bound elsewhere moves its slot
steps:
- node: {name: "n", count: 2, gpu: 4}
- pause: scheduler
- job: {name: a, gpu: 4}
- expect: {a: {slots: [n1]}}
- job: {name: b, gpu: 4, selector: {pool: x}}
- pod: {name: a-0, node: n2}
- expect: {a: {is: Running, slots: [n2]}}
- node: {name: n1, labels: {pool: x}}
- unpause: scheduler
- expect: {b: {is: Running, nodes: [n1]}}
---
name: gates wait for the scheduler's verdict on a pending rival
steps:
- node: {name: n1, gpu: 4}
- pause: scheduler
- pod: {name: rival, gpu: 1}
- job: {name: a, pods: 2, gpu: 2}
- expect: {a: {nominated: [n1, n1], released: 0}}
- unpause: scheduler
- wait: 250ms
- expect: {a: {is: Running, bound: 2}}
---
name: the wait for a rival's verdict is bounded
steps:
- node: {name: n1, gpu: 4}
- pause: scheduler
- pod: {name: rival, gpu: 1}
- job: {name: a, pods: 2, gpu: 2}
- wait: 15s
- expect: {a: {released: 2}}
---
name: room that is taken before the release leaves every gate on
steps:
- node: {name: "n", count: 2, gpu: 4}
- pause: jobs
- job: {name: a, pods: 2, gpu: 4}
- pod: {name: intruder, gpu: 1}
- unpause: jobs
- wait: 10s
- expect: {a: {is: Starting, released: 0}}
- wait: 11s
- expect: {a: {pods: 0, evictions: 1}}
---
name: a failed ungate is tried again
steps:
- node: {name: n1, gpu: 4}
- fault: {write: ungate, to: a-2, does: fail, times: 2}
- job: {name: a, pods: 4, gpu: 1}
- expect: {a: {is: Starting, released: 3}}
- wait: 10s
- expect: {a: {is: Running, bound: 4, evictions: 0}}
---
name: a refused ungate takes the gang back and shows the server's message
steps:
- node: {name: n1, gpu: 4}
- fault: {write: ungate, to: a-2, does: refuse}
- job: {name: a, pods: 4, gpu: 1}
- expect: {a: {is: Held/BackOff, pods: 0, failed: 0, setback: denied by policy}}
- wait: 2s
- expect: {a: {is: Running, bound: 4}}
---
name: a refused resume frees the room for others
steps:
- node: {name: n1, gpu: 4}
- fault: {write: resume, to: a, does: refuse}
- job: [{name: a, gpu: 4}, {name: b, gpu: 4}]
- expect: {a: {is: Held/BackOff, setback: denied by policy}, b: Running}
---
name: lost replies start nothing twice
steps:
- node: {name: n1, gpu: 4}
- fault:
  - {write: resume, does: lose-reply, times: 1}
  - {write: nominate, does: lose-reply, times: 1}
  - {write: ungate, does: lose-reply, times: 1}
  - {write: state, does: lose-reply, times: 1}
- job: {name: a, pods: 2, gpu: 2}
- wait: 10s
- expect: {a: {is: Running, stamp: Running, created: 2, evictions: 0}}
  order: a
---
name: a gang with a foreign gate reserves nothing and keeps its place
steps:
- node: {name: n1, gpu: 3}
- inject: {gate: example.com/data}
- job: {name: a, pods: 3, gpu: 1}
- lift-gates: [a-0, a-1]
  inject: {}
- expect: {a: {is: Held/ForeignGate, message: example.com/data, suspended: false, pods: 3,
               released: 0, slots: [], nominated: []}}
- job: [{name: b, gpu: 3}, {name: c, gpu: 3}]
- wait: 1h
- lift-gates: a
- expect: {a: {is: Waiting, position: 1, pods: 3}, b: Running, c: Waiting/Behind}
- succeed: b
- expect: {a: {is: Running, created: 3}, c: Waiting}
---
name: a node that is tainted before the release is left for another
steps:
- node: {name: "n", count: 2, gpu: 4}
- fault: {write: nominate, to: a-1, does: stall}
- job: {name: a, pods: 2, gpu: 4}
- node: [{name: n3, gpu: 4}, {name: n2, taints: [{key: broken, effect: NoSchedule}]}]
- pause: scheduler
  fault: none
- expect: {a: {nominated: [n1, n3], released: 2}}
- unpause: scheduler
- expect: {a: {is: Running, nodes: [n1, n3], evictions: 0}}
---
name: a node that is deleted before the release is left for another
crash-sweep: with-database
steps:
- node: {name: "n", count: 2, gpu: 4}
- pause: jobs
- job: {name: a, pods: 2, gpu: 4}
- node: {name: n3, gpu: 4}
- delete: {node: n2}
- expect: {a: {slots: [n1, n3]}}
- unpause: jobs
- expect: {a: {is: Running, nodes: [n1, n3], evictions: 0}}
---
name: room that is promised is not promised again
crash-sweep: also-without-database
steps:
- node: {name: "n", count: 2, gpu: 8}
- pause: jobs
- job: {name: a, pods: 2, gpu: 8}
- job: {name: b, ns: other, pods: 2, gpu: 8}
- wait: 5s
- expect: {a: {is: Starting/CreatingPods, pods: 0}, b: Waiting/Nodes}
  totals: {gpus-in-use: 16}
- unpause: jobs
- expect: {a: Running, b: {is: Waiting/Nodes, writes: ""}}
  totals: {gpus-in-use: 16}
---
name: pin mode confines each pod to its node
handoff: pin
crash-sweep: also-without-database
steps:
- node: {name: "n", count: 2, gpu: 4, labels: {pool: x}}
- job: {name: a, pods: 2, gpu: 4,
        affinity: [{matchExpressions: [{key: pool, operator: In, values: [x]}]}]}
- expect: {a: {is: Running, pinned: 2, nodes: [n1, n2]}}
---
name: a pinned pod cannot move, so its gang starts afresh
handoff: pin
steps:
- node: {name: "n", count: 2, gpu: 4}
- pause: scheduler
- job: {name: a, pods: 2, gpu: 4}
- node: {name: n3, gpu: 4}
- pod: {name: intruder, gpu: 1, node: n2}
- unpause: scheduler
- expect: {a: {bound: 1, slots: [n1, n2]}}
- wait: 25s
- expect: {a: {is: Running, nodes: [n1, n3], evictions: 1, failed: 0}}
---
name: without nominating and verifying, a gang stays half bound
handoff: unguarded
steps:
- node: {name: "n", count: 2, gpu: 4}
- pause: scheduler
- pod: {name: rival, gpu: 1}
- job: {name: a, pods: 2, gpu: 4}
- unpause: scheduler
- wait: 10m
- expect: {a: {released: 2, bound: 1, evictions: 0}}
---
name: pods are nominated as they appear, and released together
crash-sweep: also-without-database
steps:
- node: {name: n1, gpu: 3}
- lag: {creation: 1s}
- job: {name: a, pods: 3, gpu: 1}
- wait: 1s
- expect: {a: {is: Starting/CreatingPods, nominated: [n1, n1], released: 0}}
- wait: 1s
- expect: {a: {is: Running, bound: 3}}
---
name: a gang whose room is taken while its pods appear is planned afresh
steps:
- node: [{name: n1, gpu: 4}, {name: n2, gpu: 6}]
- lag: {creation: 1s}
- job: {name: a, pods: 2, gpu: 2}
- pod: {name: intruder, gpu: 4, node: n1}
- wait: 1s
- expect: {a: {is: Running, nodes: [n2, n2], evictions: 0}}
---
name: a write that was applied is not sent again because its watch is slow
steps:
- node: {name: "n", count: 2, gpu: 4}
- lag: {Pod: 5s, Job: 5s}
- job: {name: a, pods: 2, gpu: 4}
- wait: 40s
- expect: {a: {is: Running, writes: resume nominate nominate ungate ungate state}}
---
name: a pod that was created twice does not run again in the slot of the one that succeeded
steps:
- node: {name: n1, gpu: 8}
- job: {name: a, pods: 2, gpu: 4, mode: Indexed}
- job: {name: b, gpu: 4}
- {pause: [jobs, job-status], double: a-0}
- expect: {a: {pods: 3, released: 2}}
- succeed: a-0
- expect: {a: {pods: 2, released: 1}, b: Starting}
- {unpause: [jobs, job-status], succeed: a-1}
- expect: {a: Complete}
---
name: in a Job without indexes, a pod beyond its completions does not run either
steps:
- node: {name: n1, gpu: 8}
- job: {name: a, pods: 2, gpu: 4, mode: NonIndexed}
- {pause: [jobs, job-status], double: a-0}
- succeed: a-0
- expect: {a: {pods: 2, released: 1}}
---
name: a pod that was created twice takes the slot of the one that failed
steps:
- node: {name: n1, gpu: 8}
- job: {name: a, pods: 2, gpu: 4, mode: Indexed, retries: 1}
- {pause: [jobs, job-status], double: a-0}
- fail: a-0
- expect: {a: {is: Running, pods: 2, bound: 2}}
---
name: a pod that was created twice runs if completions are left for it
steps:
- node: {name: n1, gpu: 8}
- job: {name: a, parallelism: 2, completions: 3, gpu: 4, mode: NonIndexed}
- {pause: [jobs, job-status], double: a-0}
- succeed: a-0
- expect: {a: {is: Running, pods: 2, bound: 2}}
---
name: gates that failed to come off stay on while a member has lost its room
steps:
- node: {name: "n", count: 2, gpu: 8}
- fault: {write: ungate, does: fail, times: 99}
- job: {name: a, pods: 2, gpu: 8}
- pod: {name: intruder, gpu: 8, node: n2}
- fault: none
- wait: 10s
- expect: {a: {is: Starting, released: 0}}
- delete: {pod: intruder}
- wait: 10s
- expect: {a: {is: Running, evictions: 0}}
---
name: gates that failed to come off stay on until a member that moved is nominated again
steps:
- node: {name: "n", count: 3, gpu: 8}
- fault: {write: ungate, does: fail, times: 99}
- job: {name: a, pods: 2, gpu: 8}
- fault: [none, {write: nominate, does: stall}]
- delete: {node: n2}
- wait: 5s
- expect: {a: {is: Starting, released: 0}}
- fault: none
- wait: 1s
- expect: {a: {is: Running, nodes: [n1, n3], evictions: 0}}
