name: members that shun each other need a node each
nodes: {n1: {}, n2: {}}
steps:
- pod:
    labels: {app: x}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {matchLabels: {app: x}}
  gang: [2, fits]
- gang: [3, "room for 2 of 3 pods (of 2 nodes: 2 ruled out by anti-affinity)"]
---
name: nodes with the same hostname label are one domain
nodes: {n1: {}, n2: {kubernetes.io/hostname: n1}, n3: {}}
steps:
- put:
  - {kind: Pod, metadata: {name: r, labels: {app: x}}, spec: {nodeName: n2}}
- pod:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {matchLabels: {app: x}}
  fits: n3
---
name: anti-affinity follows pods and node labels as they change
nodes: {a1: {zone: a}, a2: {zone: a}, b1: {zone: b}, bare: {}}
steps:
- pod:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: zone
            labelSelector: {matchLabels: {app: x}}
  fits: a1 a2 b1 bare
- put:
  - {kind: Pod, metadata: {name: r, labels: {app: x}}, spec: {nodeName: a1}}
  - {kind: Pod, metadata: {name: s, labels: {app: x}}, spec: {nodeName: bare}}
  fits: b1 bare
- {put: [{kind: Node, metadata: {name: a1, labels: {zone: b}}}], fits: a2 bare}
- put:
  - {kind: Pod, metadata: {name: r, labels: {app: other}}, spec: {nodeName: a1}}
  fits: a1 a2 b1 bare
- put:
  - {kind: Pod, metadata: {name: t, labels: {app: x}}, spec: {nodeName: a2}}
  fits: a1 b1 bare
- {remove: {kind: Pod, name: t}, fits: a1 a2 b1 bare}
---
name: a resident's anti-affinity keeps out the pods that it matches
nodes: {a1: {zone: a}, a2: {zone: a}, b1: {zone: b}, bare: {}}
steps:
- put:
  - kind: Pod
    metadata: {name: r}
    spec:
      nodeName: a1
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: zone
            labelSelector: {matchLabels: {app: x}}
- {pod: {labels: {app: x}}, fits: b1 bare, has-pod-rules: true}
- {pod: {labels: {app: other}}, fits: a1 a2 b1 bare, has-pod-rules: false}
- {pod: {labels: {app: x}}, remove: {kind: Pod, name: r}, fits: a1 a2 b1 bare}
---
name: a term looks into its own namespace, those listed, or those selected
nodes: {n1: {}, n2: {}, n3: {}}
steps:
- put:
  - {kind: Pod, metadata: {name: r}, spec: {nodeName: n1}}
  - {kind: Pod, metadata: {name: s, namespace: red}, spec: {nodeName: n2}}
  - {kind: Pod, metadata: {name: t, namespace: blue}, spec: {nodeName: n3}}
- pod:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
  fits: n1 n2 n3
- pod:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {}
  fits: n2 n3
- pod:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {}
            namespaces: [red]
  fits: n1 n3
- pod:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {}
            namespaceSelector: {}
  fits: none
- pod:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {}
            namespaces: [red]
            namespaceSelector: {matchLabels: {team: ml}}
  fits: n1 n3
- {put: [{kind: Namespace, metadata: {name: blue, labels: {team: ml}}}], fits: n1}
---
name: a template's label keys take their values from its own labels
nodes: {n1: {}, n2: {}}
steps:
- put:
  - {kind: Pod, metadata: {name: r, labels: {run: one}}, spec: {nodeName: n1}}
  - {kind: Pod, metadata: {name: s, labels: {run: two}}, spec: {nodeName: n2}}
- pod:
    labels: {run: one}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {}
            matchLabelKeys: [run]
  fits: n2
- pod:
    labels: {run: two}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {}
            matchLabelKeys: [run]
  fits: n1
- pod:
    labels: {run: one}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {}
            mismatchLabelKeys: [run]
  fits: n1
- pod:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {}
            matchLabelKeys: [run]
  fits: none
---
name: affinity needs one pod that matches every term, and a nominated one will not do
nodes: {a1: {zone: a}, a2: {zone: a}, b1: {zone: b}, bare: {}}
steps:
- pod:
    spec:
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: zone
            labelSelector: {matchLabels: {app: db}}
          - topologyKey: zone
            labelSelector: {matchLabels: {tier: hot}}
  gang: [1, no pod matches its pod affinity]
- put:
  - {kind: Pod, metadata: {name: r, labels: {app: db}}, spec: {nodeName: b1}}
  - {kind: Pod, metadata: {name: s, labels: {tier: hot}}, spec: {nodeName: b1}}
  - {kind: Pod, metadata: {name: t, labels: {app: db, tier: hot}}, status: {nominatedNodeName: a1}}
  fits: none
- put:
  - {kind: Pod, metadata: {name: t, labels: {app: db, tier: hot}}, spec: {nodeName: a1}}
  fits: a1 a2
---
name: the first pod of its kind may go to any node with the label, and the rest follow
nodes: {a1: {zone: a}, a2: {zone: a}, b1: {zone: b}, bare: {}}
steps:
- pod:
    labels: {app: x}
    spec:
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: zone
            labelSelector: {matchLabels: {app: x}}
      containers: [{resources: {requests: {cpu: 8}}}]
  fits: a1 a2 b1
  gang: [3, "room for 2 of 3 pods (of 4 nodes: 2 short of cpu, 2 outside the pod affinity on zone)"]
- put:
  - kind: Pod
    metadata: {name: r, labels: {app: x}, deletionTimestamp: "2025-01-01T00:00:00Z"}
    spec: {nodeName: b1}
  fits: b1
  fits-standing: a1 a2 b1
---
name: a namespace selector that demands no label is unverified
nodes: {n1: {}}
steps:
- pod:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: zone
            labelSelector: {}
            namespaceSelector: {matchExpressions: [{key: team, operator: NotIn, values: [a]}]}
  unverified: a namespace selector that only excludes, which kube-scheduler 1.34 misreads
- pod:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, labelSelector: {}, namespaceSelector: {}}
          - {topologyKey: zone, labelSelector: {}, namespaceSelector: {matchLabels: {team: a}}}
  unverified: null
