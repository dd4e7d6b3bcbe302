name: a group runs only so many at once, and keeps nobody else waiting
crash-sweep: also-without-database
steps:
- node: {name: n1, gpu: 8}
- queue: {name: default, ordering: Strict}
- job: {name: lr, count: 4, gpu: 1, group: lr, group-limit: 2}
- job: {name: other, gpu: 6}
- expect:
    lr2: Running
    lr3: {is: Waiting/GroupLimit, message: group lr lets 2 run at once, reserved: [], writes: ""}
    other: Running
- succeed: lr1
- expect: {lr3: Running, lr4: Waiting/GroupLimit}
- order: lr1 lr2 other lr3
---
name: backfill does not take a group past its limit
steps:
- node: {name: n1, gpu: 8}
- job: [{name: first, gpu: 4, takes: 2h}, {name: big, gpu: 8}]
- job: {name: lr, count: 3, gpu: 1, takes: 30m, group: lr, group-limit: 1}
- expect: {lr1: Running, lr2: {is: Waiting/GroupLimit, starts-in: 30m}, lr3: {starts-in: 1h}}
---
name: a group is a namespace's own, and needs no limit
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, ns: red, group: g, group-limit: 1}, {name: b, ns: blue, group: g, group-limit: 1}]
- job: {name: c, count: 2, ns: red, group: g}
- expect: {a: Running, b: Running, c1: Running, c2: Running}
---
name: a member that is stopping still counts toward its group's limit
steps:
- node: {name: n1, gpu: 8}
- job: {name: lr, count: 2, gpu: 1, grace: 30, group: lr, group-limit: 1}
- expect: {lr1: Running}
- job: {name: lr1, suspend: true}
- expect: {lr1: Stopping, lr2: Waiting/GroupLimit}
- wait: 30s
- expect: {lr1: Held, lr2: Running}
---
name: raising a waiting Job's group-limit starts it
steps:
- node: {name: n1, gpu: 8}
- job: {name: lr, count: 2, gpu: 1, group: lr, group-limit: 1}
- expect: {lr2: Waiting/GroupLimit}
- job: {name: lr2, group-limit: 2}
- expect: {lr2: Running}
---
name: a thousand Jobs of a sweep cost no more searches than ten
steps:
- node: {name: n1, gpu: 8}
- job: {name: first, gpu: 8}
- mark: counters
- job: {name: few, count: 10, ns: red, gpu: 1, group: g, group-limit: 4}
- mark: counters
- job: {name: many, count: 1000, ns: red, gpu: 1, group: g, group-limit: 4}
- counters: {placements: {at-most: before}, admissions: 0}
- mark: counters
- succeed: first
- counters: {placements: {at-most: 8}, admissions: 4}
