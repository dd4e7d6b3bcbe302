name: selectors choose among devices, and only the newest generation of a pool counts
nodes: {n1: {}, n2: {}, n3: {}}
steps:
- put:
  - {kind: DeviceClass, metadata: {name: gpu}, spec: {selectors: [{cel: {expression: device.driver == 'd'}}]}}
  - kind: ResourceSlice
    metadata: {name: s1}
    spec: {driver: d, nodeName: n1, pool: {name: n1, generation: 1}, devices: &big [
      {name: a, capacity: {memory: {value: 80Gi}}}, {name: b, capacity: {memory: {value: 80Gi}}}]}
  - kind: ResourceSlice
    metadata: {name: s2}
    spec: {driver: d, nodeName: n2, pool: {name: n2}, devices: &small [{name: a, capacity: {memory: {value: 40Gi}}}]}
  - {kind: ResourceSlice, metadata: {name: s3}, spec: {driver: other, nodeName: n3, pool: {name: n3}, devices: *big}}
  pod: {spec: {resourceClaims: [{name: c, resourceClaimTemplateName: t}]}}
  gang: [1, ResourceClaimTemplate "t" does not exist]
- put:
  - kind: ResourceClaimTemplate
    metadata: {name: t}
    spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, selectors: [
      {cel: {expression: "device.capacity['d'].memory.isGreaterThan(quantity('40Gi'))"}}]}}]}}}
  pod: {spec: {resourceClaims: [{name: c, resourceClaimTemplateName: t}]}}
  fits: n1
  gang: [3, "room for 2 of 3 pods (of 3 nodes: 2 without the devices for claim c, 1 short of gpu.deviceclass.resource.k8s.io/devices)"]
  unverified: null
  devices: [gpu, 2/2 1/1 0/0 held 0]
- put: [{kind: ResourceSlice, metadata: {name: new}, spec: {driver: d, nodeName: n1, pool: {name: n1, generation: 2}, devices: *small}}]
  fits: none
  devices: [gpu, 1/1 1/1 0/0 held 0]
- {remove: {kind: ResourceSlice, name: new}, fits: n1}
- {put: [{kind: Node, metadata: {name: n1, labels: {a: b}}}], fits: n1, devices: [gpu, 2/2 1/1 0/0 held 0]}
- {remove: {kind: Node, name: n1}, fits: none}
- {put: [{kind: Node, metadata: {name: n1}}], fits: n1}
- {remove: {kind: DeviceClass, name: gpu}, gang: [1, DeviceClass "gpu" does not exist]}
- config: {profiles: [{plugins: {multiPoint: {disabled: [{name: DynamicResources}]}}}]}
  fits: n1 n2 n3
---
name: a pod's devices count once, whichever of the pod and its claim is seen first
nodes: {n1: {}}
steps:
- put:
  - {kind: DeviceClass, metadata: {name: gpu}}
  - kind: ResourceSlice
    metadata: {name: s}
    spec: {driver: d, nodeName: n1, pool: {name: p}, devices: [
      {name: a, attributes: {island: {int: 0}}}, {name: b, attributes: {island: {int: 0}}},
      {name: c, attributes: {d/island: {int: 1}}}, {name: e, attributes: {island: {string: "1"}}}]}
  - &pod
    kind: Pod
    metadata: {name: other}
    spec: {nodeName: n1, resourceClaims: [{name: own, resourceClaimTemplateName: one}]}
  - {kind: ResourceClaimTemplate, metadata: {name: one}, spec: {spec: &one {devices: {requests: [{name: r, exactly: {deviceClassName: gpu}}]}}}}
  - kind: ResourceClaimTemplate
    metadata: {name: pair}
    spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, count: 2}}], constraints: [{matchAttribute: d/island}]}}}
  pod: {spec: {resourceClaims: [{name: c, resourceClaimTemplateName: pair}]}}
  gang: [1, "no node fits (of 1 node: 1 without a free set of devices that would do)"]
  devices: [gpu, 3/4 held 1]
- put:
  - &claim
    kind: ResourceClaim
    metadata:
      name: made
      annotations: {resource.kubernetes.io/pod-claim-name: own}
      ownerReferences: [{kind: Pod, uid: default/other, controller: true}]
    spec: *one
    status: {allocation: {devices: {results: [{driver: d, pool: p, device: c}]}}}
  fits: n1
  devices: [gpu, 3/4 held 1]
- {remove: {kind: ResourceClaimTemplate, name: one}, put: [*pod], devices: [gpu, 3/4 held 1]}
- {remove: {kind: Pod, name: other}, devices: [gpu, 4/4 held 0]}
- remove: {kind: ResourceClaim, name: made}
- {put: [*claim], devices: [gpu, 3/4 held 0]}
- {put: [*pod], devices: [gpu, 3/4 held 1]}
---
name: a claim that pods share counts once, and keeps them together
nodes: {n1: {}, n2: {}}
steps:
- put:
  - {kind: DeviceClass, metadata: {name: gpu}}
  - {kind: ResourceSlice, metadata: {name: s1}, spec: {driver: d, nodeName: n1, pool: {name: n1}, devices: [{name: a}]}}
  - {kind: ResourceSlice, metadata: {name: s2}, spec: {driver: d, nodeName: n2, pool: {name: n2}, devices: [{name: a}]}}
  - {kind: ResourceClaim, metadata: {name: ours}, spec: &one {devices: {requests: [{name: r, exactly: {deviceClassName: gpu}}]}}}
  pod: {spec: {resourceClaims: &ours [{name: c, resourceClaimName: ours}], containers: [{resources: {requests: {cpu: 2}}}]}}
  fits: n1 n2
  gang: [4, fits]
- gang: [5, "room for 4 of 5 pods (of 2 nodes: 1 short of cpu, 1 without a free set of devices that would do)"]
- put:
  - {kind: Pod, metadata: {name: a}, spec: {nodeName: n2, resourceClaims: *ours}}
  - {kind: Pod, metadata: {name: b}, spec: {nodeName: n2, resourceClaims: *ours}}
  fits: n2
  devices: [gpu, 1/1 0/1 held 1]
- put:
  - kind: ResourceClaim
    metadata: {name: ours}
    spec: *one
    status:
      reservedFor: [{resource: pods, uid: default/a}, {resource: pods, uid: default/b}]
      allocation:
        devices: {results: [{driver: d, pool: n2, device: a}]}
        nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n2]}]}]}
  fits: n2
  fits-standing: n2
- {remove: {kind: Pod, name: a}, fits: n2, devices: [gpu, 1/1 0/1 held 1]}
- {remove: {kind: Pod, name: b}, fits: n1 n2, devices: [gpu, 1/1 1/1 held 0]}
- put: [{kind: ResourceClaim, metadata: {name: ours, deletionTimestamp: "2026-01-01T00:00:00Z"}, spec: *one}]
  gang: [1, ResourceClaim "ours" is being deleted]
---
name: devices that several nodes can use are given out once
nodes: {n1: {rack: a}, n2: {rack: a}, n3: {rack: b}}
steps:
- put:
  - {kind: DeviceClass, metadata: {name: link}}
  - {kind: ResourceClaimTemplate, metadata: {name: t}, spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: link}}]}}}}
  pod: {spec: {resourceClaims: [{name: c, resourceClaimTemplateName: t}], containers: [{resources: {requests: {cpu: 8}}}]}}
  fits: none
- put:
  - kind: ResourceSlice
    metadata: {name: rack}
    spec: {driver: d, pool: {name: rack}, devices: [{name: a}],
           nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [a]}]}]}}
  fits: n1 n2
  gang: [2, "room for 1 of 2 pods (of 3 nodes: 1 without the devices for claim c, 1 short of cpu, 1 without a free set of devices that would do)"]
- put: [{kind: ResourceSlice, metadata: {name: all}, spec: {driver: d, pool: {name: wide}, allNodes: true, devices: [{name: a}]}}]
  fits: n1 n2 n3
  gang: [2, fits]
- gang: [3, "room for 2 of 3 pods (of 3 nodes: 2 short of cpu, 1 without a free set of devices that would do)"]
---
name: a pod must not be able to take the device that one before it needs
nodes: {n1: {}, n2: {}}
steps:
- put:
  - {kind: DeviceClass, metadata: {name: gpu}}
  - {kind: DeviceClass, metadata: {name: fast}, spec: {selectors: [{cel: {expression: device.attributes.d.fast}}]}}
  - kind: ResourceSlice
    metadata: {name: s1}
    spec: {driver: d, nodeName: n1, pool: {name: n1}, devices: [
      &fast {name: a, attributes: {fast: {bool: true}}}, &slow {name: b, attributes: {fast: {bool: false}}}]}
  - {kind: ResourceSlice, metadata: {name: s2}, spec: {driver: d, nodeName: n2, pool: {name: n2}, devices: [*slow, *fast]}}
  - {kind: ResourceClaimTemplate, metadata: {name: any}, spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu}}]}}}}
  - {kind: ResourceClaimTemplate, metadata: {name: fast}, spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: fast}}]}}}}
  - {kind: Pod, metadata: {name: a}, status: {nominatedNodeName: n1}, spec: &choosy {resourceClaims: [{name: c, resourceClaimTemplateName: fast}]}}
  - {kind: Pod, metadata: {name: b}, status: {nominatedNodeName: n2}, spec: *choosy}
  pod: {spec: {resourceClaims: [{name: c, resourceClaimTemplateName: any}]}}
  fits: n2
  devices: [gpu, 1/2 1/2 held 0]
---
name: what cannot be evaluated of devices is named
nodes: {n1: {}}
steps:
- put:
  - {kind: DeviceClass, metadata: {name: gpu}}
  - {kind: ResourceSlice, metadata: {name: s}, spec: {driver: d, nodeName: n1, pool: {name: p}, devices: [{name: a}]}}
  - kind: ResourceClaimTemplate
    metadata: {name: t}
    spec: {spec: {devices: {constraints: [{distinctAttribute: d/numa}], requests: [
      {name: r, exactly: {deviceClassName: gpu, selectors: [{cel: {expression: size(device.driver) > 9}}]}}]}}}
  pod: &pod {spec: {resourceClaims: [{name: c, resourceClaimTemplateName: t}]}}
  fits: n1
  unverified: a selector of resource claim "c", which has the function size; a constraint other than matchAttribute
- put:
  - {kind: ResourceClaimTemplate, metadata: {name: t}, spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu}}]}}}}
  - {kind: ResourceSlice, metadata: {name: s}, spec: {driver: d, nodeName: n1, pool: {name: p, resourceSliceCount: 2}, devices: [{name: a}]}}
  pod: *pod
  unverified: a pool that lacks some of its slices
- put: [{kind: ResourceSlice, metadata: {name: s2}, spec: {driver: d, nodeName: n1, pool: {name: p, resourceSliceCount: 2}}}]
  unverified: null
- put: [{kind: ResourceSlice, metadata: {name: s}, spec: {driver: d, nodeName: n1, pool: {name: p}, devices: [{name: a, allowMultipleAllocations: true}]}}]
  gang: [3, fits]
  unverified: devices that several claims can share
- put: [{kind: DeviceClass, metadata: {name: gpu}, spec: {selectors: [{cel: {expression: "1.5 > 1.0"}}]}}]
  unverified: a selector of DeviceClass "gpu", which has a number that is not an int; devices that several claims can share
- put: [{kind: DeviceClass, metadata: {name: gpu}, spec: {selectors: [{cel: {expression: device.attributes.d.fast}}]}}]
  gang: [1, 'a selector of resource claim "c" fails on device d/p/a: no such key: fast']
- devices-unseen: true
  fits: n1
  unverified: resource claims, as the devices in resource.k8s.io/v1 were not read
