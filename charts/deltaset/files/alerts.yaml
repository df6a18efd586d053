# Prometheus rules. The chart fills in the job and the number of shards.
- alert: DeltasetNoReceiver
  expr: absent(deltaset_deliveries_total{job="$job"})
  for: 5m
  labels: {severity: critical}
  annotations:
    summary: No deltaset receiver is running, so webhooks fail.
    description: Look at the pods and their logs.
- alert: DeltasetShardWithoutWorker
  expr: (count(max by (lease) (deltaset_leader{job="$job", lease=~"deltaset-worker-.*"}) == 1) or vector(0)) < $shards
  for: 5m
  labels: {severity: critical}
  annotations:
    summary: Some ApplicationSets have no worker, so they miss changes.
    description: Look at the workers' logs and at the Leases deltaset-worker-*.
- alert: DeltasetNoWriter
  expr: absent(deltaset_leader{job="$job", lease="deltaset-writer"} == 1)
  for: 5m
  labels: {severity: critical}
  annotations:
    summary: No deltaset writer is active, so no Application changes.
    description: Look at the writers' logs and at the Lease deltaset-writer.
- alert: DeltasetDeliveriesNotStored
  expr: sum(rate(deltaset_deliveries_total{job="$job", outcome=~"unavailable|busy"}[5m])) > 0
  for: 10m
  labels: {severity: critical}
  annotations:
    summary: Webhooks are refused because they cannot be stored.
    description: Check the volume or NATS; deltaset doctor says what is wrong.
- alert: DeltasetSignaturesWrong
  # Anyone can send a wrong signature, so it counts only while nothing else is accepted.
  expr: >-
    sum(rate(deltaset_deliveries_total{job="$job", outcome="unauthorized"}[15m])) > 0
    and sum(rate(deltaset_deliveries_total{job="$job", outcome="stored"}[15m])) == 0
  for: 20m
  labels: {severity: warning}
  annotations:
    summary: Every webhook has a wrong signature.
    description: Give the forge and deltaset the same webhook secret; deltaset's log names the forge.
- alert: DeltasetQueueBehind
  expr: max by (shard) (deltaset_queue_lag_events{job="$job"}) > 100
  for: 10m
  labels: {severity: warning}
  annotations:
    summary: Shard {{ $labels.shard }} is {{ $value }} events behind.
    description: Give the workers more CPU, or add shards.
- alert: DeltasetSlow
  # The limit is a bucket's edge. Inside a bucket the percentile is a guess, which makes 40 seconds of 21.
  expr: histogram_quantile(0.95, sum by (le) (rate(deltaset_event_to_write_seconds_bucket{job="$job"}[10m]))) > 40.96
  for: 15m
  labels: {severity: warning}
  annotations:
    summary: Many webhooks take over 40 seconds to reach an Application.
    description: Compare the queue's lag, GitHub's answers and the failed writes on the dashboard.
- alert: DeltasetWritesFailing
  expr: sum by (target) (rate(deltaset_writes_total{job="$job", outcome="failed"}[10m])) > 0
  for: 15m
  labels: {severity: warning}
  annotations:
    summary: Writes to {{ $labels.target }} keep failing.
    description: The sets' ErrorOccurred conditions have the API server's answer.
- alert: DeltasetTargetDown
  expr: max by (target) (deltaset_target_up{job="$job"}) == 0
  for: 10m
  labels: {severity: warning}
  annotations:
    summary: The target {{ $labels.target }} does not answer.
    description: Check the cluster, and the kubeconfig in the target's Secret. Its writes wait.
- alert: DeltasetDeletionsHeld
  expr: max by (namespace, name) (deltaset_held_deletions{job="$job"}) > 0
  for: 5m
  labels: {severity: warning}
  annotations:
    summary: "{{ $labels.namespace }}/{{ $labels.name }} has {{ $value }} deletions that are held."
    description: >-
      The set's DeletionsHeld condition says why. Mend the cause, or review and release them with
      deltaset approve {{ $labels.namespace }}/{{ $labels.name }}.
- alert: DeltasetSetPaused
  expr: max by (namespace, name) (deltaset_paused{job="$job"}) > 0
  for: 1h
  labels: {severity: warning}
  annotations:
    summary: "{{ $labels.namespace }}/{{ $labels.name }} has been paused for an hour."
    description: Nothing of it is written until the annotation deltaset.io/paused is removed.
- alert: DeltasetRowsFrozen
  expr: max by (namespace, name) (deltaset_frozen_rows{job="$job"}) > 0
  for: 15m
  labels: {severity: warning}
  annotations:
    summary: Errors keep some Applications of {{ $labels.namespace }}/{{ $labels.name }} as they are.
    description: The set's ErrorOccurred condition names them.
- alert: DeltasetRolloutStuck
  expr: time() - max by (namespace, name) (deltaset_rollout_last_progress_timestamp_seconds{job="$job"}) > 3600
  for: 5m
  labels: {severity: warning}
  annotations:
    summary: The rollout of {{ $labels.namespace }}/{{ $labels.name }} has not moved for an hour.
    description: The set's RolloutProgressing condition names the Applications that it waits for, and why.
- alert: DeltasetGitHubFailing
  expr: >-
    sum(rate(deltaset_github_requests_total{job="$job", status=~"error|401|403|429|5.."}[10m]))
    / sum(rate(deltaset_github_requests_total{job="$job"}[10m])) > 0.2
  for: 15m
  labels: {severity: warning}
  annotations:
    summary: More than a fifth of the requests to GitHub fail.
    description: deltaset doctor checks the App; the sets' conditions name other credentials that fail.
- alert: DeltasetForgeFailing
  expr: >-
    sum by (forge) (rate(deltaset_forge_requests_total{job="$job", status=~"error|203|401|403|429|5.."}[10m]))
    / sum by (forge) (rate(deltaset_forge_requests_total{job="$job"}[10m])) > 0.2
  for: 15m
  labels: {severity: warning}
  annotations:
    summary: More than a fifth of the requests to {{ $labels.forge }} fail.
    description: deltaset doctor checks each credential; the sets' conditions name what fails.
- alert: DeltasetGitHubQuotaLow
  # A pod keeps its last reading until it next uses the credential, and one from an hour ago is of an earlier quota.
  expr: >-
    min by (credential) (deltaset_github_quota_remaining{job="$job"} unless
    (changes(deltaset_github_quota_remaining{job="$job"}[1h]) == 0 and deltaset_github_quota_remaining{job="$job"} offset 1h)) < 250
  for: 10m
  labels: {severity: warning}
  annotations:
    summary: The credential {{ $labels.credential }} has {{ $value }} GitHub requests left this hour.
    description: Find what else uses it, or give deltaset a GitHub App of its own.
