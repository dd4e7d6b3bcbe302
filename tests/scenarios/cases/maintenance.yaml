# Announced maintenance. The clock starts at 2026-01-01T00:00:00Z.

name: only gangs that end before the window, or yield, are placed there
steps:
- node: {name: n1, gpu: 8, maintenance: 2026-01-01T02:00:00Z/1h}
- job:
  - {name: unknown, gpu: 1}
  - {name: long, gpu: 1, takes: 2h1s}
  - {name: short, gpu: 1, takes: 2h}
  - {name: spot, gpu: 1, preemptible: true}
- expect:
    unknown: {is: Waiting/Reserved, message: maintenance, starts-in: 3h}
    long: Waiting
    short: Running
    spot: Running
- wait: 2h
- expect: {short: Complete, spot: {is: Waiting, setback: [n1, maintenance]}}
- wait: 59m59s
- totals: {pods: 1, Waiting: 3}
- wait: 1s
- totals: {Running: 3}
---
name: other gangs go to other nodes
steps:
- node: [{name: n1, gpu: 8, maintenance: 2026-01-01T02:00:00Z/1h}, {name: n2, gpu: 8}]
- job: {name: a, gpu: 8}
- expect: {a: {nodes: [n2]}}
---
name: at the start a gang that said it would be gone is taken back, and an earlier one is left
steps:
- node: {name: n1, gpu: 8}
- job: {name: earlier, gpu: 4}
- node: {name: n1, maintenance: 2026-01-01T02:00:00Z/1h}
- job: {name: liar, gpu: 4, runtime: 1h}
- wait: 119m
- expect: {liar: Running}
- wait: 1m
- expect: {liar: {is: Waiting, evictions: 1}, earlier: Running}
---
name: a window that is called off frees the node at once
steps:
- node: {name: n1, gpu: 8, maintenance: 2026-01-01T02:00:00Z/1h}
- job: {name: a, gpu: 8}
- node: {name: n1, maintenance: null}
- expect: {a: Running}
---
name: nobody is evicted for a gang that the window would keep out
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: a, gpu: 8}
- node: {name: n1, maintenance: 2026-01-01T02:00:00Z/1h}
- job: {name: urgent, gpu: 8, priority: high}
- wait: 179m
- expect: {a: Running}
- wait: 1m
- expect: {urgent: Running}
---
name: a member that loses its node is not moved into a window
steps:
- node: [{name: "n", count: 2, gpu: 8}, {name: n3, gpu: 8, maintenance: 2026-01-01T00:00:00Z/9h}]
- job: {name: a, pods: 2, gpu: 8, retries: 6}
- delete: {node: n2}
- wait: 5m
- expect: {a: {is: Waiting, bound: 0}}
