# The random objects of the differential test; grammar.h explains the notation. stage.c sets $name,
# $index, $ns0 to $ns2, $waiting_volume, $wide_selector and $label_demanded.
#
# Left out, because Muster is stricter on purpose: DaemonSets, nodes that are not Ready, sharing a
# plain ReadWriteOnce claim, and a nominated pod's anti-affinity and its effect on other nodes.
# So is a device selector that fails on some devices but not on others.
#
# A probe's namespace selector always demands some label. The scheduler of 1.34 takes one that does
# not, such as a lone NotIn, to match every namespace (kubernetes/kubernetes#141526).

# ---- Nodes

zone_key: topology.kubernetes.io/zone
zone: <z1|z2|z3>
some_node: node-<0|1|2|3|4|5|6|7>
node: >
  {apiVersion: v1, kind: Node,
   metadata: {name: $name, labels: {kubernetes.io/hostname: $name, <88?$zone_key: $zone,>
     <75?rack: <r1|r2|r3|r4>,> <85?disk: <ssd|hdd>,> <70?generation: "<1|2|3|10|new>",>}},
   spec: {<9?unschedulable: true,> taints: [<18?{key: dedicated, value: <ml|web>, effect: $effect},>
     <10?{key: spot, effect: $effect},>]},
   status: {conditions: [{type: Ready, status: "True"}],
     allocatable: {cpu: <8|16|16|32|7500m>, memory: <16Gi|32Gi|64Gi|20G>, pods: <85?110|<2|4>>,
       <70?ephemeral-storage: 100Gi,> <60?nvidia.com/gpu: <2|4|8>,> <60?example.com/link: 2,>
       <40?hugepages-2Mi: 2Gi,>}}}
effect: <NoSchedule|NoSchedule|NoExecute|PreferNoSchedule>
csi_node: >
  {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: $name},
   spec: {drivers: [<90?{name: a.example.com, nodeID: $name, <85?allocatable: {count: <1|1|2|3>}>},>
     <70?{name: b.example.com, nodeID: $name, <60?allocatable: {count: <1|2>}>},>]}}

# ---- Namespaces and classes

namespace_labels: >
  {metadata: {labels: {team: <red|blue|null>, stage: <prod|null>,
    resource.kubernetes.io/admin-access: "true"}}}
runtime_class: >
  {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: sandbox,
   overhead: {podFixed: {cpu: <1|2>, memory: 1Gi}},
   scheduling: {nodeSelector: {generation: "2"}, tolerations: [{key: spot, operator: Exists}]}}

# ---- Storage

driver: <a|a|a|b>.example.com
storage_classes: >
  [{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: anywhere},
    provisioner: $driver, volumeBindingMode: WaitForFirstConsumer},
   {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: zonal},
    provisioner: $driver, volumeBindingMode: WaitForFirstConsumer,
    allowedTopologies: [{matchLabelExpressions: [{key: $zone_key, values: <[z1]|[z2, z3]>}]},
      <40?{matchLabelExpressions: [{key: rack, values: [r1, r2]}, {key: disk, values: [ssd]}]}>]},
   {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local},
    provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer},
   {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: immediate},
    provisioner: $driver, volumeBindingMode: Immediate},
   {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: stuck, namespace: $ns0},
    spec: {storageClassName: <immediate|gone>, accessModes: [ReadWriteMany], $claim_size}}]
claim_size: "resources: {requests: {storage: <1|5|10>Gi}}"
shared_volume: "[$bound_claim [ReadWriteMany]}}, $bound_volume [ReadWriteMany]}}]"
solo_volume: "[$bound_claim [ReadWriteOncePod]}}, $bound_volume [ReadWriteOncePod]}}]"
bound_claim: >
  {apiVersion: v1, kind: PersistentVolumeClaim,
   metadata: {name: $name, namespace: $ns0, annotations: {pv.kubernetes.io/bind-completed: "yes"}},
   spec: {volumeName: $name, storageClassName: immediate, $claim_size, accessModes:
bound_volume: >
  {apiVersion: v1, kind: PersistentVolume,
   metadata: {name: $name, labels: {<35?<80?$zone_key|failure-domain.beta.kubernetes.io/zone>:
     <$zone|z1__z2|z2__z3>>}},
   spec: {capacity: {storage: 10Gi}, storageClassName: immediate,
     claimRef: {namespace: $ns0, name: $name}, csi: {driver: $driver, volumeHandle: $name},
     <35?nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [$node_rule]},
       <30?{matchExpressions: [$node_rule]}>]}},>
     accessModes:
waiting_claim: >
  {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: $name, namespace: $ns0},
   spec: {accessModes: [ReadWriteOnce], $claim_size, storageClassName: <anywhere|zonal|zonal|local|
     local, <30?selector: {matchLabels: {speed: fast}},> <15?volumeMode: Block>>}}
# Named after its node, which is how the test learns where the scheduler put a pod that takes it.
local_volume: >
  {apiVersion: v1, kind: PersistentVolume, metadata: {name: $name, labels: {<50?speed: fast>}},
   spec: {capacity: {storage: <1|5|10|20>Gi}, storageClassName: local, local: {path: /mnt/disk},
     accessModes: [<90?ReadWriteOnce|ReadOnlyMany>], <15?volumeMode: Block,>
     nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [
       {key: kubernetes.io/hostname, operator: In, values: [$name]}]}]}}}}
shared_claim: "persistentVolumeClaim: {claimName: shared-<0|1|2|3|4|5|6>}"
bound_volumes: >
  <40?{name: a, $shared_claim}, <30?{name: b, $shared_claim},>>
  <12?{name: c, persistentVolumeClaim: {claimName: solo-<0|1|2>}},>
faulty_volume: "{name: d, persistentVolumeClaim: {claimName: <stuck|stuck|absent>}},"
a_waiting_volume: "{name: waiting, persistentVolumeClaim: {claimName: waiting-$index}},"

# ---- Devices. The notation has no way to write <, > or |, so selectors spell them as YAML escapes.

dra: "apiVersion: resource.k8s.io/v1"
device_classes: >
  [{$dra, kind: DeviceClass, metadata: {name: gpu.example.com},
    spec: {selectors: [{cel: {expression: "device.driver == 'gpu.example.com'"}}]}},
   {$dra, kind: DeviceClass, metadata: {name: choice},
    spec: {selectors: [{cel: {expression: "device.driver == 'gpu.example.com'"}}, $gpu_selector]}},
   {$dra, kind: DeviceClass, metadata: {name: link},
    spec: {selectors: [{cel: {expression: "device.driver == 'link.example.com'"}}]}}]

node_slices: >
  [{$slice_head $name}, spec: {$gpu_pool 2, resourceSliceCount: 1},
     devices: [{name: a, $gpu}, {name: b, $gpu}, <80?{name: c, $gpu}, {name: d, $gpu},>
       <40?{name: e, $gpu}, {name: f, $gpu},>]}},
   <30?{$slice_head $name.old}, spec: {$gpu_pool 1, resourceSliceCount: 1},
     devices: [{name: a, $gpu}, {name: x, $gpu}, {name: z, $gpu}]}},>
   <50?{$slice_head $name-links}, spec: {driver: link.example.com, nodeName: $name,
     pool: {name: $name, generation: 1, resourceSliceCount: 1},
     devices: [{name: a, $link}, <50?{name: b, $link}>]}}>]
roaming_slice: >
  {$slice_head $name}, spec: {driver: link.example.com,
     <25?allNodes: true|nodeSelector: {nodeSelectorTerms: [{matchExpressions: [$node_rule]}]}>,
     pool: {name: $name, generation: 1, resourceSliceCount: 1}, devices: [{name: a, $link}]}}
slice_head: "$dra, kind: ResourceSlice, metadata: {name:"
gpu_pool: "driver: gpu.example.com, nodeName: $name, pool: {name: $name, generation:"
numa: "example.com/numa: {int: <0|1>}"
link: "attributes: {$numa}"
gpu: >
  capacity: {memory: {value: <40Gi|80Gi|81920Mi|80G>}},
  attributes: {model: {string: <A100-SXM|H100-SXM|H100-PCIe>}, index: {int: <0|1|2|3>}, <90?$numa,>
    firmware: {version: <1.9.0|1.10.0|1.10.0-rc.2|1.10.0-rc.10|2.0.0+b1>}, <60?ecc: {bool: <true|false>},>
    <85?<|gpu.example.com/>island: <{int: 0}|{int: 0}|{int: 1}|{string: "0"}>>}

lt: \x3c
gt: \x3e
or: \x7c\x7c
relation: <==|!=|$lt|$lt=|$gt|$gt=>
a: device.attributes['gpu.example.com']
memory: device.capacity['gpu.example.com'].memory
size: quantity('<40Gi|80Gi|80G|0.078125Ti>')
firmware: semver('<1.9.0|1.10.0|1.10.0-rc.3|2.0.0>')
gpu_test: >-
  <$memory.compareTo($size) $relation 0|$memory.<isGreaterThan|isLessThan>($size)|$memory == $size|
   $a.firmware.compareTo($firmware) $relation 0|$a.firmware.<isGreaterThan|isLessThan>($firmware)|
   $a.firmware <==|!=> $firmware|$a.firmware.<major|minor>() $relation <1|10>|
   $a.index $relation <1|2>|$a['index'] % 2 == 0|$a.index in [0, <1|3>]|
   $a.model $relation 'H100-PCIe'|$a.model in ['A100-SXM', 'H100-PCIe']|
   $a.model.<startsWith('H')|endsWith('SXM')|contains('0-P')|lowerAscii().matches('^h[0-9]+-s.*')>|
   (has($a.ecc) && $a.ecc)|($a.ecc $or !('ecc' in $a))|(has($a.island) ? $a.island == 0 : false)|
   'example.com' in device.attributes|has(device.attributes['other.example.com'].x)|
   cel.bind(g, $a, g.index != 0 && g.model != 'A100-SXM')>
gpu_selector: '{cel: {expression: "<$gpu_test|$gpu_test|!($gpu_test)|$gpu_test <&&|$or> $gpu_test>"}}'
gpus: "deviceClassName: <75?gpu.example.com|choice>, selectors: [<65?$gpu_selector>]"
some_gpus: "$gpus, count: <1|1|2|2|3>"
claim_devices: >
  <72?{requests: [{name: one, <80?exactly: {$some_gpus}|
         firstAvailable: [{name: first, $gpus, count: <2|4>}, {name: second, $some_gpus}]>},
       <35?{name: two, exactly: {<30?$gpus|deviceClassName: link>}}>],
     constraints: [<40?{requests: [one], matchAttribute: gpu.example.com/island},>
       <25?{matchAttribute: example.com/numa}>]}|
   {requests: [{name: one, exactly: {<$gpus, allocationMode: All|$some_gpus, adminAccess: true|
     deviceClassName: link, count: <1|2>|deviceClassName: <gone|gpu.example.com,
       selectors: [{cel: {expression: "$a.absent == 1"}}]>>}}]}>
claim_template: >
  {$dra, kind: ResourceClaimTemplate, metadata: {name: $name, namespace: $ns0},
   spec: {spec: {devices: $claim_devices}}}
named_claim: >
  {$dra, kind: ResourceClaim, metadata: {name: $name, namespace: $ns0}, spec: {devices: $claim_devices}}

# Little else keeps it from a node, so that its claims decide.
device_probe: >
  {metadata: {name: $name, labels: $labels, namespace: $ns0},
   spec: {restartPolicy: Never, containers: [{name: main, image: main}], tolerations: [{operator: Exists}],
     <25?nodeSelector: {$zone_key: $zone},>
     resourceClaims: [<75?$own_claim, <20?$named_entry>|$named_entry>]}}
own_claim: "{name: own, resourceClaimTemplateName: template-<0|1|2|3|4|5|6|7|8|9>}"
named_entry: "{name: named, resourceClaimName: named-<0|1>}"

# ---- Pods

probe: >
  {metadata: {name: $name, labels: $labels, namespace: <70?$ns0},
     spec: {volumes: [$bound_volumes <4?$faulty_volume> <20?$waiting_volume>],|<$ns1|$ns2>}, spec: {>
   restartPolicy: Never, <14?schedulerName: picky,> <3?runtimeClassName: sandbox,> $containers
   <8?nodeSelector: {<disk: ssd|$zone_key: $zone|disk: ssd, rack: r1>},>
   tolerations: [<45?$toleration,> <20?$toleration,>],
   affinity: {<18?nodeAffinity: {$required: {nodeSelectorTerms: [$node_term, <35?$node_term>]}},>
     <12?podAffinity: {$required: [$pod_term, <15?$pod_term>]},>
     <17?podAntiAffinity: {$required: [$pod_term, <20?$pod_term>]},>},
   topologySpreadConstraints: [<17?{topologyKey: $zone_key, $wide_spread},>
     <6?{topologyKey: rack, $wide_spread},>
     <10?{topologyKey: kubernetes.io/hostname, <95?labelSelector: $any_selector, $spread_keys>
       $spread_options},>]}}
resident: >
  {apiVersion: v1, kind: Pod,
   metadata: {name: $name, labels: $labels, namespace: <70?$ns0}, spec: {volumes: [$bound_volumes],|
     <$ns1|$ns2>}, spec: {>
   nodeName: $some_node, $containers
   affinity: {<15?podAntiAffinity: {$required: [$pod_term]},> <8?podAffinity: {$required: [$pod_term]}>}}}
# It has no app label, so that only rules about single nodes select it.
nominee: >
  {apiVersion: v1, kind: Pod, metadata: {name: $name, namespace: $ns0, labels: {held: "yes"}},
   spec: {schedulingGates: [{name: example.com/hold}], volumes: [<40?{name: a, $shared_claim}>],
     containers: [{name: main, image: main, ports: [<40?$port>],
       resources: {requests: {cpu: <2|4|7|14>}, <40?limits: {nvidia.com/gpu: 2}>}}]}}
nomination: "{status: {nominatedNodeName: $some_node}}"
ending: "{status: {phase: <Succeeded|Failed>}}"

required: requiredDuringSchedulingIgnoredDuringExecution
labels: "{app: <a|b|c|d>, <60?tier: <front|back>,> <75?run: <one|two>,>}"

containers: >
  initContainers: [<12?{name: first, image: main, resources: {requests: {cpu: <1|4|7|12>}},
      <20?ports: [{containerPort: 90, hostPort: 8000}]>},>
    <12?{name: sidecar, image: main, restartPolicy: Always, resources: $small},>
    <8?{name: last, image: main, resources: {<requests|limits>: {cpu: <2|6|7>, memory: <1|12>Gi}}},>],
  containers: [<15?{name: helper, image: main, resources: $small},>
    {name: main, image: main, resources: $resources,
     <94?ports: [<30?$port, <20?{containerPort: 81, hostPort: 9000}>>]}],|
         ports: [{containerPort: <8000|8001|9000>}]}], hostNetwork: true,>
small: "{requests: {cpu: <100m|500m|1>, memory: <100Mi|1Gi>}}"
resources: >
  <10?{}|{requests: {<85?cpu: <100m|500m|500m|1|1|2|4|8>,> <70?memory: <1Gi|1Gi|2G|4Gi|16Gi>,>
      <6?ephemeral-storage: <40|60>Gi,>},
    limits: {<18?nvidia.com/gpu: <1|1|2|4>,> <7?example.com/link: <1|2>,>
      <8?cpu: 8, <40?hugepages-2Mi: 1Gi>>}}>
port: >
  {containerPort: 80, hostPort: <8000|8000|8001>, <20?protocol: UDP,>
   <30?hostIP: <0.0.0.0|192.0.2.1|192.0.2.2>>}

toleration: >
  <{key: dedicated, value: <ml|web>, <50?effect: $effect>}|
   {key: <dedicated|spot>, operator: Exists, <50?effect: $effect>}|
   {key: spot, operator: Equal}|
   <50?{operator: Exists, <40?effect: $effect>}|{key: node.kubernetes.io/unschedulable, operator: Exists}>>

node_term: >
  <96?{matchExpressions: [<88?$node_rule, <30?$node_rule>>],
       <15?matchFields: [{key: metadata.name, operator: <In|NotIn|NotIn>, values: [$some_node]}]>}|{}>
node_rule: >
  <{key: $zone_key, operator: <In|In|NotIn>, values: [$zone, $zone]}|
   {key: <disk|rack>, operator: <Exists|Exists|DoesNotExist>}|
   {key: disk, operator: <In|NotIn>, values: [<ssd|hdd>]}|
   {key: generation, operator: <Gt|Lt>, values: ["<1|2|3>"]}>

pod_term: <50?$host_term|$wide_term>
host_term: >
  {topologyKey: kubernetes.io/hostname, <97?labelSelector: $any_selector, $term_keys> $namespaces}
wide_term: >
  {topologyKey: <$zone_key|$zone_key|rack>, labelSelector: $wide_selector, $term_keys $namespaces}
term_keys: "<30?<70?matchLabelKeys|mismatchLabelKeys>: [run],>"
namespaces: >
  <25?namespaces: [<$ns0|$ns1>, <50?$ns2>],>
  <30?namespaceSelector: <{}|{matchLabels: {team: <red|blue>}}|
    {matchExpressions: [<$label_demanded|{key: stage, operator: Exists},>
      <{key: stage, operator: DoesNotExist}|{key: team, operator: NotIn, values: [red]}|>]}>,>
some_label: "{key: kubernetes.io/metadata.name, operator: Exists},"
app_selector: >
  <{matchLabels: {app: <a|b|c|d>}}|
   {matchLabels: {app: <a|b|c|d>, <40?tier: <front|back>>}}|
   {matchExpressions: [{key: app, operator: In, values: [<a|b>, <c|d>]},
     <40?{key: tier, operator: <NotIn, values: [back]|Exists|DoesNotExist>}>]}>
any_selector: >
  <75?$app_selector|<{}|{matchExpressions: [{key: app, operator: NotIn, values: [a, b]}]}|
    {matchExpressions: [{key: <held|tier>, operator: Exists}]}>>

wide_spread: "labelSelector: $wide_selector, $spread_keys $spread_options"
spread_keys: "<30?matchLabelKeys: [run],>"
spread_options: >
  maxSkew: <1|1|1|2>, <30?nodeAffinityPolicy: <Honor|Ignore>,> <35?nodeTaintsPolicy: <Honor|Ignore>,>
  whenUnsatisfiable: <92?DoNotSchedule, <25?minDomains: <2|3|4|20>>|ScheduleAnyway>
