# Prometheus alert rules for Muster. docs/monitoring.md says how to load them.
groups:
- name: muster
  rules:
  - alert: MusterNoLeader
    expr: absent(muster_leader == 1)
    for: 2m
    labels: {severity: critical}
    annotations:
      summary: No musterd holds the Lease, or none is scraped. Queued work does not start.
      action: Run `muster doctor`, and look at the pods in muster-system and their logs.

  - alert: MusterNotAdmitting
    expr: muster_admitting == 0 and muster_leader == 1
    for: 5m
    labels: {severity: critical}
    annotations:
      summary: The leader, {{ $labels.instance }}, is paused. Queued work does not start.
      action: Its /readyz names the list that is not current, and its log says why.

  - alert: MusterWatchStale
    # An average, so that a watch that keeps breaking counts too.
    expr: avg_over_time(muster_watch_stale[5m]) > 0.5
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: '{{ $labels.instance }} cannot follow {{ $labels.kind }} objects.'
      action: Look for "cannot follow" in its log. Check its rights, and the kind's conversion webhook.

  - alert: MusterCertificateExpiring
    expr: muster_certificate_expiry_timestamp_seconds - time() < 14 * 24 * 3600
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: The webhook's certificate on {{ $labels.instance }} has less than 14 days left.
      action: Renewal is failing. Check that musterd may update the Secret muster-webhook.

  - alert: MusterHandoffsFailing
    expr: sum by (cause) (increase(muster_handoff_failures_total[30m])) > 5
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: Admitted gangs keep being taken back, with the cause {{ $labels.cause }}.
      action: Find them with `kubectl get events -A --field-selector reason=TakenBack`, then ask `muster why`.

  - alert: MusterApiErrors
    # Conflicts and missing objects are routine.
    expr: >-
      sum without (class) (rate(muster_api_errors_total{class=~"no_answer|unauthorized|forbidden|throttled|server"}[5m]))
      / rate(muster_api_requests_total[5m]) > 0.1
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: Over a tenth of the requests of {{ $labels.instance }} to the API server fail.
      action: See which class of muster_api_errors_total grows. If it is forbidden, run `muster doctor`.

  - alert: MusterDatabaseFault
    expr: avg_over_time(muster_database_healthy[5m]) < 0.8
    for: 1m
    labels: {severity: critical}
    annotations:
      summary: '{{ $labels.instance }} cannot write its database, and so cannot lead.'
      action: Its /readyz gives the cause. Make room on its volume, or replace the volume.

  - alert: MusterCacheDiffers
    expr: sum without (type) (increase(muster_cache_differences_total[1h])) > 0
    labels: {severity: warning}
    annotations:
      summary: The cache of {{ $labels.instance }} differed from the cluster, and was mended.
      action: Its log names the objects. Unless etcd was restored, suspect a proxy that drops watch events.

  - alert: MusterAuditFailed
    expr: muster_audit_failures_total > 0
    labels: {severity: warning}
    annotations:
      summary: The totals of {{ $labels.instance }} differ from a recount. This is a bug.
      action: Send it SIGUSR2, keep its log for a bug report, and restart it.

  - alert: MusterGuaranteeNotHonoured
    expr: max by (namespace) (muster_guarantee_wait_seconds) > 30 * 60
    labels: {severity: warning}
    annotations:
      summary: A gang in {{ $labels.namespace }} has waited over 30 minutes for guaranteed room.
      action: Ask `muster why` about the first in line. Look for unqueued pods, pods that will not stop, and nodes that are down.
