name: a domain may be ahead of the emptiest by maxSkew
nodes: {a1: {zone: a}, a2: {zone: a}, b1: {zone: b}, bare: {}}
steps:
- pod:
    labels: {app: x}
    spec:
      topologySpreadConstraints:
      - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {matchLabels: {app: x}}}
  fits: a1 a2 b1
  must-pin: true
- put:
  - {kind: Pod, metadata: {name: r, labels: {app: x}}, spec: {nodeName: a1}}
  - {kind: Pod, metadata: {name: foreign, namespace: other, labels: {app: x}}, spec: {nodeName: b1}}
  fits: b1
- pod:
    labels: {app: x}
    spec:
      topologySpreadConstraints:
      - {topologyKey: zone, maxSkew: 2, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {matchLabels: {app: x}}}
  fits: a1 a2 b1
- pod:
    labels: {app: other}
    spec:
      topologySpreadConstraints:
      - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {matchLabels: {app: x}}}
  fits: a1 a2 b1
- pod:
    labels: {app: x}
    spec:
      topologySpreadConstraints:
      - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {}}
  fits: a1 a2 b1
- pod:
    labels: {app: x, run: two}
    spec:
      topologySpreadConstraints:
      - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {matchLabels: {app: x}}, matchLabelKeys: [run]}
  fits: a1 a2 b1
---
name: a soft constraint rules out nothing
nodes: {a1: {zone: a}, a2: {zone: a}, b1: {zone: b}, bare: {}}
steps:
- pod:
    spec:
      topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}]
  fits: a1 a2 b1 bare
  must-pin: false
---
name: domains that minDomains asks for but are missing count as empty
nodes: {a1: {zone: a}, b1: {zone: b}}
steps:
- put:
  - {kind: Pod, metadata: {name: r, labels: {app: x}}, spec: {nodeName: a1}}
  - {kind: Pod, metadata: {name: s, labels: {app: x}}, spec: {nodeName: b1}}
- pod:
    labels: {app: x}
    spec:
      topologySpreadConstraints:
      - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {matchLabels: {app: x}}, minDomains: 2}
  fits: a1 b1
- pod:
    labels: {app: x}
    spec:
      topologySpreadConstraints:
      - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {matchLabels: {app: x}}, minDomains: 3}
  gang: [1, "no node fits (of 2 nodes: 2 ruled out by the spread over zone)"]
---
name: the node policies say which domains count
nodes: {a1: {zone: a, pool: p}, b1: {zone: b}}
steps:
- put:
  - {kind: Pod, metadata: {name: r, labels: {app: x}}, spec: {nodeName: a1}}
- pod:
    labels: {app: x}
    spec:
      nodeSelector: {pool: p}
      topologySpreadConstraints:
      - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {matchLabels: {app: x}}}
  fits: a1
- pod:
    labels: {app: x}
    spec:
      nodeSelector: {pool: p}
      topologySpreadConstraints:
      - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {matchLabels: {app: x}}, nodeAffinityPolicy: Ignore}
  fits: none
- put:
  - {kind: Node, metadata: {name: b1, labels: {zone: b}}, spec: {taints: [{key: k, effect: NoSchedule}]}}
- pod:
    labels: {app: x}
    spec:
      topologySpreadConstraints:
      - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {matchLabels: {app: x}}}
  fits: none
- pod:
    labels: {app: x}
    spec:
      topologySpreadConstraints:
      - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {matchLabels: {app: x}}, nodeTaintsPolicy: Honor}
  fits: a1
---
name: a nominated pod fills its own domain, but opens no other
nodes: {a1: {zone: a}, b1: {zone: b}}
steps:
- put:
  - {kind: Pod, metadata: {name: r, labels: {app: x}}, spec: {nodeName: a1}}
  - {kind: Pod, metadata: {name: s, labels: {app: x}}, status: {nominatedNodeName: b1}}
- pod:
    labels: {app: x}
    spec:
      topologySpreadConstraints:
      - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {matchLabels: {app: x}}}
  fits: b1
- put:
  - {kind: Pod, metadata: {name: t, labels: {app: x}}, status: {nominatedNodeName: b1}}
  fits: none
---
name: the smallest domain limits a gang
nodes: {a1: {zone: a}, a2: {zone: a}, b1: {zone: b}}
steps:
- pod:
    labels: {app: x}
    spec:
      containers: [{resources: {requests: {cpu: 4}}}]
      topologySpreadConstraints:
      - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {matchLabels: {app: x}}}
  gang: [5, fits]
- gang: [6, "room for 5 of 6 pods (of 3 nodes: 2 short of cpu, 1 ruled out by the spread over zone)"]
---
name: an empty selector counts no bound pod, but does count a nominated one
nodes: {n1: {}, n2: {}, n3: {}}
steps:
- put:
  - {kind: Pod, metadata: {name: r}, spec: {nodeName: n1}}
  - {kind: Pod, metadata: {name: s}, status: {nominatedNodeName: n2}}
- pod:
    spec:
      topologySpreadConstraints:
      - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
         labelSelector: {}}
  fits: n1 n3
