name: a disabled plugin's filters are off, for its profile only
steps:
- put: [{kind: Node, metadata: {name: n1}, spec: {taints: [{key: k, effect: NoSchedule}]}}]
  pod: {}
  fits: none
- config: {profiles: [{plugins: {filter: {disabled: [{name: TaintToleration}]}}}]}
  fits: n1
- config: {profiles: [{plugins: {score: {disabled: [{name: TaintToleration}]}}}]}
  fits: none
- config: {profiles: [{plugins: {multiPoint: {disabled: [{name: "*"}], enabled: [{name: TaintToleration}]}}}]}
  fits: none
- config: {profiles: [{plugins: {multiPoint: {disabled: [{name: "*"}]}, filter: {enabled: [{name: TaintToleration}]}}}]}
  fits: none
- config:
    profiles:
    - schedulerName: default-scheduler
    - {schedulerName: lax, plugins: {multiPoint: {disabled: [{name: "*"}]}}}
  fits: none
- pod: {spec: {schedulerName: lax, containers: [{resources: {requests: {cpu: 99}}}]}}
  fits: n1
  gang: [3, fits]
  unverified: null
---
name: a profile adds affinity and ignores extended resources
nodes: {n1: {pool: p}, n2: {}}
steps:
- config:
    profiles:
    - pluginConfig:
      - name: NodeAffinity
        args:
          addedAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: Exists}]}]
      - name: NodeResourcesFit
        args: {ignoredResources: [b.io/seat, cpu], ignoredResourceGroups: [c.io]}
- {pod: {spec: {containers: [{resources: {limits: {b.io/seat: 1, c.io/any: 1}}}]}}, fits: n1}
- {pod: {spec: {containers: [{resources: {limits: {c.iot/any: 1}}}]}}, fits: none}
- {pod: {spec: {containers: [{resources: {limits: {cpu: 9}}}]}}, fits: none}
---
name: what cannot be evaluated is named
nodes: {n1: {}}
steps:
- {pod: {spec: {schedulerName: default-scheduler}}, unverified: null}
- {pod: {spec: {schedulerName: other}}, fits: n1, unverified: the rules of scheduler "other"}
- pod: {spec: {volumes: [{name: v, iscsi: {}}]}}
  unverified: disks that are mounted without a claim
- config: {profiles: [{plugins: {filter: {enabled: [{name: Numa}]}, score: {enabled: [{name: Cheap}]}}}]}
  pod: {}
  unverified: scheduler plugin Numa
- config:
    profiles:
    - pluginConfig:
      - name: PodTopologySpread
        args: {defaultConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]}
  unverified: the scheduler's default spread constraints
- config: {extenders: [{filterVerb: filter}]}
  unverified: a scheduler extender
- config: {extenders: [{prioritizeVerb: rank}]}
  unverified: null
- config: {extenders: [{filterVerb: filter, managedResources: [{name: b.io/seat, ignoredByScheduler: true}]}]}
  unverified: null
- pod: {spec: {containers: [{resources: {limits: {b.io/seat: 1}}}]}}
  fits: n1
  unverified: a scheduler extender
