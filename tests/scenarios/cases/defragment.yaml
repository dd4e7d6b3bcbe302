# Moving gangs where the room is there, but scattered.

name: nothing is moved by default
steps:
- node: {name: "n", count: 2, gpu: 8}
- job: [{name: a, gpu: 4, preemptible: true}, {name: filler, gpu: 4}, {name: b, gpu: 4}]
- {succeed: filler, wait: 1s}
- job: {name: head, gpu: 8}
- expect: {head: Waiting/Nodes, a: {evictions: 0}}
---
name: a willing gang is moved, and gets its new place before anyone else
options: {defragment: true}
steps:
- node: {name: "n", count: 2, gpu: 8}
- job: [{name: a, gpu: 4, preemptible: true, grace: 30}, {name: filler, gpu: 4}, {name: b, gpu: 4}]
- {succeed: filler, wait: 1s}
- job: {name: head, gpu: 8}
- job: {name: rival, ns: other, gpu: 4}
- muster: [stop, start]
- wait: 1m
- expect: {head: {nodes: [n1]}, a: {nodes: [n2], evictions: 1, setback: new place}, rival: Waiting}
---
name: a gang that has not offered is not moved
options: {defragment: true}
steps:
- node: {name: "n", count: 2, gpu: 8}
- job: [{name: a, gpu: 4}, {name: filler, gpu: 4}, {name: b, gpu: 4}]
- {succeed: filler, wait: 1s}
- job: {name: head, gpu: 8}
- {expect: {head: Waiting/Nodes}, counters: {take-backs: 0}}
---
name: a gang with no new place is not moved
options: {defragment: true}
steps:
- node: [{name: n1, gpu: 8, labels: {pool: x}}, {name: n2, gpu: 8}]
- job: {name: a, gpu: 4, preemptible: true, selector: {pool: x}}
- job: [{name: filler, gpu: 4}, {name: b, gpu: 4}]
- {succeed: filler, wait: 1s}
- job: {name: head, gpu: 8}
- {expect: {head: Waiting/Nodes}, counters: {take-backs: 0}}
---
name: one move is preferred to two cheaper ones
options: {defragment: true}
steps:
- node: {name: "n", count: 2, gpu: 8}
- job: [{name: one, gpu: 4, preemptible: true}, {name: filler, gpu: 4}]
- wait: 1h
- job: {name: two, count: 2, gpu: 2, preemptible: true}
- {succeed: filler, wait: 1s}
- job: {name: head, gpu: 8}
- {expect: {head: Running, one: {is: Running, evictions: 1}}, counters: {take-backs: 1}}
---
name: a gang that could evict the head in turn is not moved
options: {defragment: true}
steps:
- {node: {name: "n", count: 2, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: a, gpu: 4, preemptible: true, priority: high}
- job: [{name: filler, gpu: 4}, {name: b, gpu: 4}]
- {succeed: filler, wait: 1s}
- job: {name: head, gpu: 8}
- {expect: {head: Waiting/Nodes}, counters: {take-backs: 0}}
---
name: a moved gang takes its new place though a later head waits in its line
options: {defragment: true}
steps:
- {node: {name: "n", count: 2, gpu: 8}, priority-class: {name: polite, value: 100, policy: Never}}
- node: [{name: far, gpu: 1, labels: {pool: x}}]
- job: {name: blocker, gpu: 1, selector: {pool: x}}
- job: [{name: a, gpu: 4, preemptible: true, grace: 30}, {name: filler, gpu: 4}, {name: b, gpu: 4}]
- {succeed: filler, wait: 1s}
- job: {name: head, ns: other, gpu: 8}
- job: {name: picky, gpu: 1, selector: {pool: x}, priority: polite}
- wait: 1m
- expect: {head: Running, picky: Waiting, a: {is: Running, evictions: 1}}
---
name: a moved gang that has stopped says what it waits for
options: {defragment: true}
steps:
- node: {name: "n", count: 2, gpu: 8}
- job: [{name: quick, gpu: 2, preemptible: true}, {name: slow, gpu: 2, preemptible: true, grace: 30}]
- job: [{name: filler, gpu: 4}, {name: b, gpu: 4}]
- {succeed: filler, wait: 1s}
- job: {name: head, gpu: 8}
- expect: {head: Waiting/Preempting, quick: {is: Waiting/Reserved, message: moved}}
- wait: 30s
- expect: {head: {nodes: [n1]}, quick: {nodes: [n2]}, slow: {nodes: [n2]}}
---
name: no gang is moved for a head that lacks quota
options: {defragment: true}
steps:
- {node: {name: "n", count: 2, gpu: 8}, quota: {name: team, gpu: 8}}
- job: [{name: a, gpu: 4, preemptible: true}, {name: head, gpu: 8}]
- {expect: {head: Waiting/Quota}, counters: {take-backs: 0}}
