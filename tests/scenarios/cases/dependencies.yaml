name: a dependant uses no quota, blocks nobody and keeps its place
crash-sweep: also-without-database
steps:
- node: {name: n1, gpu: 8}
- quota: {name: q, gpu: 8}
- job: [{name: train, gpu: 4}, {name: eval, gpu: 4, after: train}]
- job: [{name: other, gpu: 4}, {name: last, gpu: 4}]
- expect:
    eval: {is: Held/Dependency, message: after train, pods: 0, writes: ""}
    other: Running
- succeed: train
- expect: {eval: Running, last: Waiting}
---
name: every predecessor must succeed
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a}, {name: b}, {name: c, after: "a, job/b"}]
- succeed: a
- expect: {c: {is: Held/Dependency, message: after job/b, writes: memo}}
- succeed: b
- expect: {c: Running}
---
name: a missing predecessor is named, and may still come
steps:
- node: {name: n1, gpu: 8}
- job: [{name: train, ns: elsewhere}, {name: eval, after: "train, rayjob/eval"}]
- succeed: train
- expect: {eval: {is: Held/Dependency, message: "after train, rayjob/eval, which do not exist"}}
- job: [{name: eval, after: later}, {name: later}]
- succeed: later
- expect: {eval: Running}
---
name: a failed predecessor is named, and may be submitted again
steps:
- node: {name: n1, gpu: 8}
- job: [{name: train}, {name: eval, after: train}]
- expect: {train: Running}
- fail: train
- expect: {eval: {is: Held/DependencyFailed, message: "after train, which failed"}}
- delete: {job: train}
- expect: {eval: Held/DependencyFailed}
- job: {name: train}
- expect: {eval: Held/Dependency}
- succeed: train
- expect: {eval: Running}
---
name: a predecessor that is cancelled is missing
steps:
- node: {name: n1, gpu: 8}
- job: [{name: train}, {name: eval, after: train}]
- delete: {job: train}
- expect: {eval: {is: Held/Dependency, message: does not exist}}
---
name: a cycle is named, and keeps nobody else waiting
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, after: c}, {name: b, after: a}, {name: c, after: b}, {name: d, after: c}]
- job: [{name: self, after: self}, {name: free}]
- expect:
    a: {is: Held/DependencyFailed, message: "cycle: a after c after b after a"}
    d: {is: Held/Dependency, message: after c}
    self: {message: "cycle: self after self"}
    free: Running
---
name: a success counts when its Job is deleted, and when the database is lost
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a}, {name: b}, {name: c, after: "a,b"}]
- succeed: a
- delete: {job: a}
- expect: {c: {message: after b}}
- muster: [stop, lose-database, start]
- succeed: b
- expect: {c: Running}
---
name: a success counts for a dependant that comes after it has been deleted
crash-sweep: with-database
steps:
- node: {name: n1, gpu: 8}
- job: {name: a}
- succeed: a
- delete: {job: a}
- muster: start
- job: {name: b, after: a}
- expect: {b: Running}
---
name: a new Job of the same name stands in the place of an old success
crash-sweep: also-without-database
steps:
- node: {name: n1, gpu: 8}
- job: {name: a}
- succeed: a
- delete: {job: a}
- muster: stop
- job: [{name: a}, {name: b, after: a}]
- muster: start
- expect: {a: Running, b: Held/Dependency}
- delete: {job: a}
- muster: start
- expect: {b: Held/Dependency}
---
name: a met dependency stays met after a preemption
steps:
- node: {name: n1, gpu: 8}
- priority-class: {name: high, value: 10}
- job: [{name: a}, {name: b, gpu: 8, after: a}]
- succeed: a
- delete: {job: a}
- job: [{name: a, cpu: 1}, {name: urgent, gpu: 8, priority: high}]
- expect: {b: Waiting}
- succeed: urgent
- expect: {b: Running}
---
name: estimates allow for a dependant that is ahead in line
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 8, takes: 1h}, {name: b, gpu: 8, takes: 1h, after: a}, {name: c, gpu: 8}]
- expect: {c: {starts-in: 2h}}
---
name: a thousand dependants cost no search while they wait
steps:
- node: {name: n1, gpu: 8}
- job: {name: first, gpu: 8}
- mark: counters
- job: {name: many, count: 1000, gpu: 8, after: first}
- counters: {placements: 0}
