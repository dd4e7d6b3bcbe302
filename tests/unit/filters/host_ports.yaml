name: members on the host network cannot share a port
nodes: {n1: {}, n2: {}}
steps:
- pod: {spec: {hostNetwork: true, containers: [{ports: [{containerPort: 29500}]}]}}
  has-pod-rules: true
  gang: [2, fits]
- gang: [3, "room for 2 of 3 pods (of 2 nodes: 2 using host port 29500/TCP)"]
- pod: {spec: {containers: [{ports: [{containerPort: 29500}]}]}}
  has-pod-rules: false
  gang: [3, fits]
---
name: ports clash by number, protocol and address
nodes: {n1: {}, n2: {}, n3: {}}
steps:
- put:
  - {kind: Pod, metadata: {name: all}, spec: {nodeName: n1, containers: [{ports: [{hostPort: 80}]}]}}
  - kind: Pod
    metadata: {name: one, deletionTimestamp: "2025-01-01T00:00:00Z"}
    spec: {nodeName: n2, containers: [{ports: [{hostPort: 80, hostIP: 10.0.0.1, protocol: TCP}]}]}
- {pod: {spec: {containers: [{ports: [{hostPort: 81}]}]}}, fits: n1 n2 n3}
- {pod: {spec: {containers: [{ports: [{hostPort: 80, protocol: UDP}]}]}}, fits: n1 n2 n3}
- {pod: {spec: {containers: [{ports: [{hostPort: 80, hostIP: 10.0.0.2}]}]}}, fits: n2 n3}
- {pod: {spec: {containers: [{ports: [{hostPort: 80, hostIP: 10.0.0.1}]}]}}, fits: n3}
- {pod: {spec: {containers: [{ports: [{hostPort: 80, hostIP: 0.0.0.0}]}]}}, fits: n3}
- fits-standing: n2 n3
---
name: a sidecar holds its port, and an init container does not
nodes: {n1: {}, n2: {}}
steps:
- put:
  - kind: Pod
    metadata: {name: nominated}
    spec: {containers: [{ports: [{hostPort: 80}]}]}
    status: {nominatedNodeName: n1}
- {pod: {spec: {initContainers: [{ports: [{hostPort: 80}]}]}}, fits: n1 n2}
- {pod: {spec: {initContainers: [{restartPolicy: Always, ports: [{hostPort: 80}]}]}}, fits: n2}
