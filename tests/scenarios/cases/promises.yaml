# What a gang or a queue has used, or has promised, cannot be undone afterwards.

name: a budget that a short gang has spent survives a crash right after its end
steps:
- node: {name: n1, gpu: 8}
- queue: {name: default, budgets: [{period: day, hours: {nvidia.com/gpu: 1m}}]}
- job: {name: a, gpu: 8}
- wait: 2s
- succeed: a
- muster: [stop, start]
- job: {name: b, gpu: 1}
- expect: {b: Waiting/Budget}
---
name: a guest cannot stay longer by changing its run time once it is admitted
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 4, takes: 10m}, {name: head, gpu: 8}, {name: guest, gpu: 4, runtime: 5m}]
- job: {name: guest, runtime: 5h, bypass-webhook: true}
- wait: 11m
- expect: {head: Running, guest: {evictions: 1}}
