# musterd fills in each caBundle. With --webhook-url it also swaps `service` for `url`; the API
# server refuses an entry with both, so `url: null` is what lets this file be applied again.
#
# For configured kinds and for --peers, musterd adds copies of these entries, named `kinds.…` and
# `peers.…`. So an expression must suit any kind: only a Pod, Job or CronJob has its spec read.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: muster
  labels: {app.kubernetes.io/name: muster}
webhooks:
# Fails closed: a workload that asks for the queue must not run without it.
- name: create.muster.dev
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: muster-system, name: muster}
    url: null
  failurePolicy: Fail
  sideEffects: None
  reinvocationPolicy: IfNeeded
  timeoutSeconds: 10
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, muster-system]}
    - {key: muster.dev/queue-all, operator: NotIn, values: ["true"]}
  rules:
  - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
  - {operations: [CREATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs]}
  - {operations: [CREATE], apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2],
     resources: [jobsets]}
  - {operations: [CREATE], apiGroups: [kubeflow.org], apiVersions: [v1],
     resources: [pytorchjobs, tfjobs, xgboostjobs, jaxjobs, paddlejobs, mpijobs]}
  - {operations: [CREATE], apiGroups: [kubeflow.org], apiVersions: [v2beta1], resources: [mpijobs]}
  - {operations: [CREATE], apiGroups: [trainer.kubeflow.org], apiVersions: [v1alpha1],
     resources: [trainjobs]}
  - {operations: [CREATE], apiGroups: [ray.io], apiVersions: [v1],
     resources: [rayjobs, rayclusters]}
  - {operations: [CREATE], apiGroups: [leaderworkerset.x-k8s.io], apiVersions: [v1],
     resources: [leaderworkersets]}
  - {operations: [CREATE], apiGroups: [sparkoperator.k8s.io], apiVersions: [v1beta2],
     resources: [sparkapplications]}
  matchConditions:
  # Such a pod has two of a controller, a mark and our gate. Such a Job has a controller and a
  # marked template. Either is heard all the same if it has annotations that could pass for stamps.
  - name: not-of-a-queued-owner
    expression: >-
      request.kind.kind == 'Pod' ?
        [object.metadata.?ownerReferences.orValue([]).exists(o, o.?controller.orValue(false)),
         object.metadata.?annotations[?'muster.dev/member-of'].hasValue(),
         object.spec.?schedulingGates.orValue([]).exists(gate, gate.name == 'muster.dev/gang')
        ].filter(sign, sign).size() < 2 ||
        object.metadata.?annotations[?'muster.dev/submitted'].hasValue() &&
          !object.metadata.?annotations[?'muster.dev/member-of'].hasValue() :
      !(request.resource.group == 'batch' &&
        object.metadata.?ownerReferences.orValue([]).exists(o, o.?controller.orValue(false)) &&
        object.spec.?template.?metadata.?annotations[?'muster.dev/member-of'].hasValue() &&
        !object.metadata.?annotations.orValue({}).exists(key, key.startsWith('muster.dev/')))
  - name: concerns-the-queue
    expression: >-
      ([object] + (request.resource.group != 'batch' ? [] :
        [object.spec.?template.orValue({}), object.spec.?jobTemplate.orValue({})])).exists(part,
        part.?metadata.?annotations.orValue({}).exists(key, key.startsWith('muster.dev/') &&
          !(key == 'muster.dev/queued' && part.metadata.annotations[key] == 'false'))) ||
      request.resource.group in ['', 'batch'] &&
        object.spec.?template.?spec.orValue(object.spec).?schedulingGates.orValue([]).exists(gate,
          gate.name == 'muster.dev/gang')

# The same for a namespace that queues everything, whatever it says.
- name: queue-all.muster.dev
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: muster-system, name: muster, path: /queue-all}
    url: null
  failurePolicy: Fail
  sideEffects: None
  reinvocationPolicy: IfNeeded
  timeoutSeconds: 10
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, muster-system]}
    - {key: muster.dev/queue-all, operator: In, values: ["true"]}
  rules:
  - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
  - {operations: [CREATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs]}
  - {operations: [CREATE], apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2],
     resources: [jobsets]}
  - {operations: [CREATE], apiGroups: [kubeflow.org], apiVersions: [v1],
     resources: [pytorchjobs, tfjobs, xgboostjobs, jaxjobs, paddlejobs, mpijobs]}
  - {operations: [CREATE], apiGroups: [kubeflow.org], apiVersions: [v2beta1], resources: [mpijobs]}
  - {operations: [CREATE], apiGroups: [trainer.kubeflow.org], apiVersions: [v1alpha1],
     resources: [trainjobs]}
  - {operations: [CREATE], apiGroups: [ray.io], apiVersions: [v1],
     resources: [rayjobs, rayclusters]}
  - {operations: [CREATE], apiGroups: [leaderworkerset.x-k8s.io], apiVersions: [v1],
     resources: [leaderworkersets]}
  - {operations: [CREATE], apiGroups: [sparkoperator.k8s.io], apiVersions: [v1beta2],
     resources: [sparkapplications]}
  matchConditions:
  - name: not-of-a-queued-owner
    expression: >-
      request.kind.kind == 'Pod' ?
        [object.metadata.?ownerReferences.orValue([]).exists(o, o.?controller.orValue(false)),
         object.metadata.?annotations[?'muster.dev/member-of'].hasValue(),
         object.spec.?schedulingGates.orValue([]).exists(gate, gate.name == 'muster.dev/gang')
        ].filter(sign, sign).size() < 2 ||
        object.metadata.?annotations[?'muster.dev/submitted'].hasValue() &&
          !object.metadata.?annotations[?'muster.dev/member-of'].hasValue() :
      !(request.resource.group == 'batch' &&
        object.metadata.?ownerReferences.orValue([]).exists(o, o.?controller.orValue(false)) &&
        object.spec.?template.?metadata.?annotations[?'muster.dev/member-of'].hasValue() &&
        !object.metadata.?annotations.orValue({}).exists(key, key.startsWith('muster.dev/')))
  - name: concerns-the-queue
    expression: >-
      !(request.kind.kind == 'CronJob' || request.kind.kind == 'Pod' &&
        object.metadata.?ownerReferences.orValue([]).exists(o, o.?controller.orValue(false))) ||
      [object, object.spec.?jobTemplate.orValue({})].exists(part,
        part.?metadata.?annotations.orValue({}).exists(key, key.startsWith('muster.dev/') &&
          !(key == 'muster.dev/queued' && part.metadata.annotations[key] == 'false')))

# Fails open: guards.yaml refuses what this would have undone. That cannot read a configured kind's
# templates, so the copy for those kinds fails closed.
- name: update.muster.dev
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: muster-system, name: muster}
    url: null
  failurePolicy: Ignore
  sideEffects: None
  reinvocationPolicy: IfNeeded
  timeoutSeconds: 5
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, muster-system]}
  rules:
  - {operations: [UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
  - {operations: [UPDATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs]}
  - {operations: [UPDATE], apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2],
     resources: [jobsets]}
  - {operations: [UPDATE], apiGroups: [kubeflow.org], apiVersions: [v1],
     resources: [pytorchjobs, tfjobs, xgboostjobs, jaxjobs, paddlejobs, mpijobs]}
  - {operations: [UPDATE], apiGroups: [kubeflow.org], apiVersions: [v2beta1], resources: [mpijobs]}
  - {operations: [UPDATE], apiGroups: [trainer.kubeflow.org], apiVersions: [v1alpha1],
     resources: [trainjobs]}
  - {operations: [UPDATE], apiGroups: [ray.io], apiVersions: [v1],
     resources: [rayjobs, rayclusters]}
  - {operations: [UPDATE], apiGroups: [leaderworkerset.x-k8s.io], apiVersions: [v1],
     resources: [leaderworkersets]}
  - {operations: [UPDATE], apiGroups: [sparkoperator.k8s.io], apiVersions: [v1beta2],
     resources: [sparkapplications]}
  matchConditions:
  - name: not-by-muster
    expression: request.userInfo.username != 'system:serviceaccount:muster-system:muster'
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  - name: not-of-a-queued-owner
    expression: >-
      request.kind.kind != 'Pod' ||
      !oldObject.metadata.?annotations[?'muster.dev/member-of'].hasValue()
  # One of our annotations has changed, or the spec of something that has one or has our gate.
  - name: concerns-the-queue
    expression: >-
      [object, oldObject].exists(either,
        either.metadata.?annotations.orValue({}).exists(key, key.startsWith('muster.dev/') &&
          (oldObject.metadata.?annotations[?key] != object.metadata.?annotations[?key] ||
            (key != 'muster.dev/queued' || either.metadata.annotations[key] != 'false') &&
            oldObject.?spec != object.?spec)) ||
        request.resource.group == 'batch' && (
          either.spec.?jobTemplate.?metadata.?annotations.orValue({}).exists(key,
            key.startsWith('muster.dev/')) ||
          either.spec.?template.?spec.?schedulingGates.orValue([]).exists(gate,
            gate.name == 'muster.dev/gang')) && oldObject.spec != object.spec)

# musterd sends a dry run of one labelled Event, to learn that the API server can reach it. The API
# server loads this object as a whole, so an answer shows that the entries above are in force too.
- name: probe.muster.dev
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: muster-system, name: muster}
    url: null
  failurePolicy: Fail
  sideEffects: None
  matchPolicy: Exact
  timeoutSeconds: 2
  namespaceSelector:
    matchLabels: {kubernetes.io/metadata.name: muster-system}
  objectSelector:
    matchLabels: {muster.dev/probe: "true"}
  rules:
  - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [events]}
