name: a pod goes where its volume is, once its claim is usable
nodes: {n1: {}, n2: {}}
steps:
- pod: {spec: {volumes: [{persistentVolumeClaim: {claimName: data}}]}}
  gang: [1, claim "data" does not exist]
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {}
  gang: [1, claim "data" is not bound yet]
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {storageClassName: fast}
  gang: [1, claim "data" names a StorageClass that does not exist]
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {volumeName: data, accessModes: [ReadWriteMany]}
  - kind: PersistentVolume
    metadata: {name: data}
    spec:
      accessModes: [ReadWriteMany]
      nodeAffinity:
        required:
          nodeSelectorTerms:
          - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n2]}]
  fits: n2
  has-pod-rules: false
- remove: {kind: PersistentVolume, name: data}
  gang: [1, claim "data" has lost its volume]
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data, deletionTimestamp: "2025-01-01T00:00:00Z"}
    spec: {}
  gang: [1, claim "data" is being deleted]
---
name: zone labels bind only the nodes that have some
nodes:
  a: {topology.kubernetes.io/zone: a}
  b: {topology.kubernetes.io/zone: b}
  c: {topology.kubernetes.io/zone: c}
  bare: {}
  region: {topology.kubernetes.io/region: r}
steps:
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {volumeName: data, accessModes: [ReadWriteMany]}
  - kind: PersistentVolume
    metadata: {name: data, labels: {failure-domain.beta.kubernetes.io/zone: a__c}}
    spec:
      accessModes: [ReadWriteMany]
  pod: {spec: {volumes: [{persistentVolumeClaim: {claimName: data}}]}}
  fits: a bare c
---
name: a ReadWriteOnce volume is on one node at a time
nodes: {n1: {}, n2: {}}
steps:
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {volumeName: data, accessModes: [ReadWriteOnce]}
  - kind: PersistentVolume
    metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
  pod:
    spec:
      containers: [{resources: {requests: {cpu: 4}}}]
      volumes: [{persistentVolumeClaim: {claimName: data}}]
  gang: [2, fits]
- gang: [3, "room for 2 of 3 pods (of 2 nodes: 1 short of cpu, 1 unable to share claim data)"]
- put:
  - {kind: Pod, metadata: {name: r}, spec: {nodeName: n2, volumes: [{persistentVolumeClaim: {claimName: data}}]}}
  fits: n2
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {volumeName: data, accessModes: [ReadWriteOnce]}
  - kind: PersistentVolume
    metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce, ReadWriteMany]
  fits: n1 n2
---
name: a ReadWriteOncePod volume is for one pod
nodes: {n1: {}, n2: {}}
steps:
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {volumeName: data, accessModes: [ReadWriteOncePod]}
  - kind: PersistentVolume
    metadata: {name: data}
    spec:
      accessModes: [ReadWriteOncePod]
  pod: {spec: {volumes: [{persistentVolumeClaim: {claimName: data}}]}}
  fits: n1 n2
  gang: [2, "room for 1 of 2 pods (of 2 nodes: 2 unable to share claim data)"]
- put:
  - {kind: Pod, metadata: {name: r}, spec: {nodeName: n2, volumes: [{persistentVolumeClaim: {claimName: data}}]}}
  fits: none
- {remove: {kind: Pod, name: r}, fits: n1 n2}
---
name: a volume is made only in the allowed topologies, or on the node that is selected
nodes: {a1: {zone: a}, a2: {zone: a}, b1: {zone: b}, bare: {}}
steps:
- put:
  - kind: StorageClass
    metadata: {name: fast}
    provisioner: disk.example.com
    volumeBindingMode: WaitForFirstConsumer
    allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
  - kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {storageClassName: fast}
  pod: {spec: {volumes: [{persistentVolumeClaim: {claimName: data}}]}}
  fits: a1 a2
  unverified: null
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {volume.kubernetes.io/selected-node: a2}}
    spec: {storageClassName: fast}
  fits: a2
- put: [{kind: CSIDriver, metadata: {name: disk.example.com}, spec: {storageCapacity: true}}]
  unverified: CSI storage capacity for "data"
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {volumeName: data, accessModes: [ReadWriteMany]}
  - kind: PersistentVolume
    metadata: {name: data}
    spec:
      accessModes: [ReadWriteMany]
  unverified: null
---
name: a waiting claim needs a spare volume that suits it
nodes: {n1: {}, n2: {}}
steps:
- put:
  - kind: StorageClass
    metadata: {name: local}
    provisioner: kubernetes.io/no-provisioner
    volumeBindingMode: WaitForFirstConsumer
  - kind: PersistentVolume
    metadata: {name: small}
    spec:
      storageClassName: local
      capacity: {storage: 1Gi}
      accessModes: [ReadWriteOnce]
      nodeAffinity:
        required:
          nodeSelectorTerms:
          - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1]}]
  - kind: PersistentVolume
    metadata: {name: big}
    spec:
      storageClassName: local
      capacity: {storage: 9Gi}
      accessModes: [ReadWriteOnce]
      nodeAffinity:
        required:
          nodeSelectorTerms:
          - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n2]}]
  - kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {storageClassName: local, resources: {requests: {storage: 1Gi}}}
  pod: {spec: {volumes: [{persistentVolumeClaim: {claimName: data}}]}}
  fits: n1 n2
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {storageClassName: local, resources: {requests: {storage: 2Gi}}}
  fits: n2
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {storageClassName: local, volumeMode: Block}
  gang: [1, "no node fits (of 2 nodes: 2 without a volume for claim data)"]
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {storageClassName: local, accessModes: [ReadWriteMany]}
  fits: none
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {storageClassName: local, selector: {matchLabels: {a: b}}}
  fits: none
- put:
  - kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {storageClassName: local}
  - kind: PersistentVolume
    metadata: {name: small}
    spec:
      storageClassName: local
      capacity: {storage: 1Gi}
      accessModes: [ReadWriteOnce]
      nodeAffinity:
        required:
          nodeSelectorTerms:
          - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1]}]
      claimRef: {namespace: default, name: data}
  fits: n1
---
name: each member's ephemeral volume takes a spare of its own
nodes: {n1: {}, n2: {}}
steps:
- put:
  - kind: StorageClass
    metadata: {name: local}
    provisioner: kubernetes.io/no-provisioner
    volumeBindingMode: WaitForFirstConsumer
  - kind: PersistentVolume
    metadata: {name: one}
    spec:
      storageClassName: local
      capacity: {storage: 1Gi}
      accessModes: [ReadWriteOnce]
      nodeAffinity:
        required:
          nodeSelectorTerms:
          - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1]}]
  - kind: PersistentVolume
    metadata: {name: two}
    spec:
      storageClassName: local
      capacity: {storage: 1Gi}
      accessModes: [ReadWriteOnce]
      nodeAffinity:
        required:
          nodeSelectorTerms:
          - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [n1]}]
- pod:
    spec:
      volumes:
      - name: scratch
        ephemeral: {volumeClaimTemplate: {spec: {storageClassName: local}}}
  gang: [2, fits]
- gang: [3, "room for 2 of 3 pods (of 2 nodes: 2 without a volume for claim scratch)"]
- pod:
    spec:
      volumes:
      - name: scratch
        ephemeral: {volumeClaimTemplate: {spec: {}}}
  fits: n1 n2
  unverified: where ephemeral volume "scratch" will be
- put:
  - kind: StorageClass
    metadata: {name: local, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
    provisioner: kubernetes.io/no-provisioner
    volumeBindingMode: WaitForFirstConsumer
  fits: n1
  unverified: null
---
name: attach limits count distinct volumes
nodes: {n1: {}, n2: {}}
steps:
- put:
  - {kind: CSINode, metadata: {name: n1}, spec: {drivers: [{name: d, allocatable: {count: 1}}]}}
  - {kind: CSINode, metadata: {name: n2}, spec: {drivers: [{name: d, allocatable: {count: 2}}]}}
  - {kind: StorageClass, metadata: {name: fast}, provisioner: d, volumeBindingMode: WaitForFirstConsumer}
  - kind: PersistentVolumeClaim
    metadata: {name: one, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {volumeName: one, accessModes: [ReadWriteMany]}
  - kind: PersistentVolume
    metadata: {name: one}
    spec:
      accessModes: [ReadWriteMany]
      csi: {driver: d, volumeHandle: one}
  - kind: PersistentVolumeClaim
    metadata: {name: alias, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {volumeName: alias, accessModes: [ReadWriteMany]}
  - kind: PersistentVolume
    metadata: {name: alias}
    spec:
      accessModes: [ReadWriteMany]
      csi: {driver: d, volumeHandle: one}
  - kind: PersistentVolumeClaim
    metadata: {name: two, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {volumeName: two, accessModes: [ReadWriteMany]}
  - kind: PersistentVolume
    metadata: {name: two}
    spec:
      accessModes: [ReadWriteMany]
      csi: {driver: d, volumeHandle: two}
  - kind: PersistentVolumeClaim
    metadata: {name: foreign, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {volumeName: foreign, accessModes: [ReadWriteMany]}
  - kind: PersistentVolume
    metadata: {name: foreign}
    spec:
      accessModes: [ReadWriteMany]
      csi: {driver: e, volumeHandle: two}
  - {kind: Pod, metadata: {name: r}, spec: {nodeName: n1, volumes: [{persistentVolumeClaim: {claimName: one}}]}}
- pod: {spec: {volumes: [{persistentVolumeClaim: {claimName: alias}}]}}
  fits: n1 n2
- pod: {spec: {volumes: [{persistentVolumeClaim: {claimName: foreign}}]}}
  fits: n1 n2
  has-pod-rules: false
- pod: {spec: {volumes: [{persistentVolumeClaim: {claimName: two}}]}}
  fits: n2
  has-pod-rules: true
- pod:
    spec:
      volumes:
      - name: scratch
        ephemeral: {volumeClaimTemplate: {spec: {storageClassName: fast}}}
  gang: [3, "room for 2 of 3 pods (of 2 nodes: 2 at the volume limit of d)"]
---
name: a volume that only a nominated pod would attach is still one more
nodes: {n1: {}, n2: {}}
steps:
- put:
  - {kind: CSINode, metadata: {name: n1}, spec: {drivers: [{name: d, allocatable: {count: 1}}]}}
  - kind: PersistentVolumeClaim
    metadata: {name: one, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {volumeName: one, accessModes: [ReadWriteMany]}
  - kind: PersistentVolume
    metadata: {name: one}
    spec: {accessModes: [ReadWriteMany], csi: {driver: d, volumeHandle: one}}
  - kind: PersistentVolumeClaim
    metadata: {name: two, annotations: {pv.kubernetes.io/bind-completed: "yes"}}
    spec: {volumeName: two, accessModes: [ReadWriteMany]}
  - kind: PersistentVolume
    metadata: {name: two}
    spec: {accessModes: [ReadWriteMany], csi: {driver: d, volumeHandle: two}}
  - kind: Pod
    metadata: {name: r}
    spec: {nodeName: n1, volumes: [{name: v, persistentVolumeClaim: {claimName: one}}]}
  - kind: Pod
    metadata: {name: s}
    spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: two}}]}
    status: {nominatedNodeName: n1}
- pod: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: two}}]}}
  fits: n2
