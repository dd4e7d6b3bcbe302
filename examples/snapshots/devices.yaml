# Two nodes whose GPUs are in ResourceSlices, for examples/devices/islands.yaml. Each has two
# islands of two GPUs. On dra-1 a notebook has one GPU of each island.
apiVersion: v1
kind: List
items:
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata: {name: gpu.example.com}
  spec:
    selectors: [{cel: {expression: device.driver == "gpu.example.com"}}]
- apiVersion: v1
  kind: Node
  metadata: {name: dra-0, labels: {kubernetes.io/hostname: dra-0}}
  status: &node
    allocatable: {cpu: "64", memory: 512Gi, pods: "110"}
- apiVersion: v1
  kind: Node
  metadata: {name: dra-1, labels: {kubernetes.io/hostname: dra-1}}
  status: *node
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: dra-0-gpus}
  spec:
    driver: gpu.example.com
    nodeName: dra-0
    pool: {name: dra-0, generation: 1, resourceSliceCount: 1}
    devices: &gpus
    - {name: gpu-0, attributes: {island: {int: 0}}, capacity: {memory: {value: 80Gi}}}
    - {name: gpu-1, attributes: {island: {int: 0}}, capacity: {memory: {value: 80Gi}}}
    - {name: gpu-2, attributes: {island: {int: 1}}, capacity: {memory: {value: 80Gi}}}
    - {name: gpu-3, attributes: {island: {int: 1}}, capacity: {memory: {value: 80Gi}}}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: dra-1-gpus}
  spec:
    driver: gpu.example.com
    nodeName: dra-1
    pool: {name: dra-1, generation: 1, resourceSliceCount: 1}
    devices: *gpus
- apiVersion: v1
  kind: Pod
  metadata: {name: notebook, namespace: speech, uid: notebook}
  spec:
    nodeName: dra-1
    resourceClaims: [{name: gpus, resourceClaimName: notebook}]
    containers: [{name: main, image: busybox}]
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: notebook, namespace: speech}
  spec:
    devices:
      requests: [{name: gpus, exactly: {deviceClassName: gpu.example.com, count: 2}}]
  status:
    reservedFor: [{resource: pods, name: notebook, uid: notebook}]
    allocation:
      devices:
        results:
        - {request: gpus, driver: gpu.example.com, pool: dra-1, device: gpu-0}
        - {request: gpus, driver: gpu.example.com, pool: dra-1, device: gpu-2}
