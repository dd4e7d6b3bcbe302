# Whose head goes first.

name: the namespace that has used less goes first
steps:
- node: {name: n1, gpu: 8}
- job: {name: r1, ns: red, gpu: 8, run: 1h}
- wait: 2h
- node: {name: n1, cordoned: true}
- job: [{name: r2, ns: red, gpu: 8}, {name: b1, ns: blue, gpu: 8}]
- node: {name: n1, cordoned: false}
- order: r1 b1
---
name: past use survives a restart
steps:
- node: {name: n1, gpu: 8}
- job: {name: r1, ns: red, gpu: 8, run: 1h}
- wait: 2h
- muster: stop
- job: [{name: r2, ns: red, gpu: 8}, {name: b1, ns: blue, gpu: 8}]
- muster: start
- order: r1 b1
---
name: old use fades with the half-life
options: {half-life: 1h}
steps:
- node: {name: n1, gpu: 8}
- job: {name: r1, ns: red, gpu: 8, run: 4h}
- wait: 12h
- job: {name: b1, ns: blue, gpu: 8, run: 30m}
- wait: 30m
- job: [{name: b2, ns: blue, gpu: 8}, {name: r2, ns: red, gpu: 8}]
- order: r1 b1 r2
---
name: use is measured by the dominant resource
steps:
- node: {name: n1, gpu: 8, cpu: 64}
- job: [{name: r1, ns: red, cpu: 48, run: 1h}, {name: b1, ns: blue, gpu: 4, run: 1h}]
- wait: 1h
- job: [{name: r2, ns: red, gpu: 8}, {name: b2, ns: blue, gpu: 8}]
- order: r1 b1 b2
---
name: submitting more gains nothing
steps:
- node: {name: n1, gpu: 1}
- job: [{name: r, count: 40, ns: red, gpu: 1, run: 10m}, {name: b, count: 3, ns: blue, gpu: 1, run: 10m}]
- wait: 65m
- order: r1 b1 r2 b2 r3 b3 r4
---
name: namespaces that arrive together split the cluster
steps:
- job: [{name: r, count: 20, ns: red, gpu: 1}, {name: b, count: 20, ns: blue, gpu: 1}]
- node: {name: n1, gpu: 8}
- expect: {r4: Running, r5: Waiting, b4: Running, b5: Waiting}
---
name: three times the weight gets three times the room
steps:
- queue: {name: red, weight: 3}
- job: [{name: r, count: 20, ns: red, gpu: 1}, {name: b, count: 20, ns: blue, gpu: 1}]
- node: {name: n1, gpu: 8}
- expect: {r6: Running, r7: Waiting, b2: Running, b3: Waiting}
---
name: three times the weight gets three times the turns
steps:
- {node: {name: n1, gpu: 1}, queue: {name: red, weight: 3}}
- job: [{name: r, count: 40, ns: red, gpu: 1, run: 10m}, {name: b, count: 40, ns: blue, gpu: 1, run: 10m}]
- wait: 4h
- expect: {r17: Complete, r20: Waiting, b5: Complete, b8: Waiting}
---
name: a head inside its guarantee goes before a higher priority that borrows
steps:
- {priority-class: {name: high, value: 100}, queue: {name: blue, guarantee: 8}}
- job: [{name: r1, ns: red, gpu: 8, priority: high}, {name: b1, ns: blue, gpu: 8}]
- node: {name: n1, gpu: 8}
- expect: {b1: Running, r1: Waiting}
---
name: the senior reservation does not give way to a lower share
steps:
- node: {name: n1, gpu: 8}
- job: [{name: r1, ns: red, gpu: 4, run: 1h}, {name: r2, ns: red, gpu: 8}]
- wait: 30m
- job: {name: b1, ns: blue, gpu: 8}
- muster: [stop, start]
- wait: 30m
- order: r1 r2
---
name: a head that was held comes back without its seniority
steps:
- node: {name: n1, gpu: 8}
- job: [{name: r1, ns: red, gpu: 4, run: 1h}, {name: r2, ns: red, gpu: 8}]
- job: {name: r2, hold: true}
- wait: 1m
- job: {name: b1, ns: blue, gpu: 8}
- wait: 1m
- job: {name: r2, hold: false}
- wait: 1h
- order: r1 b1
