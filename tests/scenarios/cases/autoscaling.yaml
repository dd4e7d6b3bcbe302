# Node groups that can grow. The model has no autoscaler: the steps answer, and add the nodes.

name: a gang asks for its nodes whole, and is resumed when all have come
crash-sweep: also-without-database
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- job: {name: a, pods: 2, gpu: 8}
- expect: {a: {is: Starting/Provisioning, asks-for: 2, suspended: true, writes: "", message: 2 new nodes of g}}
  totals: {gpus-in-use: 0}
- {autoscaler: {a: Provisioned}, node: {name: n1, gpu: 8, labels: {pool: g}}}
- job: {name: small, ns: other, gpu: 1, selector: {pool: g}}
- expect: {a: {pods: 0, message: [1 new node of g, granted]}, small: Starting/Provisioning}
- node: {name: n2, gpu: 8, labels: {pool: g}}
- expect: {a: {is: Running, nodes: [n1, n2], asks-for: 2}, small: {asks-for: 1}}
- succeed: a
- {expect: {small: Running}, totals: {requests: 0}}
---
name: work that is over quota or beyond the maximum asks for nothing
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- {queue: {name: default, limit: 16}, quota: {name: q, ns: other, gpu: 8}}
- job:
  - {name: first, pods: 2, gpu: 8}
  - {name: second, gpu: 8}
  - {name: greedy, ns: other, pods: 2, gpu: 8}
  - {name: vast, ns: third, pods: 5, gpu: 8}
  - {name: large, ns: third, pods: 3, gpu: 8}
- expect:
    first: Starting/Provisioning
    second: Waiting/Limit
    greedy: Blocked/Quota
    vast: {is: Blocked/Nodes, message: [room for 4 of 5, counts 4 nodes that an autoscaler may add]}
    large: Waiting/Nodes
  totals: {requests: 1}
---
name: a pool's limit counts the nodes that are yet to come
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- queue: {name: default, pools: [{name: cloud, nodeSelector: {pool: g}, limit: {nvidia.com/gpu: 50%}}]}
- job: {name: j, count: 3, gpu: 8}
- expect: {j1: Starting, j2: Starting, j3: Waiting/Limit}
---
name: free room is used before any node is asked for, and room that frees withdraws the request
crash-sweep: also-without-database
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 8}, {name: b, gpu: 8}]
- expect: {a: {is: Running, asks-for: 0}, b: {asks-for: 1}}
- succeed: a
- {expect: {b: {is: Running, nodes: [n1]}}, totals: {requests: 0}}
---
name: a request goes when its gang is held or deleted
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- job: [{name: a, gpu: 8}, {name: b, gpu: 8}]
- totals: {requests: 2}
- {job: {name: a, hold: true}, delete: {job: b}}
- {expect: {a: {is: Held/Hold, writes: ""}}, totals: {requests: 0}}
- job: {name: a, hold: false}
- expect: {a: {asks-for: 1}}
---
name: after a failure the group rests, and the gang asks again from its old place
crash-sweep: with-database
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- job: {name: a, pods: 2, gpu: 8}
- {autoscaler: {a: Failed}, wait: 10s}
- expect: {a: {evictions: 1, setback: "2 new nodes of g did not come: its ProvisioningRequest failed: so it is"}}
- wait: 3m
- {expect: {a: {is: Starting/Provisioning, asks-for: 2, evictions: 1}}, totals: {requests: 1}}
---
name: while a group rests, its gangs wait and say why
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- job: {name: a, gpu: 8}
- {autoscaler: {a: BookingExpired}, wait: 1m}
- expect: {a: {is: Waiting/Nodes, setback: expired, message: an autoscaler that has just failed, asks-for: 0}}
---
name: a request that is deleted, refused or never answered is a failure too
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- job: {name: a, gpu: 8}
- autoscaler: {a: Deleted}
- expect: {a: {setback: was deleted}}
- wait: 23m
- expect: {a: {setback: did not come in time, evictions: 2}}
- {fault: {write: ask, does: refuse}, wait: 2m}
- expect: {a: {setback: "was refused: denied by policy", evictions: 3}}
---
name: a request whose reply is lost is not made twice
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- {fault: {write: ask, does: lose-reply, times: 2}, lag: {ProvisioningRequest: 1s}, job: {name: a, gpu: 8}, wait: 5s}
- {expect: {a: {is: Starting/Provisioning, evictions: 0}}, totals: {requests: 1}}
---
name: when one group fails the next is tried
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
      - {name: h, nodeSelector: {pool: h}, maxNodes: 1, allocatable: {cpu: 8, nvidia.com/gpu: 8}}
- job: {name: a, gpu: 8}
- expect: {a: {slots: [g+1]}}
- {autoscaler: {a: Failed}, wait: 10s}
- expect: {a: {slots: [h+1], asks-for: 1}}
---
name: a new node that is not ready counts toward the maximum, and is waited for
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- job: {name: a, pods: 4, gpu: 8}
- {autoscaler: {a: Provisioned}, node: {name: "n", count: 4, gpu: 0, ready: "False", labels: {pool: g}}}
- job: {name: b, ns: other, gpu: 8}
- expect: {a: Starting/Provisioning, b: {asks-for: 0, slots: []}}
- node: {name: "n", count: 4, gpu: 8, ready: "True"}
- expect: {a: Running, b: Waiting/Nodes}
---
name: a gang that waits for new nodes leaves reserved room alone
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- node: {name: old, count: 2, gpu: 8, labels: {pool: old}}
- job:
  - {name: run, count: 2, gpu: 8}
  - {name: head, pods: 2, gpu: 8, selector: {pool: old}}
  - {name: later, gpu: 8}
- expect: {head: {reserved: [old1, old2]}, later: Starting/Provisioning}
- succeed: run1
- expect: {later: {slots: [g+1]}}
- succeed: run2
- expect: {head: Running}
---
name: the cluster grows before anyone is evicted
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- {priority-class: {name: high, value: 100}, node: {name: n1, gpu: 8}, job: {name: low, gpu: 8}}
- expect: {low: Running}
- job: {name: urgent, gpu: 8, priority: high}
- expect: {urgent: Starting/Provisioning, low: {evictions: 0}}
- {autoscaler: {urgent: Failed}, wait: 10s}
- expect: {urgent: {nodes: [n1]}, low: {evictions: 1}}
---
name: without its group a gang goes back in line
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- job: {name: a, gpu: 8}
- totals: {requests: 1}
- delete: {config: default}
- {expect: {a: {is: Blocked/Nodes, evictions: 0}}, totals: {requests: 0}}
---
name: a group may have its gangs released on quota alone
crash-sweep: also-without-database
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8},
         method: Release}
- queue: {name: default, limit: 16}
- job: [{name: a, pods: 2, gpu: 8}, {name: b, gpu: 8}]
- wait: 5m
- expect: {a: {is: Starting/Provisioning, released: 2, nominated: [], asks-for: 0}, b: {is: Waiting/Limit, pods: 0}}
- {node: {name: elsewhere, gpu: 8}, wait: 5s}
- expect: {a: {bound: 0}}
- {node: {name: "n", count: 2, gpu: 8, labels: {pool: g}}, wait: 5s}
- expect: {a: {is: Running, nodes: [n1, n2], evictions: 0}}
---
name: a released gang whose nodes come only in part is taken back at the deadline
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8},
         method: Release, timeout: 10m}
- job: {name: a, pods: 2, gpu: 8}
- {wait: 1m, node: {name: n1, gpu: 8, labels: {pool: g}}}
- wait: 8m
- expect: {a: {bound: 1, evictions: 0}}
- wait: 90s
- expect: {a: {pods: 0, failed: 0, setback: 1 new node of g did not come in time}}
---
name: the wait for nodes does not count toward the maximum run time
steps:
- config:
    name: default
    spec:
      policy: {maxRuntime: 10m}
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- {job: {name: a, gpu: 8}, wait: 15m}
- expect: {a: {is: Starting/Provisioning, evictions: 0}}
- {autoscaler: {a: Provisioned}, node: {name: n1, gpu: 8, labels: {pool: g}}, wait: 9m}
- expect: {a: Running}
- wait: 2m
- expect: {a: Held}
---
name: a group that states no GPU model brings nodes of whichever it has
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8},
         labels: {nvidia.com/gpu.memory: "81920"}}
- job: {name: a, pods: 2, gpu: 8, gpu-memory: 80GB}
- expect: {a: {asks-for: 2}}
- {autoscaler: {a: Provisioned}, node: {name: n1, gpu: 8, labels: {pool: g, nvidia.com/gpu.memory: 81920, nvidia.com/gpu.product: A100}}}
- node: {name: n2, gpu: 8, labels: {pool: g, nvidia.com/gpu.memory: 81920, nvidia.com/gpu.product: A100}}
- expect: {a: {is: Running, nodes: [n1, n2], evictions: 0}}
---
name: pods released to a group that states no GPU model bind as its nodes come
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8},
         labels: {nvidia.com/gpu.memory: "81920"}, method: Release}
- job: {name: a, pods: 2, gpu: 8, gpu-memory: 80GB}
- {node: {name: n1, gpu: 8, labels: {pool: g, nvidia.com/gpu.memory: 81920, nvidia.com/gpu.product: A100}}, wait: 10m}
- expect: {a: {is: Starting/Provisioning, bound: 1, evictions: 0}}
- {node: {name: n2, gpu: 8, labels: {pool: g, nvidia.com/gpu.memory: 81920, nvidia.com/gpu.product: A100}}, wait: 5s}
- expect: {a: {is: Running, nodes: [n1, n2], evictions: 0}}
---
name: a running gang keeps its granted request when it is resized
crash-sweep: also-without-database
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- job: {name: a, pods: 2, gpu: 8}
- {autoscaler: {a: Provisioned}, node: {name: "n", count: 2, gpu: 8, labels: {pool: g}}}
- expect: {a: {is: Running, asks-for: 2}}
- {job: {name: a, parallelism: 1}, wait: 1m}
- expect: {a: {is: Running, pods: 1, asks-for: 2}}
- delete: {job: a}
- {wait: 1m, totals: {requests: 0}}
---
name: a spread gang is not booked on new nodes beyond its skew to a zone that is full
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8},
         labels: {zone: b}}
- {node: {name: n1, gpu: 8, labels: {zone: a}}, job: {name: first, gpu: 8}}
- job:
    name: a
    pods: 3
    gpu: 8
    raw: {spec: {template: {metadata: {labels: {app: a}}}}}
    spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule,
                                       labelSelector: {matchLabels: {app: a}}}]}
- expect: {a: {is: Waiting/Nodes, asks-for: 0}}
- succeed: first
- expect: {a: {is: Starting/Provisioning, asks-for: 3}}
---
name: a spread gang grows a group of one zone from nothing
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8},
         labels: {zone: b}}
- job:
    name: a
    pods: 3
    gpu: 8
    selector: {pool: g}
    raw: {spec: {template: {metadata: {labels: {app: a}}}}}
    spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule,
                                       labelSelector: {matchLabels: {app: a}}}]}
- expect: {a: {is: Starting/Provisioning, asks-for: 3}}
- {autoscaler: {a: Provisioned}, node: {name: "n", count: 3, gpu: 8, labels: {pool: g, zone: b}}}
- expect: {a: {is: Running, evictions: 0}}
---
name: a gang that is spread by two keys grows a group from nothing
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8},
         labels: {zone: b, region: r}}
- job:
    name: a
    pods: 3
    gpu: 8
    raw: {spec: {template: {metadata: {labels: {app: a}}}}}
    spec:
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: a}}}
      - {maxSkew: 1, topologyKey: region, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: a}}}
- expect: {a: {is: Starting/Provisioning, asks-for: 3}}
---
name: a gang that is booked anew on another group asks anew
crash-sweep: with-database
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
      - {name: h, nodeSelector: {pool: h}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- job: {name: a, gpu: 8}
- {autoscaler: {a: Provisioned}, expect: {a: {slots: [g+1], message: granted}}}
- config:
    name: default
    spec:
      nodeGroups:
      - {name: h, nodeSelector: {pool: h}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- {expect: {a: {slots: [h+1], asks-for: 1, message: pending}}, totals: {requests: 1}}
---
name: a gang that is booked anew on the same group keeps its request
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- job: {name: a, gpu: 8}
- autoscaler: {a: Provisioned}
- job: {name: a, retries: 3}
- {expect: {a: {message: granted, evictions: 0}}, totals: {requests: 1}}
---
name: a gang that is booked anew while its request is being deleted has not failed
steps:
- config:
    name: default
    spec:
      nodeGroups:
      - {name: g, nodeSelector: {pool: g}, maxNodes: 4, allocatable: {cpu: 64, memory: 256Gi, nvidia.com/gpu: 8}}
- job: {name: a, gpu: 8}
- totals: {requests: 1}
- {lag: {ProvisioningRequest: 1s}, job: {name: a, hold: true}}
- {job: {name: a, hold: false}, wait: 5s}
- {expect: {a: {is: Starting/Provisioning, asks-for: 1}}, totals: {requests: 1}}
