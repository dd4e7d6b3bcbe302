# Who goes first, and what wakes the line.

name: in a Strict queue nobody passes the head, and those behind it name it
steps:
- queue: {name: default, ordering: Strict}
- node: [{name: n1, gpu: 8, labels: {pool: x}}, {name: n2, gpu: 8, labels: {pool: z}}]
- job: [{name: running, gpu: 8, selector: {pool: x}}, {name: head, gpu: 8, selector: {pool: x}}]
- job: {name: next, gpu: 1, selector: {pool: z}}
- expect:
    head: {is: Waiting/Nodes, position: 1}
    next: {is: Waiting/Behind, position: 2, message: head}
- job: {name: stranger, ns: other, gpu: 1}
- expect: {stranger: Running}
- delete: {job: head}
- expect: {next: Running}
---
name: by default a gang passes the head into room that the head cannot use
steps:
- node: [{name: n1, gpu: 8, labels: {pool: x}}, {name: n2, gpu: 8, labels: {pool: z}}]
- job: [{name: running, gpu: 4, selector: {pool: x}}, {name: head, gpu: 8, selector: {pool: x}}]
- job: [{name: rival, gpu: 1, selector: {pool: x}}, {name: next, gpu: 1, selector: {pool: z}}]
- expect: {head: {position: 1, reserved: [n1]}, rival: Waiting/Behind, next: Running}
---
name: a gang that can never fit blocks nobody and keeps its place
steps:
- node: {name: n1, gpu: 8}
- job: [{name: big, gpu: 16}, {name: a, gpu: 8}, {name: b, gpu: 8}]
- expect: {big: {is: Blocked/Nodes, message: ["16", "8"]}, a: Running, b: {position: 1}}
- node: {name: n1, gpu: 16}
- expect: {big: {is: Waiting/Nodes, position: 1}, b: Waiting/Behind}
- succeed: a
- order: a big
---
name: arrivals within one second keep their order over restarts
steps:
- node: {name: n1, gpu: 1}
- job: {name: j, count: 20, gpu: 1, run: 10s}
- wait: 25s
- muster: [stop, start]
- wait: 50s
- muster: [stop, lose-database, start]
- wait: 5m
- order: j1 j2 j3 j4 j5 j6 j7 j8 j9 j10 j11 j12 j13 j14 j15 j16 j17 j18 j19 j20
---
name: equal stamps are ordered by name
steps:
- job:
  - {name: c, gpu: 1, run: 1s, submitted: "2026-01-01T00:00:00.000000Z"}
  - {name: a, gpu: 1, run: 1s, submitted: "2026-01-01T00:00:00.000000Z"}
  - {name: b, gpu: 1, run: 1s, submitted: "2026-01-01T00:00:00.000000Z"}
- node: {name: n1, gpu: 1}
- wait: 5s
- order: a b c
---
name: heads go by priority and then arrival across namespaces
crash-sweep: also-without-database
steps:
- priority-class: {name: high, value: 100}
- job:
  - {name: early, ns: z, gpu: 1, run: 1s}
  - {name: late, ns: a, gpu: 1, run: 1s}
  - {name: urgent, ns: m, gpu: 1, run: 1s, priority: high}
  - {name: last, ns: z, gpu: 1, run: 1s}
- node: {name: n1, gpu: 1}
- wait: 5s
- order: urgent early late last
---
name: the default PriorityClass ranks Jobs that name none
steps:
- priority-class: [{name: normal, value: 50, default: true}, {name: low, value: 10}]
- job: [{name: a, gpu: 1, priority: low}, {name: b, gpu: 1}]
- node: {name: n1, gpu: 1}
- expect: {a: Waiting, b: Running}
---
name: removing a taint starts a Job within one pass
steps:
- node: {name: n1, taints: [{key: repair, effect: NoSchedule}]}
- job: {name: a}
- mark: counters
  pause: jobs
- node: {name: n1, taints: []}
- expect: {a: Starting}
  counters: {passes: {at-most: 1}, admissions: 1}
---
name: heartbeats cause no pass, and like Jobs are tried once
steps:
- node: {name: "n", count: 50, gpu: 8}
- mark: counters
- job: {name: j, count: 500, gpu: 16}
- counters: {placements: {at-most: 2}}
  totals: {Blocked: 500}
- mark: counters
- node: {name: "n", count: 50, heartbeat: "2026-01-01T00:00:10Z"}
- counters: {passes: 0, placements: 0, revision: 0}
---
name: edits of waiting Jobs take effect and keep their place
steps:
- queue: {name: default, ordering: Strict}
- node: [{name: n1, gpu: 1}, {name: n2, gpu: 1, taints: [{key: spot, effect: NoSchedule}]}]
  priority-class: {name: high, value: 100, policy: Never}
- job: {name: running, gpu: 1}
- job: {name: j, count: 10, gpu: 1}
- job: {name: j2, tolerations: [{key: spot, operator: Exists}]}
- expect: {j2: {position: 2}}
- job: {name: j7, priority-class: high}
- expect: {j7: {position: 1}, j1: {position: 2}, j2: {position: 3}}
- succeed: running
- succeed: j7
- expect: {j1: {nodes: [n1]}, j2: {nodes: [n2]}}
  order: running j7 j1 j2
---
name: an edit lets a waiting Job pass the head
steps:
- node: [{name: n1, gpu: 1}, {name: n2, gpu: 1, taints: [{key: spot, effect: NoSchedule}]}]
- job: [{name: running, gpu: 1}, {name: j, count: 3, gpu: 1}]
- job: {name: j2, tolerations: [{key: spot, operator: Exists}]}
- expect: {j1: {position: 1}, j2: {nodes: [n2]}, j3: {position: 2}}
---
name: only the version that was planned for is resumed
steps:
- node: {name: n1, gpu: 4}
- fault: {write: resume, does: stall}
- job: {name: a, gpu: 4}
- job: {name: a, gpu: 8}
- fault: none
- wait: 1m
- expect: {a: {is: Blocked/Nodes, created: 0, suspended: true, writes: ""}}
---
name: a Job that grows just before its resume starts at its new size
steps:
- node: {name: n1, gpu: 4}
- fault: {write: resume, does: stall}
- job: {name: a, pods: 2, gpu: 1}
- job: {name: a, pods: 4}
- fault: none
- wait: 5s
- expect: {a: {is: Running, bound: 4}}
---
name: a hold that arrives just before the resume wins
steps:
- node: {name: n1, gpu: 4}
- fault: {write: resume, does: stall}
- job: {name: a, gpu: 4}
- job: {name: a, hold: true}
- fault: none
- wait: 5s
- expect: {a: {is: Held/Hold, created: 0}}
---
name: a held Job blocks nobody and keeps its place
steps:
- node: {name: n1, gpu: 1}
- job: [{name: a, gpu: 1, hold: true}, {name: b, gpu: 1}, {name: c, gpu: 1}]
- expect: {a: {is: Held/Hold, position: 0, writes: ""}, b: Running, c: {position: 1}}
- job: {name: a, hold: false}
- expect: {a: {position: 1}, c: {position: 2}}
- succeed: b
- job: {name: a, hold: true}
- expect: {a: {is: Running, bound: 1}}
---
name: in a Strict queue, those booked behind a gang that loses its room go back in line with it
steps:
- node: [{name: big, count: 2, gpu: 8}, {name: small, count: 3, gpu: 2}]
- {queue: {name: default, ordering: Strict}, job: {name: running, gpu: 8}}
- expect: {running: {nodes: [big1]}}
- {lag: {writes: 2s}, job: [{name: a, gpu: 2}, {name: b, gpu: 8}, {name: c, count: 2, gpu: 2}]}
- expect: {b: {slots: [big2]}, c2: Starting}
- {node: {name: big2, cordoned: true}, wait: 30s}
- expect: {a: Running, b: Waiting/Nodes, c1: Waiting, c2: Waiting}
- {succeed: running, wait: 30s, order: running a b c1 c2}
