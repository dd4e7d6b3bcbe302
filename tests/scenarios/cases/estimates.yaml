# When gangs should start and end.

name: each gang in line gets a start and an end, which come true
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 6, takes: 1h}, {name: b, gpu: 8, takes: 2h}, {name: c, gpu: 4, takes: 30m}]
- wait: 10m
- expect:
    a: {ends-in: 50m}
    b: {starts-in: 50m, ends-in: 2h50m, note: ""}
    c: {starts-in: 2h50m, ends-in: 3h20m}
- wait: 2h50m
- expect: {c: {is: Running, ends-in: 30m}}
---
name: an estimate foresees passing
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 4, takes: 2h}, {name: b, gpu: 4, takes: 30m}]
- job: [{name: head, gpu: 8, takes: 1h}, {name: small, gpu: 4, takes: 1h}]
- expect: {head: {starts-in: 2h}, small: {starts-in: 30m}}
---
name: a gang without a run time has a start but no end, and those behind it are told
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 8, takes: 1h}, {name: vague, gpu: 8}, {name: c, gpu: 8, takes: 1h}]
- expect:
    vague: {starts-in: 1h, ends-in: unknown}
    c: {starts-in: unknown, note: vague has not said}
---
name: a note names another team, not its Job
steps:
- node: {name: n1, gpu: 8}
- job: [{name: secret1, ns: red, gpu: 8}, {name: a, gpu: 8}]
- expect: {a: {starts-in: unknown, note: a job of red has not said}}
---
name: a note blames a gang that is in the way, not a bystander
steps:
- node: {name: n1, gpu: 8}
- job: [{name: bystander, cpu: 1}, {name: r1, ns: red, gpu: 8}]
- job: {name: a, gpu: 8}
- expect: {a: {note: a job of red}}
---
name: a gang that is past its run time has no known end
steps:
- node: {name: n1, gpu: 8}
- job: [{name: a, gpu: 8, runtime: 1h}, {name: b, gpu: 8}]
- wait: 1h5s
- expect: {b: {starts-in: unknown, note: a is past its run time}}
---
name: a paused queue gets no start, and no gang is blamed
steps:
- node: {name: n1, gpu: 8}
- job: {name: a, gpu: 1}
- {queue: {name: default, paused: true}, job: {name: b, gpu: 1}}
- expect: {b: {starts-in: unknown, note: ""}}
---
name: an estimate waits for quota, and for victims to stop
steps:
- {node: {name: "n", count: 2, gpu: 8}, priority-class: {name: high, value: 100}}
- quota: {name: team, gpu: 8}
- job: [{name: a, gpu: 8, takes: 1h}, {name: b, gpu: 8, takes: 1h}]
- expect: {b: {is: Waiting/Quota, starts-in: 1h}}
- job: {name: slow, ns: red, gpu: 8, grace: 600}
- job: {name: urgent, ns: red, gpu: 8, priority: high, takes: 10m}
- expect: {urgent: {starts-in: 10m}}
---
name: an estimate allows for a sweep's room
steps:
- node: {name: n1, gpu: 4}
- job: {name: sweep, pods: 8, gpu: 1, min-members: 1, runtime: 1h}
- job: {name: a, gpu: 4, takes: 1h}
- expect: {a: {starts-in: 1h}}
---
name: Held and Blocked gangs get no estimate, and delay none
steps:
- node: {name: n1, gpu: 8}
- job:
  - {name: a, gpu: 8, takes: 1h}
  - {name: held, gpu: 8, takes: 1h, hold: true}
  - {name: huge, gpu: 16, takes: 1h}
  - {name: b, gpu: 8, takes: 1h}
- expect: {held: {starts-in: unknown}, huge: {starts-in: unknown}, b: {starts-in: 1h}}
