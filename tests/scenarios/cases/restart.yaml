# Crashes, lost databases and watches that are late.

name: a busy queue ends the same wherever Muster crashes
crash-sweep: also-without-database
steps:
- node: {name: "n", count: 2, gpu: 4}
  quota: {name: team, gpu: 8}
- lag: {Pod: 10ms, replies: 20ms}
- job:
  - {name: a, pods: 2, gpu: 4, run: 30s}
  - {name: b, parallelism: 2, completions: 3, gpu: 4, run: 20s}
  - {name: c, pods: 2, gpu: 3, run: 10s, mode: Indexed}
- wait: 3m
- expect: {a: Complete, b: Complete, c: Complete}
  order: a b c
---
name: nothing is decided until every list is complete
steps:
- node: {name: n1, gpu: 8}
- pod: {name: service, gpu: 8}
- muster: stop
- job: {name: a, gpu: 8}
- {pause: Pod, muster: start}
- wait: 10s
- unpause: Pod
- expect: {a: {is: Blocked/Nodes, writes: ""}}
---
name: without a database, running gangs are adopted untouched
steps:
- node: {name: "n", count: 2, gpu: 4}
- job: [{name: a, pods: 2, gpu: 4}, {name: b, gpu: 4}]
- muster: [stop, lose-database, start]
- wait: 1h
- expect:
    a: {is: Running, slots: [n1, n2], writes: resume nominate nominate ungate ungate state}
    b: {is: Waiting, writes: ""}
---
name: without a database, a vacant slot is adopted too
steps:
- node: {name: n1, gpu: 2}
- job: [{name: a, pods: 2, gpu: 1, retries: 1}, {name: b, gpu: 1}]
- fail: a-0
- muster: [stop, lose-database, start]
- wait: 15s
- expect: {a: {is: Running, bound: 2}, b: Waiting}
---
name: a release that was cut short is finished after a restart
steps:
- node: {name: n1, gpu: 4}
- fault: {write: ungate, to: a-1, does: crash-after, times: 1}
- job: {name: a, pods: 4, gpu: 1}
- expect: {a: {is: Running, bound: 4, created: 4}}
---
name: downtime counts toward no deadline, and a restart resets none
steps:
- node: {name: n1}
- pause: jobs
- job: {name: a}
- wait: 40s
- muster: stop
- wait: 1h
- muster: start
- wait: 15s
- expect: {a: {is: Starting, evictions: 0}}
- wait: 10s
- expect: {a: {evictions: 1}}
---
name: nothing is admitted or taken back while the watches are stale
steps:
- node: {name: n1, gpu: 2}
- pause: jobs
- job: [{name: a, gpu: 1}, {name: b, count: 3, gpu: 2}, {name: c, gpu: 1}]
- muster: disconnect
- delete: [{job: b1}, {job: b2}, {job: b3}]
- wait: 10m
- order: a
- muster: reconnect
- expect: {a: {is: Starting, evictions: 0}, c: Starting}
  totals: {Waiting: 0}
---
name: an event from before the resume does not undo it
steps:
- node: {name: n1, gpu: 1}
- job: [{name: a, gpu: 1}, {name: b, gpu: 1}, {name: c, gpu: 1}]
- lag: {Job: 5s}
- job: {name: b, labels: {edit: first}}
- wait: 1s
- succeed: a
- wait: 1m
- expect: {b: {is: Running, evictions: 0, created: 1}, c: Waiting}
  order: a b
---
name: an event from before the take-back does not undo it
steps:
- node: {name: n1, gpu: 2}
- lag: {Job: 3s}
- fault: {write: ungate, to: a-1, does: refuse}
- job: {name: a, pods: 2, gpu: 1}
- wait: 1m
- expect: {a: {is: Running, evictions: 1, created: 4, stamp: Running}}
---
name: an event from before the ungate releases no second pod
steps:
- node: {name: n1, gpu: 4}
- job: {name: a, parallelism: 1, completions: 9, gpu: 1}
- job: {name: a, parallelism: 3}
- lag: {Pod: 3s, replies: 1s}
- succeed: a-0
- wait: 1m
- expect: {a: {pods: 3, released: 1, bound: 1}}
---
name: pods that are seen before their Job is resumed are not strays
steps:
- node: {name: n1, gpu: 2}
- lag: {Job: 5s}
- job: {name: a, pods: 2, gpu: 1}
- wait: 30s
- expect: {a: {is: Running, evictions: 0, created: 2}}
---
name: without a database, a gated pod of a later wave is a member
steps:
- node: {name: n1, gpu: 2}
- job: [{name: a, parallelism: 2, completions: 6, gpu: 1}, {name: b, gpu: 1}]
- muster: [stop, lose-database]
- succeed: a-0
- muster: start
- expect: {a: {is: Running, bound: 2}, b: Waiting}
---
name: without a database, the gated replacement of a failed pod is a member
steps:
- node: {name: n1, gpu: 2}
- job: [{name: a, pods: 2, gpu: 1, retries: 1}, {name: b, gpu: 1}]
- muster: [stop, lose-database]
- fail: a-0
- wait: 10s
- muster: start
- expect: {a: {is: Running, bound: 2}, b: Waiting}
---
name: without a database, the gated replacement of an evicted pod is a member
steps:
- node: {name: n1, gpu: 2}
- job: [{name: a, pods: 2, gpu: 1, retries: 1}, {name: b, gpu: 1}]
- muster: [stop, lose-database]
- delete: {pod: a-0}
- wait: 10s
- muster: start
- expect: {a: {is: Running, bound: 2}, b: Waiting}
---
name: without a database, a gang that waits with its pods stays in its place
steps:
- node: {name: n1, gpu: 2}
- job: {name: first, gpu: 2, hold: true}
- {inject: {gate: example.com/data}, job: {name: a, gpu: 1}}
- {inject: {}, job: {name: running, gpu: 1}}
- job: {name: first, hold: false}
- lift-gates: a
- expect: {first: {position: 1}, a: {is: Waiting/Behind, pods: 1}}
- muster: [stop, lose-database, start]
- wait: 1m
- expect: {a: {is: Waiting/Behind, pods: 1, released: 0, created: 1}}
