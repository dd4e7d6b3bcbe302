# Reservations, and who may use the room meanwhile.

name: small gangs of another namespace do not starve a big one
steps:
- node: {name: n1, gpu: 8}
- job: [{name: first, count: 4, ns: other, gpu: 1, run: 10m}, {name: second, count: 4, ns: other, gpu: 1, run: 20m}]
- job: {name: big, gpu: 8}
- job: {name: more, count: 30, ns: other, gpu: 1, run: 15m}
- wait: 19m
- expect: {big: Waiting/Nodes, more1: {is: Waiting/Reserved, message: a job of default}}
- wait: 1m
- expect: {big: Running}
---
name: a gang passes if it ends by the head's start, and not if it ends a second later
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 4, takes: 1h}, {name: head, gpu: 8}]
- job: [{name: unknown, gpu: 1}, {name: over, gpu: 1, takes: 1h1s}, {name: exact, gpu: 1, takes: 1h}]
- expect: {unknown: Waiting, over: Waiting, exact: Running}
- wait: 1h
- order: a exact head
---
name: activeDeadlineSeconds stands for a run time
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 4, takes: 1h}, {name: head, gpu: 8}]
- job: {name: b, gpu: 1, raw: {spec: {activeDeadlineSeconds: 600}}}
- expect: {b: Running}
---
name: room that the head will not need is open to any gang, once
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 4, takes: 1h}, {name: head, gpu: 6}, {name: b, count: 2, gpu: 2}]
- expect: {b1: Running, b2: Waiting}
- wait: 1h
- expect: {head: Running}
---
name: a reservation takes the nodes that come free last, and leaves the idle one
steps:
- node: {name: "n", count: 3, gpu: 8}
- job: [{name: a, pods: 2, gpu: 8, takes: 1h}, {name: head, pods: 2, gpu: 8}]
- expect: {head: {reserved: [n1, n2]}}
- job: {name: b, gpu: 8}
- expect: {b: {nodes: [n3]}}
---
name: a head starts early, elsewhere, if it can
steps:
- node: {name: "n", count: 2, gpu: 8}
- job: [{name: a, gpu: 8, takes: 1h}, {name: b, gpu: 8, takes: 5h}, {name: head, gpu: 8}]
- expect: {head: {reserved: [n1]}}
- succeed: b
- expect: {head: {nodes: [n2]}}
---
name: a Strict queue's head may still use another namespace's reserved room
steps:
- {node: {name: n1, gpu: 8}, queue: [{name: default, ordering: Strict}, {name: other, ordering: Strict}]}
- job: [{name: a, gpu: 4, takes: 1h}, {name: head, gpu: 8}, {name: own, gpu: 1, takes: 1m}]
- job: {name: stranger, ns: other, gpu: 1, takes: 1m}
- expect: {own: Waiting/Behind, stranger: Running}
---
name: a gang that overstays in reserved room is taken back
crash-sweep: with-database
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 4, takes: 10m}, {name: head, gpu: 8}, {name: liar, gpu: 4, runtime: 5m}]
- wait: 9m
- expect: {liar: Running}
- wait: 1m
- expect: {head: Running, liar: {is: Waiting, evictions: 1, setback: [head, reserved]}}
---
name: a guest gets five seconds of grace
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 4, takes: 10m}, {name: head, gpu: 8}, {name: b, gpu: 4, runtime: 10m}]
- wait: 10m4s
- expect: {b: Running}
- wait: 1s
- expect: {head: Running}
---
name: an overstaying guest stays for as long as its going would not start the head
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 4, runtime: 10m}, {name: head, gpu: 8}, {name: b, gpu: 4, runtime: 5m}]
- wait: 1h
- expect: {a: {evictions: 0}, b: {evictions: 0}, head: Waiting}
- succeed: a
- expect: {head: Running, b: {evictions: 1}}
---
name: an overstaying guest does not yield to a gang that came after it
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 4, takes: 10m}, {name: head, gpu: 8}, {name: b, gpu: 4, runtime: 5m}]
- wait: 1m
- {delete: {job: head}, job: {name: later, gpu: 8}}
- wait: 1h
- expect: {b: {evictions: 0}, later: Waiting}
---
name: a preemptible gang uses reserved room, and yields it even to a head that never preempts
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: polite, value: 0, policy: Never}}
- job: [{name: a, gpu: 4}, {name: head, gpu: 8, priority: polite}]
- job: {name: spot1, ns: other, gpu: 4, preemptible: true, grace: 30}
- wait: 1h
- expect: {spot1: Running}
- succeed: a
- expect: {spot1: {is: Stopping, setback: a job of default}, head: Waiting/Preempting}
- wait: 30s
- expect: {head: Running, spot1: {is: Waiting, evictions: 1}}
---
name: a claim that is due admits no guests
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: a, gpu: 4, grace: 60}
- job: {name: urgent, gpu: 8, priority: high}
- job: [{name: spot, gpu: 4, preemptible: true}, {name: brief, gpu: 1, takes: 1s}]
- wait: 1m
- order: a urgent
---
name: a guest that may not be preempted stays, inside its guarantee
steps:
- {node: {name: n1, gpu: 8}, queue: {name: default, guarantee: 8}}
- job: [{name: a, gpu: 4, takes: 10m}, {name: head, gpu: 8}]
- job: {name: b, gpu: 4, runtime: 5m, preemptible: false}
- wait: 1h
- expect: {b: {evictions: 0}}
---
name: with unknown run times the reserved node is kept, and others stay open for a while
options: {widen-after: 10m}
steps:
- node: {name: "n", count: 2, gpu: 8}
- job: [{name: a, gpu: 4, cpu: 40}, {name: b, gpu: 4, cpu: 40}, {name: head, gpu: 8}]
- expect: {head: {reserved: [n1]}}
- job: {name: c, gpu: 1, run: 1m}
- expect: {c: {nodes: [n2]}}
- wait: 10m
- job: {name: d, gpu: 1, takes: 1m}
- expect: {d: Waiting, head: {reserved: [n1]}}
- succeed: b
- expect: {head: {nodes: [n2]}, d: {nodes: [n1]}}
---
name: a widened reservation leaves nodes that its gang cannot use, and room that it does not need
options: {widen-after: 1m}
steps:
- node: [{name: "n", count: 2, gpu: 8}, {name: small, gpu: 2}]
- job: [{name: a, gpu: 4, cpu: 40}, {name: b, gpu: 4, cpu: 40}, {name: head, gpu: 8}]
- wait: 1m
- job: [{name: c, count: 2, gpu: 2}, {name: no-gpu, cpu: 20, count: 4}]
- expect: {c1: {nodes: [small]}, c2: Waiting, no-gpu4: Running}
---
name: ShortestFirst tries the shortest of those that may pass, and the head keeps its turn
steps:
- {node: {name: n1, gpu: 8}, queue: {name: default, ordering: ShortestFirst}}
- job:
  - {name: a, gpu: 4, takes: 1h}
  - {name: head, gpu: 8, takes: 5h}
  - {name: long, gpu: 4, takes: 40m}
  - {name: middle, gpu: 4, takes: 20m}
  - {name: short, gpu: 4, takes: 10m}
- wait: 1h
- order: a short middle head
---
name: Backfill tries them in the order of the line
steps:
- node: {name: n1, gpu: 8}
- job:
  - {name: a, gpu: 4, takes: 1h}
  - {name: head, gpu: 8, takes: 5h}
  - {name: long, gpu: 4, takes: 40m}
  - {name: middle, gpu: 4, takes: 30m}
  - {name: short, gpu: 4, takes: 10m}
- wait: 1h
- order: a long short head
---
name: a gang that passes leaves the head its quota
steps:
- {node: {name: "n", count: 4, gpu: 8}, quota: {name: team, gpu: 8}}
- job: [{name: a, gpu: 4, takes: 1h}, {name: head, gpu: 6}]
- job: [{name: wide, gpu: 4}, {name: narrow, gpu: 2}, {name: short, gpu: 2, takes: 10m}]
- expect: {head: Waiting/Quota, wide: Waiting, narrow: Running, short: Running}
- wait: 1h
- expect: {head: Running}
---
name: a junior reservation is kept too
steps:
- node: [{name: n1, gpu: 8, labels: {pool: x}}, {name: n2, gpu: 8, labels: {pool: z}}]
- job: [{name: a, gpu: 8, takes: 2h, selector: {pool: x}}, {name: b, gpu: 4, takes: 1h}]
- job: {name: senior, ns: red, gpu: 8, selector: {pool: x}}
- job: {name: junior, ns: blue, gpu: 8, selector: {pool: z}}
- job: [{name: long, ns: blue, gpu: 4, takes: 90m}, {name: short, ns: blue, gpu: 4, takes: 30m}]
- wait: 1h
- order: a b short junior
---
name: beyond the heads that can reserve nodes, nobody is lost
steps:
- node: {name: n1, gpu: 8}
- job: {name: a, gpu: 4, takes: 1h}
- job: {name: head, count: 40, own-namespace: true, gpu: 8, takes: 1m}
- job: {name: tail, ns: head40, gpu: 1, takes: 2h}
- expect: {head1: {reserved: [n1]}, head40: {reserved: []}, tail: Waiting/Behind}
- wait: 100m
- expect: {head40: Complete, tail: Running}
---
name: a guest does not yield to a lower priority, which it would only evict again
steps:
- node: {name: n1, gpu: 8}
- priority-class: [{name: high, value: 100}, {name: top, value: 200}]
- job: [{name: a, gpu: 4, priority: top}, {name: head, gpu: 8, priority: top}]
- job: {name: low, ns: red, gpu: 4}
- job: {name: spot, ns: blue, gpu: 4, priority: high, preemptible: true}
- delete: {job: head}
- {expect: {spot: Running}, counters: {take-backs: 0}}
---
name: a guest does not yield to a gang that is behind it in its own line
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 4}, {name: head, gpu: 8}]
- job: [{name: spot, ns: blue, gpu: 4, preemptible: true}, {name: next, ns: blue, gpu: 4}]
- delete: {job: head}
- {expect: {spot: Running}, counters: {take-backs: 0}}
---
name: a guest that its guarantee has come to cover does not yield to a borrower
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 4}, {name: head, gpu: 8}]
- job: {name: spot, ns: blue, gpu: 4, preemptible: true}
- queue: {name: blue, guarantee: 4}
- succeed: a
- {expect: {spot: Running}, counters: {take-backs: 0}}
