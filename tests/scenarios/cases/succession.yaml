name: admission, preemption and a take-back end the same however Muster crashes
crash-sweep: also-without-database
steps:
- node: {name: "n", count: 2, gpu: 4}
- priority-class: {name: high, value: 10}
- job: [{name: low, pods: 2, gpu: 4, grace: 30}, {name: next, pods: 2, gpu: 4}]
- expect: {low: Running, next: Waiting}
- job: {name: urgent, pods: 2, gpu: 4, priority: high}
- wait: 30s
- expect: {urgent: Running, low: {is: Waiting, position: 1}}
- succeed: urgent
- expect: {low: Running}
- pause: scheduler
- succeed: low
- expect: {next: {is: Starting, released: 2}}
- pod: {name: intruder, gpu: 4, node: n1}
- unpause: scheduler
- wait: 2m
- expect: {next: {is: Blocked, pods: 0}}
- delete: {pod: intruder}
- expect: {next: {is: Running, failed: 0}}
---
name: a successor leaves the freed room to the gang that claimed it
steps:
- node: {name: n1, gpu: 8}
- priority-class: {name: high, value: 10}
- job: {name: low, ns: red, gpu: 8, grace: 30}
- job: {name: early, ns: blue, gpu: 8, priority: high, hold: true}
- job: {name: claimant, ns: green, gpu: 8, priority: high}
- expect: {claimant: {is: Waiting/Preempting, writes: memo}}
- job: {name: early, hold: false}
- muster: stand-by
- wait: 30s
- expect: {claimant: Running, early: Waiting, low: {is: Waiting, evictions: 1}}
---
name: a successor knows which gang is a guest
steps:
- node: {name: n1, gpu: 8}
- job: [{name: first, gpu: 4, takes: 2h}, {name: big, gpu: 8}, {name: guest, gpu: 4, runtime: 1h}]
- expect: {guest: Running}
- muster: stand-by
- wait: 3h
- expect: {big: Running, guest: {is: Waiting, evictions: 1}}
---
name: a successor grants no growth, and still takes a replacement
steps:
- node: {name: n1, gpu: 8}
- job: {name: a, parallelism: 2, completions: 10, gpu: 1, retries: 3}
- succeed: a-0
- job: {name: a, parallelism: 6}
- expect: {a: {is: Running/Resized, released: 2}}
- muster: stop
- fail: a-1
- wait: 20s
- muster: [lose-database, start]
- expect: {a: {is: Running/Resized, pods: 6, released: 2}}
---
name: room that a gang has given up is not its own again under a successor
steps:
- node: {name: n1, gpu: 8}
- job: {name: a, pods: 6, gpu: 1}
- expect: {a: Running}
- job: {name: a, parallelism: 2}
- expect: {a: {released: 2}}
- job: {name: a, parallelism: 6}
- muster: stand-by
- expect: {a: {pods: 6, released: 2}}
---
name: a replica that stands by keeps a history, and takes over in order
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 8}, {name: c, gpu: 8}, {name: b, gpu: 8}]
- expect: {a: Running}
- muster: disconnect
- succeed: a
- wait: 1s
- muster: [stand-by, reconnect]
- expect: {a: {in-history: true}, c: Running, b: Waiting}
---
name: in a Strict queue a lost booking lets nobody pass
steps:
- node: {name: "n", count: 2, gpu: 8}
- queue: {name: default, ordering: Strict}
- fault: {write: resume, to: a, does: stall}
- job: [{name: a, gpu: 8}, {name: b, gpu: 4}, {name: c, gpu: 4}]
- wait: 50s
- expect: {a: Starting, b: {is: Starting, suspended: true}}
- muster: [stop, lose-database]
- fault: none
- muster: start
- expect: {a: Running, b: Running, c: Running}
- order: a b c
---
name: waiting for an earlier gang to be resumed counts toward no deadline
steps:
- node: {name: n1, gpu: 8}
- queue: {name: default, ordering: Strict}
- lag: {writes: 25s}
- job: {name: j, count: 4, gpu: 1}
- wait: 99s
- lag: {writes: none}
- wait: 30s
- expect: {j4: {is: Running, evictions: 0}}
---
name: a restart does not count the wait for an earlier gang to be resumed
steps:
- node: {name: n1, gpu: 8}
- queue: {name: default, ordering: Strict}
- lag: {writes: 25s}
- job: {name: j, count: 5, gpu: 1}
- wait: 80s
- muster: stop
- lag: {writes: none}
- muster: start
- wait: 30s
- expect: {j4: {is: Running, evictions: 0}, j5: {is: Running, evictions: 0}}
---
name: a successor that cannot tell a gang's pool admits it again
steps:
- node: [{name: fast, gpu: 8, labels: {kind: fast}}, {name: slow, gpu: 8}]
- queue:
    name: default
    pools: [{name: quick, nodeSelector: {kind: fast}, limit: {nvidia.com/gpu: 0}}]
- pause: jobs
- job: {name: a, gpu: 8}
- expect: {a: {slots: [slow], suspended: false}}
- muster: stand-by
- unpause: jobs
- expect: {a: {is: Running, nodes: [slow], evictions: 0}}
---
name: gated pods that a successor finds without nodes wait for a pool with room
handoff: direct
steps:
- node: [{name: fast, gpu: 8, labels: {kind: fast}}, {name: slow, gpu: 8}]
- queue:
    name: default
    pools: [{name: quick, nodeSelector: {kind: fast}, limit: {nvidia.com/gpu: 0}}]
- pause: jobs
- job: {name: a, gpu: 8}
- expect: {a: {slots: [slow], suspended: false}}
- muster: stop
- unpause: jobs
- node: {name: slow, cordoned: true}
- muster: [lose-database, start]
- expect: {a: {pods: 1, released: 0}}
- node: {name: slow, cordoned: false}
- expect: {a: {is: Running, nodes: [slow], created: 1}}
