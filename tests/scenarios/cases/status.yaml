# What people are told, and Jobs that make no sense.

name: the head says what it lacks, and nothing changes while it waits
steps:
- queue: {name: default, ordering: Strict}
- node: {name: "n", count: 2, gpu: 8}
- job: {name: running, pods: 2, gpu: 4, cpu: 40}
- job: [{name: head, gpu: 8}, {name: b, count: 2, gpu: 1}]
- expect:
    head: {is: Waiting/Nodes, message: [8 GPUs, "4"]}
    b1: {is: Waiting/Behind, message: head, position: 2}
    b2: {is: Waiting/Behind, message: head, position: 3}
  totals: {Waiting: 3, Running: 1, gpus-in-use: 8}
- mark: counters
- wait: 9m
- counters: {revision: 0}
- wait: 51m
- counters: {passes: {at-most: 6}}
  expect: {head: {writes: ""}}
---
name: those that may pass the head run, and the rest name it
steps:
- node: {name: "n", count: 2, gpu: 8}
- job: {name: running, pods: 2, gpu: 4, cpu: 40}
- job: [{name: head, gpu: 8}, {name: b, count: 2, gpu: 4}]
- expect:
    head: {is: Waiting/Nodes, message: [8 GPUs, "4"], reserved: [n1]}
    b1: {is: Running, nodes: [n2]}
    b2: {is: Waiting/Behind, message: head, position: 2}
- mark: counters
- wait: 9m
- counters: {revision: 0}
---
name: a thousand waiting Jobs have no pods, and cost no more searches than two
steps:
- node: {name: n1, gpu: 10}
- job: {name: running, pods: 10, gpu: 1}
- mark: counters
- job: {name: few, count: 2, pods: 10, gpu: 1}
- mark: counters
- delete: [{job: few1}, {job: few2}]
  job: {name: j, count: 1000, pods: 5, gpu: 1}
- totals: {Waiting: 1000, pods: 10}
  counters: {placements: {at-most: before}}
  expect: {j1000: {position: 1000, writes: ""}}
---
name: a take-back is counted once, whatever the gang's size
steps:
- node: {name: n1}
- fault: {write: nominate, does: refuse, times: 8}
- job: {name: a, pods: 8}
- expect: {a: {evictions: 1}}
  counters: {take-backs: 1}
---
name: unreadable and absurd Jobs get a reason, and the line moves on
steps:
- node: {name: n1, gpu: 8}
- job:
  - {name: unreadable, cpu: plenty}
  - {name: wide, pods: 2000000000, gpu: 1}
  - {name: vast, pods: 1000, memory: 7Ei}
  - {name: misspelt, hold: perhaps}
  - {name: good, gpu: 8}
- expect:
    unreadable: {is: Blocked/Invalid, message: [cpu, plenty], writes: ""}
    wide: {is: Blocked/Invalid, message: "2000000000"}
    vast: Blocked/Nodes
    misspelt: {is: Blocked/Invalid, message: muster.dev/hold}
    good: Running
- job: {name: unreadable, cpu: 1}
- expect: {unreadable: Running}
---
name: a Job waits for classes that do not exist yet
steps:
- node: {name: n1}
- job:
  - {name: a, priority: gold}
  - {name: b, priority-class: gold}
  - {name: c, runtime-class: kata}
- expect:
    a: {is: Blocked/Invalid, message: gold}
    b: {is: Blocked/Invalid, message: gold}
    c: {is: Blocked/Invalid, message: kata}
- {priority-class: {name: gold, value: 1}, runtime-class: {name: kata}}
- expect: {a: Running, b: Running, c: Running}
---
name: a running Job that becomes unreadable runs on
steps:
- node: {name: n1, gpu: 2}
- job: [{name: a, pods: 2, gpu: 1}, {name: b, gpu: 1}]
- job: {name: a, hold: perhaps}
- wait: 1h
- expect: {a: {is: Running, bound: 2}, b: Waiting}
