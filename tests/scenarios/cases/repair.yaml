name: a member that is released and then loses its room has one deadline, not two
steps:
- node: {name: "n", count: 2, gpu: 4}
- pause: scheduler
- job: {name: a, pods: 2, gpu: 4}
- wait: 19s
- node: [{name: n1, cordoned: true}, {name: n2, cordoned: true}]
- expect: {a: {is: Starting/Repairing, evictions: 0}}
- wait: 2s
- expect: {a: {evictions: 1}}
---
name: a member that loses its node stays in its pool
steps:
- node: [{name: fast, gpu: 8, labels: {kind: fast}}, {name: slow, gpu: 8}]
- queue:
    name: default
    pools: [{name: quick, nodeSelector: {kind: fast}, limit: {nvidia.com/gpu: 4}}]
- pause: jobs
- job: {name: a, gpu: 8}
- expect: {a: {slots: [slow]}}
- node: {name: slow, cordoned: true}
- unpause: jobs
- wait: 5s
- expect: {a: {is: Starting/Repairing, released: 0}}
---
name: a member that loses its node is not moved to one that is due for maintenance
steps:
- node: [{name: due, gpu: 8, maintenance: 2026-01-01T02:00:00Z/1h}, {name: sound, gpu: 8}]
- pause: jobs
- job: {name: a, gpu: 8}
- expect: {a: {slots: [sound]}}
- node: {name: sound, cordoned: true}
- unpause: jobs
- wait: 5s
- expect: {a: {is: Starting/Repairing, released: 0}}
---
name: a member stays in its pool when the pools are reordered
steps:
- node: [{name: fast, gpu: 8, labels: {kind: fast}}, {name: slow, gpu: 8, labels: {kind: slow}}]
- queue:
    name: default
    pools:
    - {name: quick, nodeSelector: {kind: fast}, limit: {nvidia.com/gpu: 0}}
    - {name: steady, nodeSelector: {kind: slow}}
- job: {name: a, gpu: 8, retries: 3}
- expect: {a: {is: Running, nodes: [slow]}}
- queue:
    name: default
    pools:
    - {name: steady, nodeSelector: {kind: slow}}
    - {name: quick, nodeSelector: {kind: fast}, limit: {nvidia.com/gpu: 0}}
- delete: {node: slow}
- wait: 15s
- expect: {a: {released: 0}}
---
name: a member without a node stays in its pool when the pools are reordered
steps:
- node: [{name: fast, gpu: 8, labels: {kind: fast}}, {name: slow, gpu: 8, labels: {kind: slow}}]
- queue:
    name: default
    pools:
    - {name: quick, nodeSelector: {kind: fast}, limit: {nvidia.com/gpu: 0}}
    - {name: steady, nodeSelector: {kind: slow}}
- pause: jobs
- job: {name: a, gpu: 8}
- delete: {node: slow}
- queue:
    name: default
    pools:
    - {name: steady, nodeSelector: {kind: slow}}
    - {name: quick, nodeSelector: {kind: fast}, limit: {nvidia.com/gpu: 0}}
- unpause: jobs
- expect: {a: {released: 0}}
- node: {name: spare, gpu: 8, labels: {kind: slow}}
- expect: {a: {is: Running, nodes: [spare], evictions: 0}}
---
name: a member follows its node into a pool that is new
steps:
- node: [{name: s, count: 2, gpu: 8, labels: {kind: slow}}, {name: unpooled, gpu: 8}]
- job: {name: a, gpu: 8, retries: 3}
- expect: {a: {nodes: [s1]}}
- queue: {name: default, pools: [{name: steady, nodeSelector: {kind: slow}}]}
- delete: {node: s1}
- wait: 15s
- expect: {a: {is: Running, nodes: [s2], evictions: 0}}
