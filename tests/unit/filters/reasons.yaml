name: a label that no node has comes with the nearest spelling
nodes: {n1: {model: H100}, n2: {model: T4}}
steps:
- {pod: {spec: {nodeSelector: {model: H10O}}}, gang: [1, "no node has model=H10O; did you mean H100?"]}
- {pod: {spec: {nodeSelector: {modle: H100}}}, gang: [1, "no node has the label modle; did you mean model?"]}
- pod:
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: model, operator: In, values: [MI300X, Gaudi]}]}]
  gang: [1, no node has model=MI300X or Gaudi]
---
name: the commonest causes come first, and the rest are summed
nodes: {n1: {}, n2: {}}
steps:
- put:
  - {kind: Node, metadata: {name: a}, spec: {unschedulable: true}}
  - {kind: Node, metadata: {name: b}, spec: {taints: [{key: spot, effect: NoSchedule}]}}
  - {kind: Node, metadata: {name: c}, spec: {taints: [{key: team, effect: NoSchedule}]}}
  - {kind: Node, metadata: {name: d}, spec: {taints: [{key: worn, effect: NoExecute}]}}
  pod: {spec: {containers: [{resources: {limits: {a.io/gpu: 8}}}]}}
  gang:
  - 1
  - >-
    needs 8 GPUs on one node; the best has 1 (of 6 nodes: 2 short of a.io/gpu, 1 cordoned,
    1 tainted spot, 1 tainted team, 1 for other reasons)
