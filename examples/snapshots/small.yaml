# A small cluster for trying `muster fit` and `muster capacity` without one:
#   muster fit -f examples/vision-train.yaml --snapshot examples/snapshots/small.yaml
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: h100-0
    labels: {kubernetes.io/hostname: h100-0, model: H100, rack: a}
  status: &gpu-node
    allocatable: {cpu: "64", memory: 512Gi, pods: "110", nvidia.com/gpu: "8"}
    conditions: [{type: Ready, status: "True"}]
- apiVersion: v1
  kind: Node
  metadata:
    name: h100-1
    labels: {kubernetes.io/hostname: h100-1, model: H100, rack: a}
  status: *gpu-node
- apiVersion: v1
  kind: Node
  metadata:
    name: h100-2
    labels: {kubernetes.io/hostname: h100-2, model: H100, rack: b}
  status: *gpu-node
- apiVersion: v1
  kind: Pod
  metadata: {name: embed, namespace: serving}
  spec:
    nodeName: h100-2
    containers:
    - name: main
      resources:
        requests: {cpu: "8", memory: 32Gi, nvidia.com/gpu: "3"}
        limits: {nvidia.com/gpu: "3"}
  status: {phase: Running}
