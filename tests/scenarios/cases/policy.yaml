name: a new rule blocks what waits, names itself, and leaves what runs alone
steps:
- node: {name: n1, gpu: 4}
- priority-class: [{name: high, value: 10}, {name: low, value: 1}]
- job: {name: running, pods: 4, gpu: 1, priority: high}
- job:
  - {name: by-pod, gpu: 1, priority: high}
  - {name: by-annotation, gpu: 1, priority-class: high}
  - {name: tolerant, gpu: 1, tolerations: [{operator: Exists}]}
  - {name: wide, pods: 3, gpu: 1}
  - {name: long, gpu: 1, runtime: 5h}
  - {name: good, gpu: 1, priority: low}
- queue:
    name: default
    policy: {allowedPriorityClasses: [low], allowedTolerations: [], maxGangSize: 2, maxRuntime: 4h}
- expect:
    running: {is: Running, evictions: 0}
    by-pod: {is: Blocked/Policy, message: [allowedPriorityClasses, high]}
    by-annotation: {is: Blocked/Policy, message: [allowedPriorityClasses, high]}
    tolerant: {is: Blocked/Policy, message: allowedTolerations}
    wide: {is: Blocked/Policy, message: maxGangSize}
    long: {is: Blocked/Policy, message: maxRuntime}
    good: {is: Waiting, position: 1}
- muster: stand-by
- expect: {running: {is: Running, evictions: 0}}
- succeed: running
- expect: {good: Running, wide: {is: Blocked/Policy, writes: ""}}
- job: {name: long, runtime: 4h}
- expect: {long: Running}
- delete: {queue: default}
- expect: {by-pod: Running, by-annotation: Running}
---
name: a gang that is booked but not yet resumed is held to a new rule
steps:
- node: {name: n1, gpu: 4}
- fault: {write: resume, to: a, does: refuse, times: 1}
- job: {name: a, gpu: 1}
- queue: {name: default, policy: {nodeSelector: {pool: blue}}}
- wait: 1m
- expect: {a: {is: Blocked/Policy, message: pool=blue, created: 0}}
---
name: the maximum run time stops a gang and holds it, however Muster crashes
crash-sweep: also-without-database
steps:
- node: {name: n1, gpu: 4}
- queue: {name: default, policy: {maxRuntime: 1h}}
- job: [{name: hog, pods: 2, gpu: 2}, {name: next, gpu: 4, run: 10m}]
- wait: 55m
- expect: {hog: Running, next: Waiting}
- wait: 10m
- expect:
    hog: {is: Held/Hold, message: [maximum run time of 1h, maxRuntime], pods: 0, failed: 0}
    next: Running
- wait: 30m
- expect: {hog: {is: Held/Hold, created: 2}, next: Complete}
- job: {name: hog, hold: null}
- wait: 55m
- expect: {hog: {is: Running, created: 4}}
- wait: 10m
- expect: {hog: {is: Held/Hold, pods: 0}}
---
name: a successor keeps the clock of the maximum run time, and knows why a gang is held
steps:
- node: {name: n1, gpu: 4}
- queue: {name: default, policy: {maxRuntime: 1h}}
- job: {name: a, gpu: 1}
- wait: 40m
- muster: stand-by
- wait: 19m
- expect: {a: Running}
- wait: 2m
- expect: {a: {is: Held, setback: maximum run time}}
- muster: stand-by
- expect: {a: {is: Held/Hold, message: maximum run time of 1h}}
---
name: time passes for the maximum while Muster is down
steps:
- node: {name: n1, gpu: 4}
- queue: {name: default, policy: {maxRuntime: 1h}}
- job: {name: a, gpu: 1}
- muster: stop
- wait: 2h
- muster: start
- expect: {a: {is: Held/Hold, pods: 0}}
---
name: a new or lower maximum spares a running gang, and a higher one extends it
steps:
- node: {name: n1, gpu: 4}
- job: {name: before, gpu: 1}
- queue: {name: default, policy: {maxRuntime: 2h}}
- job: {name: under-two, gpu: 1}
- queue: {name: default, policy: {maxRuntime: 1h}}
- job: {name: under-one, gpu: 1}
- muster: stand-by
- wait: 61m
- expect: {before: Running, under-two: Running, under-one: Held}
- queue: {name: default, policy: {maxRuntime: 3h}}
- wait: 118m
- expect: {under-two: Running}
- wait: 2m
- expect: {before: Running, under-two: {is: Held, message: 3h}}
---
name: a lifted maximum stops nobody, but an unreadable one does
steps:
- node: {name: n1, gpu: 4}
- queue: [{name: red, policy: {maxRuntime: 1h}}, {name: blue, policy: {maxRuntime: 1h}}]
- job: [{name: a, ns: red, gpu: 1}, {name: b, ns: blue, gpu: 1}]
- queue: [{name: red, policy: {maxRuntime: ""}}, {name: blue, policy: {maxRuntime: soon}}]
- wait: 2h
- expect: {a: Running, b: Held}
---
name: a later hold by a person is not put down to the maximum
steps:
- node: {name: n1, gpu: 1}
- queue: {name: default, policy: {maxRuntime: 1h}}
- job: [{name: a, gpu: 1}, {name: b, gpu: 1}]
- wait: 61m
- job: {name: a, hold: null}
- expect: {a: Waiting, b: Running}
- succeed: b
- job: {name: a, hold: true}
- priority-class: {name: high, value: 10}
- job: {name: c, gpu: 1, priority: high}
- expect: {a: {is: Held/Hold, message: annotation}}
---
name: a gang whose hold is refused is stopped all the same
steps:
- node: {name: n1, gpu: 1}
- queue: {name: default, policy: {maxRuntime: 1h}}
- job: {name: a, gpu: 1}
- fault: {write: memo, to: a, does: refuse, times: 1000}
- wait: 70m
- expect: {a: {is: Held/Hold, pods: 0, created: 1}}
---
name: the default run time lets a gang use a gap, and the maximum stands in for a default
steps:
- node: {name: n1, gpu: 8}
- queue: {name: default, policy: {maxRuntime: 4h}}
- job: [{name: first, gpu: 4, takes: 2h}, {name: big, gpu: 8}, {name: small, gpu: 4}]
- expect: {small: Waiting, big: {starts-in: 2h, ends-in: 6h}}
- queue: {name: default, policy: {maxRuntime: 4h, defaultRuntime: 1h}}
- expect: {small: Running, big: {starts-in: 2h, ends-in: 3h}}
