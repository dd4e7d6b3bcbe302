# A simulation with a controller, pools of solvers, and a viewer that is optional.
- kind: Simulation
  apiVersion: example.com/v1
  plural: simulations
  suspend: spec.paused
  deadlineSeconds: spec.timeLimit
  roles:
  - name: controller
    template: spec.controller
  - each: spec.pools
    nameField: item.name
    template: item.template
    count: [item.nodes, {field: item.podsPerNode, default: 1}]
    minimum: item.minPods
    later: {field: spec.startup, equals: ControllerFirst}
  - name: viewer
    when: {field: spec.viewer}
    template: spec.viewer.template
    later: true
  podLabels:
    rank: example.com/index
  succeeded: {condition: Done}
  failed: {field: status.phase, equals: [Failed, Aborted]}
