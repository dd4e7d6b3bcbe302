# GPUs by model, memory, compute capability, driver and ECC.

name: a gang takes the first model of its list that has room
crash-sweep: also-without-database
steps:
- node: {name: a, count: 2, gpu: 8, labels: {nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB}}
- node: {name: h, count: 2, gpu: 8, labels: {nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3}}
- node: {name: t1, gpu: 8, labels: {nvidia.com/gpu.product: Tesla-T4}}
- job: {name: j, count: 3, pods: 2, gpu: 8, gpu-model: "h100, A100"}
- expect:
    j1: {nodes: [h1, h2]}
    j2: {nodes: [a1, a2]}
    j3:
      is: Waiting/Nodes
      message: [on NVIDIA-H100-80GB-HBM3, 3 with another GPU model, nor can it have NVIDIA-A100]
- succeed: j2
- expect: {j3: {nodes: [a1, a2]}}
---
name: a model whose pool is at its limit is passed over
steps:
- node: {name: a1, gpu: 8, labels: {nvidia.com/gpu.product: A100}}
- node: {name: h, count: 2, gpu: 8, labels: {nvidia.com/gpu.product: H100}}
- queue:
    name: default
    pools: [{name: h100, nodeSelector: {nvidia.com/gpu.product: H100}, limit: {nvidia.com/gpu: 8}}]
- job: {name: j, count: 3, gpu: 8, gpu-model: "H100,A100"}
- expect: {j1: {nodes: [h1]}, j2: {nodes: [a1]}, j3: Waiting/Limit}
---
name: a gang never gets a mix of models
steps:
- node: {name: a1, gpu: 8, labels: {nvidia.com/gpu.product: A100, nvidia.com/gpu.memory: 81920}}
- node: {name: h1, gpu: 8, labels: {nvidia.com/gpu.product: H100, nvidia.com/gpu.memory: 81559}}
- job: [{name: listed, pods: 2, gpu: 8, gpu-model: "H100,A100"}, {name: big, pods: 2, gpu: 8, gpu-memory: 80GB}]
- expect: {listed: Blocked/Nodes, big: Blocked/Nodes}
- job: {name: any, pods: 2, gpu: 8}
- expect: {any: Running}
---
name: a model is matched by whole words, and a slice of one only on request
steps:
- node: {name: a1, gpu: 8, labels: {nvidia.com/gpu.product: NVIDIA-A100-SXM4-40GB}}
- node: {name: m1, gpu: 56, labels: {nvidia.com/gpu.product: NVIDIA-A100-SXM4-40GB-MIG-1g.5gb}}
- job:
  - {name: ten, gpu: 1, gpu-model: A10}
  - {name: slice, gpu: 1, gpu-model: MIG-1g.5gb}
  - {name: whole, count: 2, gpu: 8, gpu-model: A100}
- expect:
    ten: {is: Blocked/Nodes, message: "no node has such GPUs: A10; there are NVIDIA-A100-SXM4-40GB"}
    slice: {nodes: [m1]}
    whole1: {nodes: [a1]}
    whole2: Waiting/Nodes
---
name: minimums are compared as numbers, and the smallest GPUs that do are taken first
steps:
- node:
  - name: big
    gpu: 4
    labels: {nvidia.com/gpu.product: B200, nvidia.com/gpu.memory: 183359, nvidia.com/gpu.compute.major: 10,
             nvidia.com/gpu.compute.minor: 0, nvidia.com/cuda.driver-version.full: 570.86.15,
             muster.dev/gpu-ecc: true}
  - name: small
    gpu: 8
    labels: {nvidia.com/gpu.product: L4, nvidia.com/gpu.memory: 23034, nvidia.com/gpu.compute.major: 8,
             nvidia.com/gpu.compute.minor: 9, nvidia.com/cuda.driver.major: 535,
             nvidia.com/cuda.driver.minor: 104, nvidia.com/cuda.driver.rev: "05"}
- job:
  - {name: fits, gpu: 1, gpu-memory: 9Gi, gpu-capability: "8.9", gpu-driver: 535.54.03}
  - {name: memory, gpu: 1, gpu-memory: 100Gi}
  - {name: capability, gpu: 1, gpu-capability: "9.0"}
  - {name: driver, gpu: 1, gpu-driver: 535.104.12}
  - {name: ecc, gpu: 1, gpu-ecc: true}
  - {name: late, gpu: 1, gpu-ecc: true}
  - {name: never, gpu: 1, gpu-model: L4, gpu-memory: 24Gi}
- expect:
    fits: {nodes: [small]}
    memory: {nodes: [big]}
    capability: {nodes: [big]}
    driver: {nodes: [big]}
    ecc: {nodes: [big]}
    late: {is: Waiting/Nodes, message: 1 without ECC}
    never:
      is: Blocked/Nodes
      message: "L4 with at least 24Gi; there are L4 (22.5Gi, compute capability 8.9, driver 535.104.5)"
---
name: an administrator maps other labels
steps:
- node: {name: n1, gpu: 8, labels: {example.com/chip: MI300X, example.com/vram: 192G}}
- job: {name: a, gpu: 8, gpu-model: MI300X, gpu-memory: 160Gi}
- expect: {a: {is: Blocked/Nodes, message: none has a label that states its GPU model}}
- config: {name: default, spec: {gpuLabels: {model: [example.com/chip], memory: [example.com/vram]}}}
- expect: {a: Running}
---
name: a lost member is replaced only on its gang's model
steps:
- node: {name: a1, gpu: 8, labels: {nvidia.com/gpu.product: A100}}
- node: {name: h, count: 2, gpu: 8, labels: {nvidia.com/gpu.product: H100}}
- job: {name: j, pods: 2, gpu: 8, retries: 1, gpu-model: "H100,A100"}
- expect: {j: {nodes: [h1, h2]}}
- {node: {name: h2, cordoned: true}, disrupt: j-1, wait: 15s}
- expect: {j: {is: Running/Repairing, nodes: [h1]}}
- node: {name: h3, gpu: 8, labels: {nvidia.com/gpu.product: H100}}
- expect: {j: {nodes: [h1, h3]}}
---
name: the scheduler cannot move a released pod to another model
steps:
- node: {name: a1, gpu: 8, labels: {nvidia.com/gpu.product: A100}}
- node: {name: h1, gpu: 8, labels: {nvidia.com/gpu.product: H100}}
- {pause: scheduler, job: {name: j, gpu: 8, gpu-model: "H100,A100"}}
- expect: {j: {released: 1, nominated: [h1]}}
- {pause: Pod, pod: {name: intruder, gpu: 8, node: h1}, unpause: scheduler}
- expect: {j: {bound: 0}}
---
name: a head reserves, and evicts for, only the model that it asks for
steps:
- priority-class: {name: high, value: 100}
- node: {name: a1, gpu: 8, labels: {nvidia.com/gpu.product: A100}}
- node: {name: h1, gpu: 8, labels: {nvidia.com/gpu.product: H100}}
- job: [{name: on-h, gpu: 8, gpu-model: H100}, {name: head, gpu: 8, gpu-model: H100}]
- expect: {head: Waiting}
- job: {name: other, ns: other, gpu: 8}
- expect: {head: {reserved: [h1]}, other: {nodes: [a1]}}
- job: {name: urgent, gpu: 8, gpu-model: H100, priority: high}
- expect: {urgent: {nodes: [h1]}, other: {evictions: 0}}
---
name: MIG profiles, RDMA devices and exclusive cores are counted like any resource
steps:
- node:
    name: n1
    raw: {status: {allocatable: {nvidia.com/mig-1g.10gb: "7", rdma/hca: "4", example.com/cores: "16"}}}
- queue: {name: default, raw: {spec: {limit: {rdma/hca: 3}}}}
- job:
  - {name: a, pods: 2, limits: {nvidia.com/mig-1g.10gb: 3, rdma/hca: 1, example.com/cores: 6}}
  - {name: mig, limits: {nvidia.com/mig-1g.10gb: 2}}
  - {name: cores, ns: other, limits: {example.com/cores: 5}}
  - {name: rdma, limits: {rdma/hca: 4}}
- expect:
    a: Running
    mig: {is: Waiting/Nodes, message: nvidia.com/mig-1g.10gb}
    cores: {is: Waiting/Nodes, message: example.com/cores}
    rdma: Blocked/Limit
