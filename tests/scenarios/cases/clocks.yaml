name: a member that is released and then loses its room has one deadline, not two
steps:
- node: {name: "n", count: 2, gpu: 4}
- pause: scheduler
- job: {name: a, pods: 2, gpu: 4}
- wait: 19s
- node: [{name: n1, cordoned: true}, {name: n2, cordoned: true}]
- expect: {a: {is: Starting/Repairing, evictions: 0}}
- wait: 2s
- expect: {a: {evictions: 1}}
