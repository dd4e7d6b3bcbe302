# What a pod asks for.

name: a RuntimeClass's overhead is added once
steps:
- node: {name: n1, cpu: 8}
- runtime-class: {name: kata, overhead: {cpu: 250m}}
- job: {name: a, pods: 4, cpu: 2, runtime-class: kata}
- expect: {a: Blocked/Nodes}
- node: {name: n1, cpu: 9}
- expect: {a: {is: Running, bound: 4, evictions: 0}}
---
name: a RuntimeClass adds its selector and tolerations
steps:
- node: [{name: n1}, {name: n2, labels: {vm: kata}, taints: [{key: vm, effect: NoSchedule}]}]
- runtime-class: {name: kata, selector: {vm: kata}, tolerations: [{key: vm, operator: Exists}]}
- job: {name: a, cpu: 1, runtime-class: kata}
- expect: {a: {is: Running, nodes: [n2]}}
---
name: a limit becomes the request before a LimitRange fills the gaps
steps:
- node: {name: n1}
  limit-range: {name: defaults, request: {cpu: 1}}
  quota: {name: team, cpu: 4}
- job: {name: a, pods: 2, limits: {cpu: 3}}
- expect: {a: {is: Blocked/Quota, message: team}}
- job: {name: a, limits: {cpu: 2500m}}
- expect: {a: Blocked/Quota}
- muster: [stop, start]
- expect: {a: Blocked/Quota}
- job: {name: a, limits: {cpu: 2}}
- expect: {a: Running}
---
name: waiting Jobs follow a LimitRange as it changes
steps:
- node: {name: n1, cpu: 4}
  limit-range: {name: defaults, request: {cpu: 5}}
- job: [{name: a, pods: 2}, {name: b, pods: 3}]
- expect: {a: Blocked/Nodes, b: Blocked/Nodes}
- limit-range: {name: defaults, request: {cpu: 2}}
- expect: {a: Running, b: Blocked/Nodes}
- delete: {limit-range: defaults}
- expect: {a: Running, b: Running}
---
name: real pods that cannot fit are taken back at once, and their size is remembered
steps:
- node: {name: "n", count: 2, cpu: 4}
- inject: {sidecar: {cpu: 100m}}
- job: {name: a, pods: 2, cpu: 4}
- expect: {a: {pods: 0, evictions: 1}}
- wait: 10m
- expect: {a: {is: Blocked/Nodes, evictions: 1, created: 2}}
- node: {name: "n", count: 2, cpu: 5}
- expect: {a: Running}
---
name: real pods that are bigger move to where they fit
steps:
- node: [{name: n1, cpu: 4}, {name: n2, cpu: 5}]
- inject: {sidecar: {cpu: 100m}}
- job: {name: a, cpu: 4}
- expect: {a: {is: Running, slots: [n2], evictions: 0}}
---
name: real pods that are too big for the quota do not loop
steps:
- node: {name: n1}
  quota: {name: team, cpu: 8}
- inject: {sidecar: {cpu: 100m}}
- job: {name: a, pods: 2, cpu: 4}
- wait: 10m
- expect: {a: {is: Blocked/Quota, evictions: 1, pods: 0}}
---
name: pod-level resources count
steps:
- node: {name: n1, gpu: 1}
  quota: {name: team, cpu: 4}
- job: {name: a, gpu: 1, spec: {resources: {requests: {cpu: "6"}}}}
- expect: {a: Blocked/Quota}
- quota: {name: team, cpu: 6}
- job: {name: b, ns: other, gpu: 1}
- expect: {a: Running, b: Waiting/Nodes}
---
name: a sidecar runs beside the init containers that follow it
steps:
- node: {name: n1, cpu: 4}
- job:
    name: a
    cpu: 1
    spec:
      initContainers:
      - {name: proxy, restartPolicy: Always, resources: {requests: {cpu: "1"}}}
      - {name: fetch, resources: {requests: {cpu: "4"}}}
- expect: {a: Blocked/Nodes}
- node: {name: n1, cpu: 5}
- expect: {a: Running}
---
name: a fraction of a byte is rounded up, and given back in full
steps:
- node: {name: n1, memory: "1181116006"}
- job: [{name: a, memory: 1.1Gi}, {name: b, memory: 1181116006400m}]
- expect: {a: Blocked/Nodes, b: Blocked/Nodes}
- node: {name: n1, memory: "1181116007"}
- expect: {a: Running, b: Waiting/Nodes}
- job: {name: a, suspend: true}
- expect: {b: Running}
---
name: spellings of a quantity are compared by value
steps:
- node: {name: n1, cpu: 1, memory: 2k}
- job:
  - {name: a, cpu: "0.5", memory: "1e3"}
  - {name: huge, memory: 1E}
  - {name: b, cpu: 500m, memory: 1k}
  - {name: c, cpu: 1m}
- expect: {a: Running, huge: Blocked/Nodes, b: Running, c: Waiting/Nodes}
---
name: asking for no GPUs needs none
steps:
- node: {name: n1}
  quota: {name: team, gpu: 0}
- job: {name: a, gpu: 0}
- expect: {a: Running}
---
name: a Job without members holds nothing and blocks nobody
steps:
- node: {name: n1, gpu: 2}
- job: [{name: a, parallelism: 0, gpu: 1}, {name: b, gpu: 1}]
- expect: {a: {is: Held/NoMembers, writes: ""}, b: Running}
- job: {name: a, parallelism: 1}
- expect: {a: Running}
---
name: a pod without requests still takes a place on its node
steps:
- node: {name: n1, pods: 3}
- job: [{name: a, pods: 2}, {name: b, pods: 2}]
- expect: {a: Running, b: Waiting/Nodes}
---
name: a gang that waits with its pods is sized by them after a restart
steps:
- node: {name: n1, cpu: 9}
- {inject: {sidecar: {cpu: 1}, gate: example.com/data}, job: {name: a, cpu: 4}}
- {inject: {}, job: {name: running, cpu: 5}}
- muster: [stop, start]
- lift-gates: a
- expect: {a: {is: Waiting/Nodes, pods: 1, evictions: 0}}
---
name: a Job that is found with pods is sized by them
steps:
- node: {name: n1, cpu: 4}
- muster: stop
- {inject: {sidecar: {cpu: 1}}, job: {name: a, cpu: 4}}
- job: {name: a, suspend: false, bypass-webhook: true}
- muster: start
- expect: {a: {is: Blocked/Nodes, suspended: true, evictions: 0}}
  counters: {admissions: 0}
