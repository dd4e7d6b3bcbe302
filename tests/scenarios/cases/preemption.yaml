# Evictions by priority and by guarantee.

name: victims do not get their room back before the claimant, and each is evicted once
crash-sweep: with-database
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- job: [{name: v1, gpu: 4, grace: 1}, {name: v2, gpu: 4, grace: 60}]
- job: {name: urgent, gpu: 8, priority: high}
- wait: 30s
- expect: {urgent: Waiting/Preempting, v1: {is: Waiting, pods: 0}, v2: Stopping}
- wait: 30s
- expect: {urgent: Running, v1: {evictions: 1, failed: 0, position: 1}, v2: {evictions: 1}}
- succeed: urgent
- order: v1 v2 urgent v1 v2
---
name: a reclaim survives a crash, even one that loses the database
crash-sweep: also-without-database
steps:
- {node: {name: n1, gpu: 8}, queue: {name: blue, guarantee: 8}}
- job: [{name: v1, ns: red, gpu: 4, grace: 1}, {name: v2, ns: red, gpu: 4, grace: 60}]
- job: {name: b1, ns: blue, gpu: 8}
- wait: 1m
- order: v1 v2 b1
---
name: a claim still says what it waits for after a restart
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: v1, gpu: 8, grace: 60}
- job: {name: urgent, gpu: 8, priority: high}
- expect: {urgent: {is: Waiting/Preempting, message: v1}}
- muster: [stop, start]
- expect: {urgent: Waiting/Preempting}
---
name: the claim goes with its gang
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- job: [{name: v1, gpu: 4, grace: 1}, {name: v2, gpu: 4, grace: 60}]
- job: {name: urgent, gpu: 8, priority: high}
- wait: 10s
- delete: {job: urgent}
- expect: {v1: Running, v2: Stopping}
---
name: room is free only when a slow victim has gone, and no other is evicted meanwhile
steps:
- {node: {name: "n", count: 2, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: v, count: 2, gpu: 8, grace: 300}
- job: {name: urgent, gpu: 8, priority: high}
- wait: 299s
- expect: {urgent: {is: Waiting/Preempting, created: 0}, v1: Running, v2: Stopping}
- wait: 1s
- expect: {urgent: Running, v1: {evictions: 0}}
---
name: a minute past its grace a stuck victim is reported and planned around
steps:
- {node: {name: "n", count: 2, gpu: 8}, priority-class: {name: high, value: 100}}
- job: [{name: v1, gpu: 8}, {name: v2, gpu: 8, grace: 300, stuck: true}]
- job: {name: urgent, gpu: 8, priority: high}
- wait: 359s
- expect: {urgent: Waiting/Preempting, v1: Running}
- wait: 1s
- expect: {urgent: {nodes: [n1]}, v2: {is: Stopping, message: [v2-0, stuck, n2]}}
  totals: {pods: 2}
- pod: {name: v2-0, stuck: null}
- expect: {v1: {nodes: [n2]}}
---
name: with its only victim stuck, a head says that it lacks nodes
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: v1, gpu: 8, stuck: true}
- job: {name: urgent, gpu: 8, priority: high}
- wait: 3h
- expect: {urgent: Waiting/Nodes}
- pod: {name: v1-0, stuck: null}
- expect: {urgent: Running}
---
name: of equal gangs exactly one is evicted, the last
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: v, count: 4, gpu: 2, grace: 30}
- wait: 1m
- job: {name: urgent, gpu: 2, priority: high}
- wait: 10s
- {muster: [stop, start], node: {name: n1, labels: {touched: true}}}
- wait: 20s
- expect: {urgent: Running, v1: {evictions: 0}, v2: {evictions: 0}, v3: {evictions: 0}, v4: {evictions: 1}}
---
name: the proof counts pod slots too
steps:
- {node: {name: n1, gpu: 8, pods: 2}, priority-class: {name: high, value: 100}}
- job: [{name: gpu-job, gpu: 8}, {name: cpu-job, cpu: 1}]
- job: {name: urgent, pods: 2, gpu: 4, priority: high}
- expect: {urgent: Running, gpu-job: {evictions: 1}, cpu-job: {evictions: 1}}
---
name: without a proof nothing is evicted
steps:
- {node: {name: n1, gpu: 8, pods: 2}, priority-class: {name: high, value: 100}}
- job: [{name: gpu-job, gpu: 8}, {name: peer, cpu: 1, priority: high}]
- job: {name: urgent, pods: 2, gpu: 4, priority: high}
- wait: 1h
- expect: {urgent: {is: Waiting/Nodes, eviction: would not fit}, gpu-job: {evictions: 0}}
---
name: cheap victims that turn out not to be needed are spared, and a gang goes whole
steps:
- {node: {name: "n", count: 3, gpu: 8}, priority-class: {name: high, value: 100}}
- job: [{name: wide, pods: 2, gpu: 8}, {name: peer, gpu: 4, priority: high}]
- wait: 1h
- job: {name: cheap, gpu: 4}
- job: {name: urgent, gpu: 8, priority: high}
- expect: {urgent: Running, cheap: {evictions: 0}, wide: {evictions: 1, pods: 0}}
---
name: free and freeable room add up
steps:
- {node: {name: "n", count: 2, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: low, gpu: 8}
- job: {name: urgent, pods: 2, gpu: 8, priority: high}
- {expect: {urgent: Running}, counters: {take-backs: 1}}
---
name: a gang is evicted for its quota, its share of a limit, or its turn to run
steps:
- {node: {name: "n", count: 8, gpu: 8}, priority-class: {name: high, value: 100}}
- {quota: {name: team, gpu: 8}, queue: [{name: red, limit: 8}, {name: blue, maxRunning: 1}]}
- job: [{name: d1, gpu: 8, grace: 5}, {name: r1, ns: red, gpu: 8, grace: 5}, {name: b1, ns: blue, gpu: 8, grace: 5}]
- job:
  - {name: d2, gpu: 8, priority: high}
  - {name: r2, ns: red, gpu: 8, priority: high}
  - {name: b2, ns: blue, gpu: 8, priority: high}
- wait: 5s
- {expect: {d2: Running, r2: Running, b2: Running}, counters: {take-backs: 3}}
---
name: a quota whose status lags costs no second victim
steps:
- {node: {name: "n", count: 4, gpu: 8}, priority-class: {name: high, value: 100}}
- quota: {name: team, gpu: 16}
- job: {name: v, count: 2, gpu: 8}
- pause: quotas
- job: {name: urgent, gpu: 8, priority: high}
- wait: 10s
- unpause: quotas
- {expect: {urgent: Running, v1: Running}, counters: {take-backs: 1}}
---
name: a class that never preempts goes first but evicts nobody
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: polite, value: 100, policy: Never}}
- queue: {name: blue, guarantee: 8}
- job: [{name: a, gpu: 8}, {name: b, gpu: 8}]
- job: {name: urgent, ns: blue, gpu: 8, priority: polite}
- expect: {a: Running, urgent: {is: Waiting/Nodes, eviction: never preempts}}
- succeed: a
- order: a urgent
---
name: a victim keeps its place and its retries, however often it is evicted
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- job: [{name: ci, gpu: 8}, {name: next, gpu: 8}]
- {job: {name: u1, gpu: 8, priority: high, run: 1s}, wait: 1m}
- {job: {name: u2, gpu: 8, priority: high, run: 1s}, wait: 1m}
- {job: {name: u3, gpu: 8, priority: high, run: 1s}, wait: 1m}
- {job: {name: u4, gpu: 8, priority: high, run: 1s}, wait: 1m}
- {job: {name: u5, gpu: 8, priority: high, run: 1s}, wait: 1m}
- expect: {ci: {is: Running, evictions: 5, failed: 0, setback: [u5, higher priority]}}
  order: ci u1 ci u2 ci u3 ci u4 ci u5 ci
---
name: the lowest priority goes first, then the least work lost
steps:
- node: {name: n1, gpu: 6}
- priority-class: [{name: low, value: -10}, {name: high, value: 100}]
- job: [{name: lowly, gpu: 2, priority: low}, {name: old, gpu: 2}]
- wait: 1h
- job: {name: young, gpu: 2}
- wait: 1m
- job: {name: u1, gpu: 2, priority: high}
- expect: {lowly: Waiting, young: Running}
- job: {name: u2, gpu: 2, priority: high}
- expect: {young: Waiting, old: {evictions: 0}}
---
name: a guarantee takes back from borrowers of any priority, down to their own guarantee
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- queue: [{name: red, guarantee: 4}, {name: blue, guarantee: 4}]
- job: {name: r, count: 4, ns: red, gpu: 2, priority: high}
- job: {name: b, count: 3, ns: blue, gpu: 2}
- wait: 1h
- expect:
    r2: {evictions: 0}
    r3: {is: Waiting, evictions: 1, setback: [a job of blue, guarantee]}
    r4: {is: Waiting, evictions: 1}
    b2: Running
    b3: Waiting
---
name: a claimant is told the victims' team, not their names
steps:
- {node: {name: n1, gpu: 8}, queue: {name: blue, guarantee: 8}}
- job: {name: r, count: 2, ns: red, gpu: 4, grace: 30}
- job: {name: b1, ns: blue, gpu: 8}
- expect: {b1: {is: Waiting/Preempting, message: a job of red}, r1: {message: a job of blue}}
---
name: a gang that would pass its guarantee reclaims nothing
steps:
- {node: {name: n1, gpu: 8}, queue: {name: blue, guarantee: 4}}
- job: {name: r1, ns: red, gpu: 8}
- job: {name: b1, ns: blue, gpu: 6}
- expect: {r1: Running, b1: Waiting/Nodes}
---
name: priority does not reach into another namespace's guarantee
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- queue: {name: red, guarantee: 4}
- job: {name: r, count: 2, ns: red, gpu: 4}
- job: {name: b, count: 2, ns: blue, gpu: 4, priority: high}
- expect: {r1: Running, r2: Waiting, b1: Running, b2: Waiting}
---
name: a guarantee covers unqueued pods first
steps:
- {node: {name: n1, gpu: 8}, queue: [{name: red, guarantee: 4}, {name: blue, guarantee: 4}]}
- pod: {name: notebook, ns: red, gpu: 4}
- job: {name: r1, ns: red, gpu: 4}
- job: {name: b1, ns: blue, gpu: 4}
- expect: {r1: Waiting, b1: Running}
---
name: a pool's guarantee reclaims in that pool only
steps:
- node: [{name: fast, gpu: 8, labels: {kind: fast}}, {name: slow, gpu: 8}]
- queue:
    name: blue
    pools: [{name: quick, nodeSelector: {kind: fast}, guarantee: {nvidia.com/gpu: 8}}]
- job: {name: r1, ns: red, gpu: 8, selector: {kind: fast}}
- wait: 1h
- job: {name: r2, ns: red, gpu: 8}
- job: {name: b, count: 2, ns: blue, gpu: 8}
- expect: {b1: {nodes: [fast]}, b2: Waiting, r2: {evictions: 0}}
---
name: preemptible false protects a gang inside the guarantee, and only there
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- queue: {name: default, guarantee: 4}
- job: {name: safe, count: 2, gpu: 4, preemptible: false}
- job: {name: u, count: 2, gpu: 4, priority: high}
- expect: {safe1: {evictions: 0}, safe2: {evictions: 1}, u1: Running, u2: Waiting}
---
name: a guarantee covers a gang that may not be preempted before an older one
steps:
- {node: {name: n1, gpu: 8}, queue: [{name: red, guarantee: 4}, {name: blue, guarantee: 4}]}
- job: {name: r1, ns: red, gpu: 4}
- wait: 1h
- job: {name: r2, ns: red, gpu: 4, preemptible: false}
- job: {name: b1, ns: blue, gpu: 4}
- expect: {r1: Waiting, r2: Running, b1: Running}
---
name: a gang is safe until its minimum run time is over
options: {min-run-time: 15m}
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: a, gpu: 8}
- wait: 1m
- job: {name: urgent, gpu: 8, priority: high}
- wait: 13m59s
- expect: {a: Running, urgent: {starts-in: 1s}}
- wait: 1s
- expect: {urgent: Running}
---
name: a disruption budget is respected where another victim will do, and otherwise not
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: old, pods: 2, gpu: 2}
- wait: 1h
- {job: {name: guarded, pods: 2, gpu: 2}, pdb: {name: keep, job: guarded, allows: 1}}
- job: {name: u1, gpu: 4, priority: high}
- expect: {old: Waiting, guarded: Running}
- job: {name: u2, gpu: 4, priority: high}
- expect: {guarded: Waiting, u2: Running}
---
name: room that frees elsewhere is taken at once, and the victim returns
steps:
- {node: {name: "n", count: 2, gpu: 8}, priority-class: {name: high, value: 100}}
- job: [{name: peer, gpu: 8, priority: high}, {name: v1, gpu: 8, grace: 300}]
- job: {name: urgent, gpu: 8, priority: high}
- succeed: peer
- expect: {urgent: {nodes: [n1]}, v1: Stopping}
- wait: 300s
- expect: {v1: {nodes: [n2], evictions: 1}}
---
name: a higher priority takes over the room being freed, and the first claimant plans again
steps:
- node: {name: "n", count: 2, gpu: 8}
- priority-class: [{name: high, value: 100}, {name: top, value: 200}]
- job: {name: v, count: 2, gpu: 8, grace: 60}
- job: {name: urgent, ns: red, gpu: 8, priority: high}
- wait: 30s
- job: {name: crisis, ns: blue, gpu: 8, priority: top}
- wait: 30s
- expect: {crisis: {nodes: [n2]}, urgent: Waiting/Preempting}
- wait: 30s
- {expect: {urgent: {nodes: [n1]}}, counters: {take-backs: 2}}
---
name: two claimants do not count on the same victim
steps:
- {node: {name: "n", count: 3, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: v, count: 3, gpu: 8, grace: 60}
- job: [{name: r1, ns: red, gpu: 8, priority: high}, {name: b1, ns: blue, gpu: 8, priority: high}]
- wait: 1m
- expect: {r1: Running, b1: Running, v1: {evictions: 0}}
---
name: a gang that is still starting can be evicted
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- pause: jobs
- job: {name: a, gpu: 8}
- job: {name: urgent, gpu: 8, priority: high}
- unpause: jobs
- expect: {urgent: Running, a: {is: Waiting, pods: 0}}
---
name: a gang that the scheduler preempts in part is repaired if there is room
steps:
- {node: {name: "n", count: 3, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: a, pods: 2, gpu: 8, retries: 6, grace: 5}
- {disrupt: a-1, pod: {name: service, ns: other, gpu: 8, priority: high, nominated: n2, selector: {role: web}}}
- node: {name: n2, labels: {role: web}}
- wait: 1m
- expect: {a: {is: Running, nodes: [n1, n3], evictions: 0}}
---
name: a gang that the scheduler preempts in part is otherwise taken back whole
steps:
- {node: {name: "n", count: 2, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: a, pods: 2, gpu: 8, retries: 6, grace: 5}
- {disrupt: a-1, pod: {name: service, ns: other, gpu: 8, priority: high, nominated: n2}}
- wait: 1m
- expect: {a: {is: Blocked/Nodes, pods: 0, evictions: 1}}
- delete: {pod: service}
- expect: {a: {is: Running, bound: 2}}
---
name: a gang that is evicted in the step that releases it is not handed to the scheduler
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- {fault: {write: nominate, does: stall}, job: {name: a, gpu: 8}}
- {pause: Pod, fault: none}
- {unpause: Pod, job: {name: urgent, gpu: 8, priority: high}}
- expect: {urgent: Running, a: {writes: resume nominate suspend suspend}}
---
name: a pool's guarantee gives no precedence on other nodes
steps:
- node: [{name: fast, gpu: 8, labels: {kind: fast}}, {name: slow, gpu: 8}]
- priority-class: {name: high, value: 100}
- queue:
    name: blue
    pools: [{name: quick, nodeSelector: {kind: fast}, guarantee: {nvidia.com/gpu: 8}}]
- pod: {name: service, ns: other, gpu: 8, node: fast}
- job: [{name: b1, ns: blue, gpu: 8}, {name: r1, ns: red, gpu: 8, priority: high}]
- {expect: {r1: Running, b1: Waiting}, counters: {take-backs: 0}}
---
name: nobody is evicted whose going would hand the room to a senior head instead
steps:
- node: {name: n1, gpu: 8}
- priority-class: [{name: high, value: 100}, {name: top, value: 200, policy: Never}]
- queue: {name: red, maxRunning: 1}
- job: {name: r1, ns: red, gpu: 8}
- job: {name: r2, ns: red, gpu: 8, priority: top}
- job: {name: b1, ns: blue, gpu: 8, priority: high}
- {expect: {r1: Running}, counters: {take-backs: 0}}
---
name: a pool's guarantee gives no right to evict on other nodes ahead of a senior head
steps:
- node: [{name: fast, gpu: 8, labels: {kind: fast}}, {name: slow, gpu: 8}]
- priority-class: [{name: high, value: 100}, {name: top, value: 200, policy: Never}]
- queue:
    name: blue
    pools: [{name: quick, nodeSelector: {kind: fast}, guarantee: {nvidia.com/gpu: 8}}]
- pod: {name: service, ns: other, gpu: 8, node: fast}
- job: {name: low, gpu: 8}
- job: [{name: r1, ns: red, gpu: 8, priority: top}, {name: b1, ns: blue, gpu: 8, priority: high}]
- {expect: {low: Running}, counters: {take-backs: 0}}
---
name: a head names only the first few of many victims
steps:
- node: {name: n1, gpu: 8}
- priority-class: {name: high, value: 10}
- job: {name: low, count: 8, gpu: 1, grace: 30}
- expect: {low8: Running}
- job: {name: urgent, gpu: 8, priority: high}
- expect: {urgent: {is: Waiting/Preempting, message: and 3 more}}
