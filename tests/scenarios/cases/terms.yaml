# What a JobQueue allows: limits, pools, the number running, pausing and budgets.

name: a limit holds a namespace back while nodes are free
crash-sweep: also-without-database
steps:
- {node: {name: "n", count: 2, gpu: 8}, queue: {name: default, limit: 8}}
- job: [{name: a, gpu: 6}, {name: b, gpu: 4}, {name: free, ns: other, gpu: 8}]
- expect: {a: Running, b: {is: Waiting/Limit, message: [limit of 8, 6 in use]}, free: Running}
  policy: {default: {used: 6, limit: 8}}
- succeed: a
- expect: {b: Running}
---
name: a gang above the limit is Blocked until the limit rises or goes
steps:
- {node: {name: "n", count: 4, gpu: 8}, queue: {name: default, limit: 8}}
- job: [{name: big, pods: 2, gpu: 8}, {name: small, gpu: 8}]
- expect: {big: Blocked/Limit, small: Running}
- queue: {name: default, limit: 16}
- expect: {big: Waiting/Limit}
- delete: {queue: default}
- expect: {big: Running}
---
name: a lowered limit stops nothing that runs
steps:
- node: {name: n1, gpu: 8}
- job: {name: a, gpu: 6}
- queue: {name: default, limit: 2}
- job: [{name: b, gpu: 1}, {name: no-gpu, cpu: 1}]
- expect: {a: Running, b: Waiting/Limit, no-gpu: Running}
---
name: unqueued pods count toward the limit
steps:
- {node: {name: n1, gpu: 8}, queue: {name: default, limit: 4}}
- pod: {name: notebook, gpu: 2}
- job: {name: a, gpu: 3}
- expect: {a: {is: Blocked/Limit, message: outside the queue}}
- delete: {pod: notebook}
- expect: {a: Running}
---
name: percentages follow the size of the cluster
steps:
- {node: {name: "n", count: 2, gpu: 8}, queue: {name: default, guarantee: 25%, limit: 50%}}
- job: {name: j, count: 3, gpu: 4}
- {expect: {j3: Waiting/Limit}, policy: {default: {guarantee: 4, limit: 8}}}
- node: {name: n3, gpu: 8}
- {expect: {j3: Running}, policy: {default: {guarantee: 6, limit: 12}}}
---
name: guarantees beyond the cluster are reported and scaled down
steps:
- node: {name: n1, gpu: 8}
- queue: [{name: red, guarantee: 12}, {name: blue, guarantee: 4}]
- policy: {red: {guarantee: 6, warnings: ["16", "8"]}, blue: {guarantee: 2}}
- job: {name: r, count: 4, ns: red, gpu: 2}
- job: {name: b, count: 2, ns: blue, gpu: 2}
- expect: {r3: Running, r4: {evictions: 1}, b1: Running, b2: Waiting}
- node: {name: n2, gpu: 8}
- policy: {red: {guarantee: 12, warnings: ""}}
---
name: a pool's limit sends gangs to other nodes, or makes them wait
steps:
- node: [{name: fast, gpu: 8, labels: {kind: fast}}, {name: slow, gpu: 4}]
- queue:
    name: default
    pools: [{name: quick, nodeSelector: {kind: fast}, limit: {nvidia.com/gpu: 4}}]
- job: {name: j, count: 3, gpu: 4}
- expect: {j1: {nodes: [fast]}, j2: {nodes: [slow]}, j3: {is: Waiting/Limit, message: pool quick}}
- job: {name: big, gpu: 8}
- expect: {big: Blocked/Limit}
- succeed: j1
- expect: {j3: {nodes: [fast]}}
---
name: a role's pods stay within one pool
steps:
- node: [{name: fast, gpu: 4, labels: {kind: fast}}, {name: slow1, gpu: 4}]
- queue: {name: default, pools: [{name: quick, nodeSelector: {kind: fast}}]}
- job: {name: a, pods: 2, gpu: 4}
- expect: {a: {is: Blocked/Nodes, message: one pool}}
- node: {name: slow2, gpu: 4}
- expect: {a: {nodes: [slow1, slow2]}}
---
name: maxRunning counts gangs, not pods
steps:
- {node: {name: n1, gpu: 8}, queue: {name: default, maxRunning: 2}}
- job: {name: j, count: 4, pods: 2, gpu: 1}
- expect: {j2: Running, j3: {is: Waiting/MaxRunning, message: "2"}, j4: Waiting/Behind}
- succeed: j1
- order: j1 j2 j3
---
name: a head that waits for its own limit keeps no nodes from others
steps:
- {node: {name: "n", count: 2, gpu: 8}, queue: {name: default, limit: 8}}
- job: [{name: a, gpu: 4}, {name: b, gpu: 8}]
- wait: 1h
- job: {name: guest, ns: other, pods: 3, gpu: 4}
- expect: {b: {is: Waiting/Limit, reserved: []}, guest: Running}
---
name: small gangs do not starve their head of the limit
steps:
- {node: {name: "n", count: 4, gpu: 8}, queue: {name: default, limit: 8}}
- job: [{name: a, gpu: 4, takes: 1h}, {name: head, gpu: 8, takes: 1h}]
- job: [{name: long, gpu: 2, takes: 2h}, {name: short, gpu: 2, takes: 30m}]
- expect: {long: Waiting, short: Running}
- wait: 1h
- expect: {head: Running}
---
name: a paused queue starts nothing, evicts nothing and reserves nothing
steps:
- {node: {name: n1, gpu: 8}, priority-class: {name: high, value: 100}}
- job: {name: a, gpu: 4}
- queue: {name: default, paused: true}
- job: [{name: b, gpu: 8, priority: high}, {name: c, gpu: 1}]
- job: {name: guest, ns: other, gpu: 4}
- expect: {a: Running, b: Waiting/Paused, c: Waiting/Paused, guest: Running}
- queue: {name: default, paused: false}
- expect: {b: Running}
---
name: an unreadable JobQueue stops only its own namespace, and says why
steps:
- {node: {name: n1, gpu: 8}, queue: {name: default, limit: plenty}}
- job: [{name: a, gpu: 1}, {name: b, ns: other, gpu: 1}]
- expect: {a: {is: Waiting/Paused, message: plenty}, b: Running}
  policy: {default: {warnings: plenty}}
---
name: a spent budget holds new gangs until the next period, and running ones go on
steps:
- node: {name: n1, gpu: 8}
- queue: {name: default, budgets: [{period: day, hours: {nvidia.com/gpu: 100}}]}
- job: {name: a, gpu: 5}
- wait: 19h
- job: {name: in-time, gpu: 1, run: 1m}
- wait: 2h
- job: [{name: late, gpu: 1}, {name: no-gpu, cpu: 1}]
- expect:
    a: Running
    in-time: Complete
    late: {is: Waiting/Budget, message: ["100", 2026-01-02], starts-in: 3h}
    no-gpu: Running
  policy: {default: {spent: 105}}
- wait: 2h59m59s
- expect: {late: Waiting/Budget}
- wait: 1s
- {expect: {late: Running}, policy: {default: {spent: 0}}}
---
name: a gang whose budget is spent blocks nobody, even in a Strict queue
steps:
- node: {name: n1, gpu: 8}
- queue: {name: default, ordering: Strict, budgets: [{period: week, hours: {nvidia.com/gpu: 8}}]}
- job: {name: a, gpu: 8, run: 1h}
- wait: 2h
- job: [{name: b, gpu: 8}, {name: no-gpu, cpu: 1}, {name: guest, ns: other, gpu: 8}]
- expect: {b: {is: Waiting/Budget, message: 2026-01-05}, no-gpu: Running, guest: Running}
---
name: a head whose budget runs out while it waits gives up its reservation
steps:
- node: {name: n1, gpu: 8}
- queue: {name: default, budgets: [{period: day, hours: {nvidia.com/gpu: 4}}]}
- job: [{name: a, gpu: 4}, {name: head, gpu: 8}]
- job: {name: guest, ns: other, gpu: 4}
- expect: {guest: Waiting/Reserved}
- wait: 70m
- expect: {head: Waiting/Budget, guest: Running}
---
name: a spent budget is remembered across a restart, downtime included
steps:
- node: {name: n1, gpu: 8}
- queue: {name: default, budgets: [{period: month, hours: {nvidia.com/gpu: 8}}]}
- job: {name: a, gpu: 4}
- wait: 1h
- muster: stop
- wait: 61m
- muster: start
- job: {name: b, gpu: 1}
- expect: {b: {is: Waiting/Budget, message: 2026-02-01}}
---
name: a gang that starts after a restart is not charged for the downtime
steps:
- node: {name: n1, gpu: 8}
- queue: {name: default, budgets: [{period: month, hours: {nvidia.com/gpu: 100}}]}
- job: {name: a, gpu: 1, run: 1h}
- wait: 1h
- muster: stop
- wait: 2d
- job: {name: b, gpu: 8}
- muster: start
- expect: {b: Running}
  policy: {default: {spent: 1}}
---
name: a spent budget that lets gangs borrow costs them the guarantee until it renews
steps:
- node: {name: n1, gpu: 8}
- queue:
    name: default
    guarantee: 8
    budgets: [{period: day, hours: {nvidia.com/gpu: 8}, whenSpent: Borrow}]
- job: {name: a, gpu: 8, run: 1h}
- wait: 1h
- job: [{name: borrower, ns: other, gpu: 4}, {name: b, gpu: 4, run: 1h}]
- expect: {b: Running}
- job: {name: c, gpu: 8}
- wait: 22h
- expect: {borrower: Running, c: Waiting/Nodes}
- wait: 1h
- expect: {borrower: {evictions: 1}, c: Running}
---
name: a gang that runs on a spent budget can be reclaimed
steps:
- node: {name: n1, gpu: 8}
- priority-class: {name: high, value: 100}
- queue:
    name: default
    guarantee: 8
    budgets: [{period: day, hours: {nvidia.com/gpu: 8}, whenSpent: Borrow}]
- job: {name: a, gpu: 4}
- wait: 3h
- job: {name: b, gpu: 4}
- job: {name: urgent, ns: other, gpu: 4, priority: high}
- expect: {a: Running, b: {evictions: 1}, urgent: Running}
---
name: a pool's spent budget leaves the other nodes open
steps:
- node: [{name: fast, gpu: 8, labels: {kind: fast}}, {name: slow, gpu: 4}]
- queue:
    name: default
    pools:
    - {name: quick, nodeSelector: {kind: fast}, budgets: [{period: day, hours: {nvidia.com/gpu: 8}}]}
- job: {name: a, gpu: 8, run: 1h}
- wait: 2h
- job: [{name: picky, gpu: 4, selector: {kind: fast}}, {name: easy, gpu: 4}]
- expect: {picky: {is: Waiting/Budget, message: pool quick}, easy: {nodes: [slow]}}
---
name: a member that loses its node is not moved past a pool's limit
steps:
- node: [{name: fast, gpu: 8, labels: {kind: fast}}, {name: slow, count: 2, gpu: 4}]
- queue:
    name: default
    pools: [{name: quick, nodeSelector: {kind: fast}, limit: {nvidia.com/gpu: 0}}]
- job: {name: a, pods: 2, gpu: 4, retries: 6}
- delete: {node: slow2}
- wait: 5m
- expect: {a: {is: Blocked, bound: 0}}
