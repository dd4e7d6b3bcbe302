# What nobody but musterd may do to queued work. The API server applies these rules by itself, after
# the webhook, so they hold while musterd is down. While it is up, the webhook has already undone
# most of what they would refuse. docs/security.md explains them.
#
# The API server converts each object anew for every policy that might match it, which costs more than
# the rules do. So a new rule joins a policy that is here.
#
# Each is in force only through its binding. `muster uninstall` deletes those first.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: muster-annotations
  labels: {app.kubernetes.io/name: muster}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, muster-system]}
    # Pods, Jobs and every custom resource, since any of those may be a configured kind. The status
    # of a custom resource cannot change its annotations.
    resourceRules:
    - {operations: [UPDATE], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"],
       scope: Namespaced}
    - {operations: [UPDATE], apiGroups: ["", batch], apiVersions: [v1],
       resources: [pods/status, jobs/status]}
    excludeResourceRules:
    - {operations: [UPDATE], apiGroups: ["", batch], apiVersions: ["*"],
       resources: [configmaps, cronjobs, endpoints, events, limitranges, persistentvolumeclaims,
                   podtemplates, replicationcontrollers, resourcequotas, secrets, serviceaccounts,
                   services]}
    - {operations: [UPDATE], apiVersions: ["*"], resources: ["*"],
       apiGroups: [apps, autoscaling, coordination.k8s.io, discovery.k8s.io, events.k8s.io,
                   muster.dev, networking.k8s.io, policy, rbac.authorization.k8s.io,
                   resource.k8s.io, storage.k8s.io]}
  matchConditions:
  - name: concerns-the-queue
    expression: >-
      (object.metadata.?annotations != oldObject.metadata.?annotations ||
       object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences) &&
      [object, oldObject].exists(either,
        either.metadata.?annotations.orValue({}).exists(key, key.startsWith('muster.dev/'))) &&
      !has(oldObject.metadata.deletionTimestamp) &&
      request.userInfo.username != 'system:serviceaccount:muster-system:muster'
  variables:
  - {name: was, expression: "oldObject.metadata.?annotations.orValue({})"}
  - {name: now, expression: "object.metadata.?annotations.orValue({})"}
  - name: changed
    expression: >-
      ['submitted', 'submitter', 'admitted', 'state', 'met', 'claimed', 'evictions', 'granted',
       'guest', 'id', 'suspended-by', 'member-of', 'role', 'gang', 'gang-size', 'runtime',
       'preemptible', 'granted-time', 'overran'
      ].map(name, 'muster.dev/' + name).filter(key, variables.was[?key] != variables.now[?key])
  - {name: isQueued, expression: "'muster.dev/submitted' in variables.was"}
  - {name: isPod, expression: "request.resource.group == '' && request.kind.kind == 'Pod'"}
  # Of any other kind, only the webhook knows the suspend flag. For those it fails closed.
  - name: isBuiltIn
    expression: >-
      request.resource.group in ['', 'batch', 'jobset.x-k8s.io', 'kubeflow.org', 'ray.io',
        'trainer.kubeflow.org', 'leaderworkerset.x-k8s.io', 'sparkoperator.k8s.io']
  - name: suspended
    expression: >-
      [oldObject, object].map(either, either.?spec.?suspend.orValue(false) == true ||
                                      either.?spec.?runPolicy.?suspend.orValue(false) == true)
  # As `muster requeue` and `muster release` write it.
  - name: returnsToLine
    expression: >-
      !('muster.dev/admitted' in variables.now) && !('muster.dev/state' in variables.now) &&
      (!variables.isBuiltIn || variables.suspended[1])
  - name: forged
    expression: >-
      variables.changed.filter(key,
        !(key in ['muster.dev/gang', 'muster.dev/gang-size', 'muster.dev/runtime',
                  'muster.dev/preemptible']) &&
        !(key in ['muster.dev/admitted', 'muster.dev/state', 'muster.dev/suspended-by'] &&
          !(key in variables.now) && variables.returnsToLine) &&
        !(key == 'muster.dev/suspended-by' && variables.isQueued &&
          (!variables.isBuiltIn || variables.suspended == [false, true])))
  - name: controllers
    expression: >-
      [oldObject, object].map(either, either.metadata.?ownerReferences.orValue([]).filter(owner,
        owner.?controller.orValue(false)))
  # An operator may copy what it likes to the children of its objects, where Muster ignores it.
  - name: byOperator
    expression: >-
      !(variables.isPod && variables.isQueued && !('muster.dev/member-of' in variables.was)) &&
      variables.controllers[0].exists(owner,
        authorizer.group(request.resource.group).resource(request.resource.resource)
          .check('create').allowed() ||
        authorizer.group(owner.apiVersion.contains('/') ? owner.apiVersion.split('/')[0] : '')
          .resource(owner.kind.lowerAscii() + 's').subresource('finalizers')
          .namespace(request.namespace).check('update').allowed())
  # The answers to named checks that have changed. Muster reads them only beside this stamp, and
  # never on the pod of a queued owner.
  - name: answers
    expression: >-
      !('muster.dev/submitted' in variables.now) ||
      variables.isPod && 'muster.dev/member-of' in variables.now ? [] :
        variables.now.filter(key, key.startsWith('checks.muster.dev/') &&
          (!variables.isQueued || variables.was[?key] != variables.now[?key])) +
        variables.was.filter(key, key.startsWith('checks.muster.dev/') && variables.isQueued &&
          !(key in variables.now))
  # One expression can afford only two questions to the authorizer. docs/checks.md has the Role.
  - name: mayAnswer
    expression: >-
      authorizer.group('muster.dev').resource('checks').namespace(request.namespace)
        .name(variables.answers.size() == 1 ? variables.answers[0].split('/')[1] : '')
        .check('answer').allowed()
  - name: isCopyToChild
    expression: >-
      request.resource.group != '' && variables.controllers[0].exists(owner,
        owner.apiVersion.split('/')[0] in
          ['jobset.x-k8s.io', 'kubeflow.org', 'ray.io', 'trainer.kubeflow.org',
           'leaderworkerset.x-k8s.io', 'sparkoperator.k8s.io']) &&
      authorizer.group(request.resource.group).resource(request.resource.resource)
        .check('create').allowed()
  validations:
  - expression: "variables.answers.size() == 0 || variables.mayAnswer || variables.isCopyToChild"
    messageExpression: >-
      'only the controller of that check may change the annotation ' + variables.answers[0] +
      '. It needs the verb answer on checks.muster.dev, and answers one check in each write'
    reason: Forbidden
  - expression: >-
      variables.forged.size() == 0 ||
      !(variables.isPod && variables.forged.exists(key,
          key in ['muster.dev/member-of', 'muster.dev/role'])) && variables.byOperator
    messageExpression: >-
      'only Muster may change the annotation ' + variables.forged[0] + '. Leave it as it is: use ' +
      'kubectl apply or edit rather than replace. To go sooner, set muster.dev/priority-class'
    reason: Forbidden
  - expression: >-
      !variables.isQueued ||
      !variables.changed.exists(key, key in ['muster.dev/gang', 'muster.dev/gang-size'])
    message: >-
      the annotations muster.dev/gang and muster.dev/gang-size cannot change. Delete the workload
      and create it again
    reason: Forbidden
  - expression: >-
      variables.was[?'muster.dev/queued'] == variables.now[?'muster.dev/queued'] ||
      variables.now[?'muster.dev/queued'].orValue('') != (variables.isQueued ? 'false' : 'true') ||
      !variables.isQueued && variables.byOperator
    message: >-
      an existing workload cannot join the queue or leave it. Delete it and create it again; or, to
      keep it from starting, use muster hold
    reason: Forbidden
  - expression: >-
      !variables.isQueued || !('muster.dev/admitted' in variables.was) ||
      !variables.changed.exists(key, key in ['muster.dev/runtime', 'muster.dev/preemptible']) ||
      !variables.isBuiltIn || variables.suspended[0]
    message: >-
      the annotations muster.dev/runtime and muster.dev/preemptible cannot change while the workload
      is admitted. Suspend it first, which stops its pods
    reason: Forbidden
  # It would pass for a part of that owner, and so drop out of the queue.
  - expression: >-
      !variables.isQueued || variables.controllers[1].all(owner, owner in variables.controllers[0])
    message: >-
      a queued workload cannot get a new controller. Use an owner reference without
      "controller: true", which garbage collection follows just the same
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: muster-annotations
  labels: {app.kubernetes.io/name: muster}
spec: {policyName: muster-annotations, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: muster-specs
  labels: {app.kubernetes.io/name: muster}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, muster-system]}
    resourceRules:
    - {operations: [UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods, pods/resize]}
    - {operations: [UPDATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs]}
    - {operations: [UPDATE], apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2],
       resources: [jobsets]}
    - {operations: [UPDATE], apiGroups: [kubeflow.org], apiVersions: [v1],
       resources: [pytorchjobs, tfjobs, xgboostjobs, jaxjobs, paddlejobs, mpijobs]}
    - {operations: [UPDATE], apiGroups: [kubeflow.org], apiVersions: [v2beta1],
       resources: [mpijobs]}
    - {operations: [UPDATE], apiGroups: [trainer.kubeflow.org], apiVersions: [v1alpha1],
       resources: [trainjobs]}
    - {operations: [UPDATE], apiGroups: [ray.io], apiVersions: [v1],
       resources: [rayjobs, rayclusters]}
    - {operations: [UPDATE], apiGroups: [leaderworkerset.x-k8s.io], apiVersions: [v1],
       resources: [leaderworkersets]}
    - {operations: [UPDATE], apiGroups: [sparkoperator.k8s.io], apiVersions: [v1beta2],
       resources: [sparkapplications]}
  matchConditions:
  # A child may have no sign of the queue but the gate in its templates.
  - name: may-concern-the-queue
    expression: >-
      request.userInfo.username != 'system:serviceaccount:muster-system:muster' &&
      !has(oldObject.metadata.deletionTimestamp) && object.?spec != oldObject.?spec
  variables:
  - {name: annotations, expression: "oldObject.metadata.?annotations.orValue({})"}
  - {name: isQueued, expression: "'muster.dev/submitted' in variables.annotations"}
  # The pod templates before and after. A pod is its own. A missing one that the operator would make
  # up counts as empty. A TrainJob has only places from which its JobSet takes the marks.
  - name: templates
    expression: >-
      [oldObject, object].map(either, [either.?spec.orValue({})].map(spec,
        request.kind.kind == 'Pod' ? dyn([either]) :
        request.kind.kind == 'Job' ? dyn([spec.template]) :
        request.kind.kind == 'JobSet' ? dyn(spec.?replicatedJobs.orValue([]).map(job,
          job.?template.?spec.?template.orValue({}))) :
        request.resource.group == 'kubeflow.org' ? dyn([spec[?{
            'PyTorchJob': 'pytorchReplicaSpecs', 'TFJob': 'tfReplicaSpecs',
            'XGBoostJob': 'xgbReplicaSpecs', 'JAXJob': 'jaxReplicaSpecs',
            'PaddleJob': 'paddleReplicaSpecs', 'MPIJob': 'mpiReplicaSpecs'
          }[request.kind.kind]].orValue({})].map(roles,
          roles.map(role, roles[role].?template.orValue({})))[0]) :
        request.resource.group == 'ray.io' ? dyn([spec.?rayClusterSpec.orValue(spec)].map(cluster,
          ([cluster.?headGroupSpec.orValue({})] + cluster.?workerGroupSpecs.orValue([])).map(group,
            group.?template.orValue({})))[0] +
          (oldObject.?spec.?submitterPodTemplate.?spec.hasValue() ?
            [spec.?submitterPodTemplate.orValue({})] : [])) :
        request.kind.kind == 'SparkApplication' ? dyn(['driver', 'executor'].map(role,
          spec[?role].?template.orValue({}))) :
        request.kind.kind == 'LeaderWorkerSet' ? dyn(['leaderTemplate', 'workerTemplate'].map(role,
          spec.?leaderWorkerTemplate[?role].?spec.hasValue(), spec.leaderWorkerTemplate[role])) :
        dyn(spec.?runtimePatches.orValue([]).map(patch,
            patch.?manager.orValue('') == 'muster.dev/queue',
            patch.?trainingRuntimeSpec.?template.orValue({})) +
          (has(spec.annotations) ? [dyn({'metadata': spec})] : [])))[0])
  - name: gated
    expression: >-
      variables.templates.map(templates, templates.map(template,
        template.?spec.?schedulingGates.orValue([]).exists(gate,
          gate.?name.orValue('') == 'muster.dev/gang')))
  - name: families
    expression: >-
      variables.templates.map(templates, templates.map(template,
        template.?metadata.?annotations[?'muster.dev/member-of'].orValue('')))
  - name: roles
    expression: >-
      variables.templates.map(templates, templates.map(template,
        template.?metadata.?annotations[?'muster.dev/role'].orValue('')))
  - name: isOurs
    expression: >-
      variables.isQueued || true in variables.gated[0] ||
      variables.families[0].exists(family, family != '')
  - name: suspended
    expression: >-
      [oldObject, object].map(either, either.?spec.?suspend.orValue(false) == true ||
                                      either.?spec.?runPolicy.?suspend.orValue(false) == true)
  # A released pod of a plain Job bears no sign at all, except by its namespace.
  - name: isAdmitted
    expression: >-
      request.kind.kind == 'Pod' ?
        variables.isOurs || has(namespaceObject.metadata.labels) &&
          'muster.dev/queue-all' in namespaceObject.metadata.labels &&
          namespaceObject.metadata.labels['muster.dev/queue-all'] == 'true' &&
          oldObject.metadata.?ownerReferences.orValue([]).exists(owner, owner.kind == 'Job') :
        'muster.dev/admitted' in variables.annotations && !variables.suspended[0]
  validations:
  # An operator may resume a child onto which it has copied stamps.
  - expression: >-
      !variables.isQueued || !variables.suspended[0] || variables.suspended[1] ||
      oldObject.metadata.?ownerReferences.orValue([]).exists(o, o.?controller.orValue(false)) &&
      authorizer.group(request.resource.group).resource(request.resource.resource)
        .check('create').allowed()
    message: >-
      a queued workload starts at its turn, and only Muster may resume it. Leave "suspend" out of
      its manifest; to lift a hold, use muster release
    reason: Forbidden
  - expression: "!(true in variables.gated[0]) || !(false in variables.gated[1])"
    message: >-
      only Muster may lift the scheduling gate muster.dev/gang. Keep it in the pod and in every pod
      template; muster why says what the workload waits for
    reason: Forbidden
  # It would join the line as of its creation.
  - expression: "variables.isOurs || !(true in variables.gated[1])"
    message: >-
      an existing workload cannot join the queue by the gate muster.dev/gang. Delete it and create
      it again with the annotation muster.dev/queued
    reason: Forbidden
  - expression: >-
      !variables.isOurs && variables.families[1].all(family, family == '') ||
      variables.families[1].size() > 0 &&
      variables.families[1].all(family, family in variables.families[0]) &&
      (variables.roles[0].size() != variables.roles[1].size() ||
       sets.equivalent(variables.roles[0], variables.roles[1]))
    message: >-
      only Muster may change the annotations muster.dev/member-of and muster.dev/role. Keep them in
      every pod template; to rename a role, delete the workload and create it again
    reason: Forbidden
  - expression: >-
      !variables.isOurs ||
      variables.templates[0].exists(template, template.?spec.?nodeName.orValue('') != '') ||
      variables.templates[1].all(template, template.?spec.?nodeName.orValue('') == '')
    message: >-
      a queued workload may not set nodeName, which bypasses the scheduler. Use a nodeSelector on
      kubernetes.io/hostname instead
    reason: Forbidden
  # As quantities, since an operator writes them back in its own spelling. More pods need no rule:
  # they are born gated, and stay so unless there is a turn for them.
  - expression: >-
      !variables.isAdmitted || variables.templates[1].all(now, now in variables.templates[0] ||
        variables.templates[0].all(was,
          was.?metadata.?annotations[?'muster.dev/role'] !=
            now.?metadata.?annotations[?'muster.dev/role'] ||
          [[was, now].map(template, template.?spec.?containers.orValue([]) +
            template.?spec.?initContainers.orValue([]) + [template.?spec.orValue({})])].all(parts,
            parts[1].all(part, ['requests', 'limits'].all(side,
              part.?resources[?side].orValue({}).all(resource, parts[0].exists(old,
                old.?name == part.?name && old.?resources[?side][?resource].hasValue() &&
                !quantity(string(part.resources[side][resource])).isGreaterThan(
                  quantity(string(old.resources[side][resource]))))))))))
    message: >-
      admitted work cannot ask for more than it was admitted with. Suspend the workload, change it
      and use muster release; or submit a bigger one
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: muster-specs
  labels: {app.kubernetes.io/name: muster}
spec: {policyName: muster-specs, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: muster-creations
  labels: {app.kubernetes.io/name: muster}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, muster-system]}
    resourceRules:
    - {operations: [CREATE], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"],
       scope: Namespaced}
    excludeResourceRules:
    - {operations: [CREATE], apiGroups: ["", batch], apiVersions: ["*"],
       resources: [bindings, configmaps, cronjobs, endpoints, events, limitranges,
                   persistentvolumeclaims, podtemplates, replicationcontrollers, resourcequotas,
                   secrets, serviceaccounts, services]}
    - {operations: [CREATE], apiVersions: ["*"], resources: ["*"],
       apiGroups: [apps, autoscaling, coordination.k8s.io, discovery.k8s.io, events.k8s.io,
                   muster.dev, networking.k8s.io, policy, rbac.authorization.k8s.io,
                   resource.k8s.io, storage.k8s.io]}
  matchConditions:
  - name: is-marked-or-queued
    expression: >-
      object.?metadata.?annotations.orValue({}).exists(key,
        key in ['muster.dev/member-of', 'muster.dev/submitted'])
  variables:
  - name: isMember
    expression: "request.resource.group == '' && 'muster.dev/member-of' in object.metadata.annotations"
  - name: answers
    expression: >-
      variables.isMember || !('muster.dev/submitted' in object.metadata.annotations) ? [] :
        object.metadata.annotations.filter(key, key.startsWith('checks.muster.dev/'))
  validations:
  # Whoever creates it may be passing on a tenant's template, as the CronJob controller does.
  - expression: variables.answers.size() == 0
    messageExpression: >-
      'a workload cannot be created with the answer to a check. Take off the annotation ' +
      variables.answers[0]
    reason: Forbidden
  # The pods of queued owners never reach the webhook, so they must be born gated.
  - expression: >-
      !variables.isMember ||
      object.spec.?schedulingGates.orValue([]).exists(gate, gate.name == 'muster.dev/gang')
    message: >-
      a pod with the annotation muster.dev/member-of must have the scheduling gate muster.dev/gang.
      If it is a copy of a queued pod, take off its muster.dev annotations
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: muster-creations
  labels: {app.kubernetes.io/name: muster}
spec: {policyName: muster-creations, validationActions: [Deny]}
---
# What has a controller may be left unqueued even where all are queued, so it must really have one.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: muster-queue-all
  labels: {app.kubernetes.io/name: muster}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, muster-system]}
      - {key: muster.dev/queue-all, operator: In, values: ["true"]}
    resourceRules:
    - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
    - {operations: [CREATE], apiVersions: ["*"],
       apiGroups: [batch, jobset.x-k8s.io, kubeflow.org, trainer.kubeflow.org, ray.io,
                   leaderworkerset.x-k8s.io, sparkoperator.k8s.io],
       resources: [jobs, jobsets, pytorchjobs, tfjobs, xgboostjobs, jaxjobs, paddlejobs, mpijobs,
                   trainjobs, rayjobs, rayclusters, leaderworkersets, sparkapplications]}
  matchConditions:
  # The webhook lets nothing be born with a stamp but what it has queued itself.
  - name: is-not-held
    expression: >-
      request.kind.kind == 'Pod' ?
        !object.spec.?schedulingGates.orValue([]).exists(gate, gate.name == 'muster.dev/gang') :
        !object.metadata.?annotations[?'muster.dev/submitted'].hasValue()
  validations:
  - expression: >-
      object.metadata.?ownerReferences.orValue([]).all(owner, !owner.?controller.orValue(false) ||
        authorizer.group(request.resource.group).resource(request.resource.resource)
          .check('create').allowed() ||
        authorizer.group(owner.apiVersion.contains('/') ? owner.apiVersion.split('/')[0] : '')
          .resource(owner.kind.lowerAscii() + 's').subresource('finalizers')
          .namespace(request.namespace).check('update').allowed())
    message: >-
      this namespace queues all work, and only an owner's operator may create its parts. Leave out
      "controller: true" from the owner reference, or add the annotation muster.dev/queued. An
      operator needs the right to update its owners' finalizers subresource
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: muster-queue-all
  labels: {app.kubernetes.io/name: muster}
spec: {policyName: muster-queue-all, validationActions: [Deny]}
