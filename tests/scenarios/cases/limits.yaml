name: a gang may have 100,000 members and no more
steps:
- node: {name: n1, gpu: 8}
- job:
  - {name: over, pods: 100001, gpu: 1}
  - {name: inside, pods: 100000, gpu: 1}
  - {name: good, gpu: 8}
- expect:
    over: {is: Blocked/Invalid, message: at most 100000}
    inside: Blocked/Nodes
    good: Running
