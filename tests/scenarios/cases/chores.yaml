# Passes that have time for one chore each, as on a large cluster.

name: every line gets its backfill in turn, and then the passes stop
options: {pass-effort: 1}
steps:
- node: {name: "n", count: 3, gpu: 8}
- job: {name: long, count: 3, ns: first, gpu: 4, cpu: 40, takes: 2h}
- job: [{name: red-big, ns: red, pods: 2, gpu: 8}, {name: blue-big, ns: blue, gpu: 8}]
- wait: 1s
- job: [{name: red-short, ns: red, gpu: 4, takes: 1h}, {name: blue-short, ns: blue, gpu: 4, takes: 1h}]
- job: {name: red-long, ns: red, gpu: 4, takes: 3h}
- wait: 2s
- expect: {red-short: Running, blue-short: Running, red-long: Waiting}
- {mark: counters, wait: 1m, counters: {passes: 0}}
---
name: a reservation that is carried over still keeps others out
options: {pass-effort: 1}
steps:
- node: {name: "n", count: 2, gpu: 8}
- job: {name: long, count: 2, ns: first, gpu: 4, cpu: 40, takes: 2h}
- job: [{name: red-big, ns: red, gpu: 8, takes: 9h}, {name: blue-big, ns: blue, gpu: 8, takes: 9h}]
- {wait: 1s, job: {name: late, ns: green, gpu: 4, takes: 3h}}
- wait: 1h
- expect: {late: Waiting/Reserved}
- wait: 61m
- expect: {red-big: Running, blue-big: Running}
---
name: the last of many heads still gets to preempt
options: {pass-effort: 1}
steps:
- {priority-class: {name: high, value: 10}, node: {name: "n", count: 2, gpu: 8}}
- job: {name: low, ns: first, count: 2, gpu: 8}
- wait: 1s
- job: {name: team, count: 4, own-namespace: true, gpu: 8}
- job: {name: urgent, ns: last, gpu: 8, priority: high}
- wait: 5s
- expect: {urgent: Running}
