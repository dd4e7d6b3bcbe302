# Which nodes count as room.

name: cordoned, unready and unmatched nodes are not room
steps:
- node: {name: "n", count: 4, gpu: 8, labels: {pool: x}}
- node: [{name: n1, cordoned: true}, {name: n2, ready: "False"}, {name: n3, labels: {pool: z}}]
- job: {name: a, pods: 2, gpu: 8,
        affinity: [{matchExpressions: [{key: pool, operator: In, values: [x]}]}]}
- expect: {a: {is: Blocked/Nodes, message: [cordoned, not ready, affinity]}}
  totals: {gpus-down: 16}
- node: {name: n2, ready: "True"}
- expect: {a: {is: Running, nodes: [n2, n4]}}
---
name: a toleration without an operator means Equal
steps:
- node: {name: n1, taints: [{key: team, value: vision, effect: NoSchedule}]}
- job:
  - {name: wrong, tolerations: [{key: team, value: speech}]}
  - {name: empty, tolerations: [{key: team}]}
  - {name: right, tolerations: [{key: team, value: vision}]}
- expect: {wrong: {is: Blocked/Nodes, message: taint}, empty: Blocked/Nodes, right: Running}
---
name: PreferNoSchedule excludes nobody
steps:
- node: {name: n1, taints: [{key: spare, effect: PreferNoSchedule}]}
- job: {name: a}
- expect: {a: Running}
---
name: a gang uses every gap on unlike nodes
steps:
- node: [{name: n1, cpu: 2}, {name: n2, cpu: 4}, {name: n3, cpu: 3}]
- pod: {name: leader, cpu: 1, node: n3}
- job: {name: a, pods: 4, cpu: 2}
- expect: {a: {is: Running, nodes: [n1, n2, n2, n3]}}
---
name: small gangs are packed so that whole nodes stay free
steps:
- node: {name: "n", count: 2, gpu: 8}
- job: {name: small, count: 3, pods: 2, gpu: 1}
- job: {name: big, gpu: 8}
- expect: {big: Running}
---
name: an ordinary pod is followed as it grows and ends
steps:
- node: {name: n1, cpu: 8}
- pod: {name: service, cpu: 2}
- pod: {name: service, cpu: 6}
- job: {name: a, cpu: 4}
- expect: {a: Blocked/Nodes}
- succeed: service
- expect: {a: Running}
---
name: a terminating pod keeps its room until it is gone
steps:
- node: {name: n1, cpu: 8}
- pod: {name: service, cpu: 6, grace: 30}
- delete: {pod: service}
- job: {name: a, cpu: 4}
- wait: 29s
- expect: {a: {reason: Nodes, writes: ""}}
- wait: 1s
- expect: {a: Running}
---
name: another pod's nomination holds its room
steps:
- node: {name: n1, gpu: 8}
- pause: scheduler
- pod: {name: preemptor, gpu: 8, nominated: n1}
- job: {name: a, gpu: 1}
- expect: {a: {reason: Nodes, writes: ""}}
- delete: {pod: preemptor}
  unpause: scheduler
- expect: {a: Running}
---
name: a pod that is seen before its node is charged to it
steps:
- pause: Node
- node: {name: n1, gpu: 8}
- pod: {name: service, gpu: 6}
- job: {name: a, gpu: 4}
- unpause: Node
- expect: {a: Blocked/Nodes}
