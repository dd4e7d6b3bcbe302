name: a new node keeps room for its daemon, once, and the rest is usable at once
steps:
- put:
  - kind: DaemonSet
    metadata: {name: agent}
    spec: {template: {spec: {containers: &half [{resources: {limits: {cpu: 500m}}}]}}}
  - {kind: Node, metadata: {name: n1}}
- {pod: &whole {spec: {containers: [{resources: {requests: {cpu: 8}}}]}}, fits: none, fits-standing: none}
- {pod: {spec: {containers: [{resources: {requests: {cpu: 7500m}}}]}}, fits: n1}
- put:
  - kind: Pod
    metadata: &owned
      name: agent-1
      ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]
    spec: {containers: *half}
    status: {nominatedNodeName: n1}
  fits: n1
- {put: [{kind: Pod, metadata: *owned, spec: {nodeName: n1, containers: *half}}], fits: n1}
- {remove: {kind: Pod, name: agent-1}, pod: *whole, fits: none}
- {remove: {kind: Node, name: n1}, fits: none}
- {put: [{kind: Node, metadata: {name: n1}}], fits: none}
- {remove: {kind: DaemonSet, name: agent}, fits: n1}
---
name: a daemon is due only where its controller would put it
nodes: {n1: {pool: p}, n2: {}}
steps:
- put:
  - kind: DaemonSet
    metadata: {name: agent}
    spec: {template: {spec: {nodeSelector: {pool: p}, containers: [{ports: [{hostPort: 80}]}]}}}
  pod: {spec: {tolerations: [{operator: Exists}], containers: [{ports: [{hostPort: 80}]}]}}
  fits: n2
- put:
  - {kind: Node, metadata: {name: n1, labels: {pool: p}}, spec: {taints: [{key: k, effect: NoSchedule}]}}
  - kind: Node
    metadata: {name: n2, labels: {pool: p}}
    spec: {taints: [{key: node.kubernetes.io/disk-pressure, effect: NoSchedule}]}
  fits: n1
- put: [{kind: DaemonSet, metadata: {name: agent, deletionTimestamp: "2025-01-01T00:00:00Z"}}]
  fits: n1 n2
---
name: a daemon takes its namespace's defaults, unless it is then too big for the node
nodes: {n1: {}}
steps:
- put: [{kind: DaemonSet, metadata: {name: agent, namespace: sys}, spec: {template: {spec: {containers: [{}]}}}}]
  pod: {spec: {containers: [{resources: {requests: {cpu: 8}}}]}}
  fits: n1
- put: [{kind: LimitRange, metadata: {name: l, namespace: sys}, spec: {limits: [{type: Container, default: {cpu: 1}}]}}]
  fits: none
- put: [{kind: LimitRange, metadata: {name: l, namespace: sys}, spec: {limits: [{type: Container, default: {cpu: 9}}]}}]
  fits: n1
