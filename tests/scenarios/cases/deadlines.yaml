# Gangs that are admitted but do not start.

name: pods that are never created free the room and show the cause
steps:
- node: {name: n1, gpu: 8}
- pause: LimitRange
- limit-range: {name: small, max: {cpu: 2}}
- job: [{name: a, gpu: 8, cpu: 4}, {name: b, gpu: 8, cpu: 1}]
- wait: 59s
- expect: {a: Starting/CreatingPods, b: Waiting}
- wait: 2s
- expect: {a: {is: Held/BackOff, setback: maximum cpu usage}, b: Running}
---
name: a gang that keeps failing is parked until it is edited
steps:
- node: {name: n1, gpu: 8}
- job: {name: a, gpu: 8, pull: 100d}
- wait: 14m
- expect: {a: {bound: 1, evictions: 0}}
- wait: 61s
- expect: {a: {is: Held/BackOff, setback: ImagePullBackOff, failed: 0}}
- wait: 3h
- expect: {a: {is: Held/Parked, evictions: 5, pods: 0}}
- muster: [stop, start]
- wait: 1h
- expect: {a: {is: Held/Parked, evictions: 5}}
- job: {name: a, pull: 1s}
- wait: 1s
- expect: {a: Running}
---
name: holding and releasing a parked gang gives it another try
steps:
- node: {name: n1}
- fault: {write: nominate, does: refuse, times: 5}
- job: {name: a}
- wait: 10m
- expect: {a: {is: Held/Parked, message: denied by policy}}
- job: {name: a, hold: true}
- job: {name: a, hold: false}
- expect: {a: Running}
---
name: the back-off doubles
steps:
- node: {name: n1}
- fault: {write: nominate, does: refuse}
- job: {name: a}
- wait: 1900ms
- expect: {a: {evictions: 1}}
- wait: 4s
- expect: {a: {evictions: 2}}
- wait: 8s
- expect: {a: {evictions: 3}}
- wait: 200ms
- expect: {a: {evictions: 4}}
---
name: a Job may allow itself a long pull
steps:
- node: {name: n1}
- job: {name: a, pull: 20m, start-timeout: 30m}
- wait: 1h
- expect: {a: {is: Running, evictions: 0, created: 1}}
---
name: losing races never parks a gang
steps:
- node: {name: n1}
- pause: scheduler
- job: {name: a}
- wait: 20m
- unpause: scheduler
- wait: 33s
- expect: {a: {is: Running, failed: 0}}
---
name: deadlines grow with the pods in flight
steps:
- node: {name: n1}
- pause: jobs
- job: {name: a, pods: 50}
- wait: 64s
- expect: {a: Starting}
- wait: 2s
- expect: {a: {evictions: 1}}
---
name: a gang that is taken back returns to its old place
crash-sweep: with-database
steps:
- node: {name: n1, gpu: 2}
- pause: scheduler
- job: {name: a, pods: 2, gpu: 1}
- job: {name: b, count: 2, gpu: 2, run: 10s}
- wait: 21s
- unpause: scheduler
- wait: 15s
- expect: {a: {is: Running, evictions: 1, failed: 0}}
  order: a b1 a
---
name: the room of a gang that is taken back is free only when its pods are gone
crash-sweep: with-database
steps:
- node: {name: n1, gpu: 2}
- job: [{name: a, gpu: 2, pull: 100d, grace: 300}, {name: b, gpu: 2}]
- wait: 16m
- expect: {a: {is: Stopping, stamp: Stopping, suspended: true}, b: Waiting/Nodes}
- job: {name: a, hold: true}
- wait: 5m
- expect: {a: {is: Held, stamp: ""}, b: Running}
---
name: lost races do not count toward parking
steps:
- node: {name: n1}
- pause: scheduler
- job: {name: a}
- wait: 10m
- fault: {write: nominate, does: refuse, times: 1}
- wait: 1m
- unpause: scheduler
- wait: 1m
- expect: {a: Running}
---
name: an edit while a gang is stopping still unparks it
steps:
- node: {name: n1}
- fault: {write: nominate, does: refuse, times: 4}
- job: {name: a, pull: 100d, grace: 120}
- wait: 16m
- expect: {a: {is: Stopping, evictions: 5}}
- job: {name: a, pull: 1s}
- wait: 3m
- expect: {a: Running}
