# promtool test rules deploy/monitoring/alerts-test.yaml
rule_files: [alerts.yaml]
tests:
- name: a change of leader is quiet, and its loss is not
  interval: 1m
  input_series:
  - {series: 'muster_leader{instance="a"}', values: 1x4 0x20}
  - {series: 'muster_leader{instance="b"}', values: 0x5 1x4 0x20}
  alert_rule_test:
  - {alertname: MusterNoLeader, eval_time: 5m, exp_alerts: []}
  - {alertname: MusterNoLeader, eval_time: 12m, exp_alerts: []}
  - alertname: MusterNoLeader
    eval_time: 14m
    exp_alerts:
    - exp_labels: {severity: critical}
      exp_annotations:
        summary: No musterd holds the Lease, or none is scraped. Queued work does not start.
        action: Run `muster doctor`, and look at the pods in muster-system and their logs.

- name: a paused leader, but not a standby
  interval: 1m
  input_series:
  - {series: 'muster_leader{instance="a"}', values: 1x20}
  - {series: 'muster_admitting{instance="a"}', values: 1x4 0x15}
  - {series: 'muster_leader{instance="b"}', values: 0x20}
  - {series: 'muster_admitting{instance="b"}', values: 0x20}
  alert_rule_test:
  - {alertname: MusterNotAdmitting, eval_time: 9m, exp_alerts: []}
  - alertname: MusterNotAdmitting
    eval_time: 11m
    exp_alerts:
    - exp_labels: {severity: critical, instance: a}
      exp_annotations:
        summary: The leader, a, is paused. Queued work does not start.
        action: Its /readyz names the list that is not current, and its log says why.

- name: a watch that stays stale, but not one that lists again
  interval: 1m
  input_series:
  - {series: 'muster_watch_stale{instance="a", kind="RayJob"}', values: 0x4 1x20}
  - {series: 'muster_watch_stale{instance="a", kind="Pod"}', values: 1 0x8 1 0x20}
  alert_rule_test:
  - {alertname: MusterWatchStale, eval_time: 8m, exp_alerts: []}
  - alertname: MusterWatchStale
    eval_time: 15m
    exp_alerts:
    - exp_labels: {severity: warning, instance: a, kind: RayJob}
      exp_annotations:
        summary: a cannot follow RayJob objects.
        action: Look for "cannot follow" in its log. Check its rights, and the kind's conversion webhook.

- name: a certificate with 13 days left, but not one with 15
  interval: 1m
  input_series:
  - {series: 'muster_certificate_expiry_timestamp_seconds{instance="a"}', values: 1123200x20}
  - {series: 'muster_certificate_expiry_timestamp_seconds{instance="b"}', values: 1296000x20}
  alert_rule_test:
  - {alertname: MusterCertificateExpiring, eval_time: 10m, exp_alerts: []}
  - alertname: MusterCertificateExpiring
    eval_time: 16m
    exp_alerts:
    - exp_labels: {severity: warning, instance: a}
      exp_annotations:
        summary: The webhook's certificate on a has less than 14 days left.
        action: Renewal is failing. Check that musterd may update the Secret muster-webhook.

- name: repeated hand-off failures, but not one lost race
  interval: 1m
  input_series:
  - {series: 'muster_handoff_failures_total{instance="a", cause="not_bound"}', values: 0+1x30}
  - {series: 'muster_handoff_failures_total{instance="a", cause="room_lost"}', values: 0x4 1x25}
  alert_rule_test:
  - {alertname: MusterHandoffsFailing, eval_time: 10m, exp_alerts: []}
  - alertname: MusterHandoffsFailing
    eval_time: 25m
    exp_alerts:
    - exp_labels: {severity: warning, cause: not_bound}
      exp_annotations:
        summary: Admitted gangs keep being taken back, with the cause not_bound.
        action: Find them with `kubectl get events -A --field-selector reason=TakenBack`, then ask `muster why`.

- name: server errors, but not conflicts
  interval: 1m
  input_series:
  - {series: 'muster_api_requests_total{instance="a"}', values: 0+100x20}
  - {series: 'muster_api_errors_total{instance="a", class="server"}', values: 0+20x20}
  - {series: 'muster_api_requests_total{instance="b"}', values: 0+100x20}
  - {series: 'muster_api_errors_total{instance="b", class="conflict"}', values: 0+50x20}
  - {series: 'muster_api_errors_total{instance="b", class="server"}', values: 0+5x20}
  alert_rule_test:
  - {alertname: MusterApiErrors, eval_time: 5m, exp_alerts: []}
  - alertname: MusterApiErrors
    eval_time: 15m
    exp_alerts:
    - exp_labels: {severity: warning, instance: a}
      exp_annotations:
        summary: Over a tenth of the requests of a to the API server fail.
        action: See which class of muster_api_errors_total grows. If it is forbidden, run `muster doctor`.

- name: a database that cannot be written
  interval: 1m
  input_series:
  - {series: 'muster_database_healthy{instance="a"}', values: 1x9 0x10}
  - {series: 'muster_database_healthy{instance="b"}', values: 1x20}
  alert_rule_test:
  - {alertname: MusterDatabaseFault, eval_time: 9m, exp_alerts: []}
  - alertname: MusterDatabaseFault
    eval_time: 14m
    exp_alerts:
    - exp_labels: {severity: critical, instance: a}
      exp_annotations:
        summary: a cannot write its database, and so cannot lead.
        action: Its /readyz gives the cause. Make room on its volume, or replace the volume.

- name: a difference is told for an hour
  interval: 1m
  input_series:
  - {series: 'muster_cache_differences_total{instance="a", type="phantom"}', values: 0x4 1x80}
  - {series: 'muster_cache_differences_total{instance="b", type="phantom"}', values: 0x85}
  alert_rule_test:
  - {alertname: MusterCacheDiffers, eval_time: 4m, exp_alerts: []}
  - {alertname: MusterCacheDiffers, eval_time: 70m, exp_alerts: []}
  - alertname: MusterCacheDiffers
    eval_time: 10m
    exp_alerts:
    - exp_labels: {severity: warning, instance: a}
      exp_annotations:
        summary: The cache of a differed from the cluster, and was mended.
        action: Its log names the objects. Unless etcd was restored, suspect a proxy that drops watch events.

- name: a failed audit is told until the restart
  interval: 1m
  input_series:
  - {series: 'muster_audit_failures_total{instance="a"}', values: 0x4 1x9 0x5}
  alert_rule_test:
  - {alertname: MusterAuditFailed, eval_time: 4m, exp_alerts: []}
  - {alertname: MusterAuditFailed, eval_time: 17m, exp_alerts: []}
  - alertname: MusterAuditFailed
    eval_time: 10m
    exp_alerts:
    - exp_labels: {severity: warning, instance: a}
      exp_annotations:
        summary: The totals of a differ from a recount. This is a bug.
        action: Send it SIGUSR2, keep its log for a bug report, and restart it.

- name: one long wait for guaranteed room, but not several short ones
  interval: 1m
  input_series:
  - {series: 'muster_guarantee_wait_seconds{instance="a", namespace="vision"}', values: 0+60x40}
  - {series: 'muster_guarantee_wait_seconds{instance="a", namespace="speech"}', values: 0+60x19 0+60x20}
  alert_rule_test:
  - {alertname: MusterGuaranteeNotHonoured, eval_time: 29m, exp_alerts: []}
  - alertname: MusterGuaranteeNotHonoured
    eval_time: 35m
    exp_alerts:
    - exp_labels: {severity: warning, namespace: vision}
      exp_annotations:
        summary: A gang in vision has waited over 30 minutes for guaranteed room.
        action: Ask `muster why` about the first in line. Look for unqueued pods, pods that will not stop, and nodes that are down.
