# musterd fills in each caBundle. With --webhook-url it also swaps `service` for `url`; the API
# server refuses an entry with both, so `url: null` is what lets this file be applied again.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: muster
  labels: {app.kubernetes.io/name: muster}
webhooks:
# Fails closed: a Job that asks for the queue must not run without it.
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
  rules:
  - {operations: [CREATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs]}
  matchConditions:
  - name: marked
    expression: >-
      object.metadata.?annotations.orValue({}).exists(key, key.startsWith('muster.dev/') &&
        !(key == 'muster.dev/queued' && object.metadata.annotations[key] == 'false')) ||
      object.spec.template.spec.?schedulingGates.orValue([]).exists(gate,
        gate.name == 'muster.dev/gang')

# Fails open: musterd suspends again what was resumed meanwhile, and its pods are gated anyway.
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
  - {operations: [UPDATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs]}
  matchConditions:
  - name: not-by-muster
    expression: request.userInfo.username != 'system:serviceaccount:muster-system:muster'
  - name: not-being-deleted
    expression: "!has(object.metadata.deletionTimestamp)"
  # One of our annotations or our gate has changed, or a queued Job is resumed, is given a node,
  # or is applied again without the failure rule that it got at creation.
  - name: concerns-the-queue
    expression: >-
      object.metadata.?annotations.orValue({}).exists(key, key.startsWith('muster.dev/') &&
        oldObject.metadata.?annotations[?key] != object.metadata.?annotations[?key]) ||
      oldObject.metadata.?annotations.orValue({}).exists(key, key.startsWith('muster.dev/') &&
        !object.metadata.?annotations[?key].hasValue()) ||
      object.spec.template.spec.?schedulingGates.orValue([]).exists(gate,
        gate.name == 'muster.dev/gang') !=
      oldObject.spec.template.spec.?schedulingGates.orValue([]).exists(gate,
        gate.name == 'muster.dev/gang') ||
      (oldObject.metadata.?annotations[?'muster.dev/submitted'].hasValue() ||
        oldObject.spec.template.spec.?schedulingGates.orValue([]).exists(gate,
          gate.name == 'muster.dev/gang')) && (
        oldObject.spec.?suspend.orValue(false) && !object.spec.?suspend.orValue(false) ||
        oldObject.spec.?podFailurePolicy != object.spec.?podFailurePolicy ||
        oldObject.spec.?podReplacementPolicy != object.spec.?podReplacementPolicy ||
        oldObject.spec.template.spec.?nodeName != object.spec.template.spec.?nodeName)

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
