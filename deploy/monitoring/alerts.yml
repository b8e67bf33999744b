# Each alert has a row in docs/runbook.md. Test with: promtool test rules alerts_test.yml
groups:
  - name: doorbuster
    rules:
      - alert: DoorbusterQueueNearlyFull
        expr: doorbuster_lane_queued / doorbuster_lane_capacity >= 0.75
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A queue has been three-quarters full for 5 minutes.
      - alert: DoorbusterQueueRejecting
        expr: sum without (reason) (rate(doorbuster_lane_rejected_total[2m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A lane is answering busy.
      - alert: DoorbusterShopperLocksFailing
        expr: |-
          sum without (result) (rate(doorbuster_shopper_locks_total{result="failed"}[2m]))
            / sum without (result) (rate(doorbuster_shopper_locks_total[2m])) > 0.05
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of shoppers' locks have failed for 3 minutes.
      - alert: DoorbusterRowLocksFailing
        expr: |-
          sum without (result) (rate(doorbuster_row_locks_total{result="timeout"}[2m]))
            / sum without (result) (rate(doorbuster_row_locks_total[2m])) > 0.05
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of transactions have given up on a row lock for 3 minutes.
      - alert: DoorbusterDatabaseDown
        expr: doorbuster_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A node cannot reach the primary database.
      - alert: DoorbusterBatchesFailing
        expr: rate(doorbuster_lane_failed_batches_total[2m]) > 0
        labels: {severity: critical}
        annotations:
          summary: The database is refusing writes.
      - alert: DoorbusterCommitsSlow
        expr: histogram_quantile(0.99, rate(doorbuster_lane_commit_seconds_bucket[2m])) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Commits have taken over half a second for 5 minutes.
      - alert: DoorbusterInternalErrors
        expr: rate(doorbuster_problems_total{code=~"internal|outcome_unknown"}[2m]) > 0
        labels: {severity: critical}
        annotations:
          summary: Requests are failing for a cause that only the log has.
      - alert: DoorbusterHoldsNotExpiring
        expr: doorbuster_hold_overdue_seconds > 120
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Units of unpaid orders are not coming back.
      - alert: DoorbusterOutboxStuck
        expr: doorbuster_outbox_age_seconds > 60
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Events are not being handed on.
      - alert: DoorbusterTasksOverdue
        expr: doorbuster_task_overdue_seconds > 600
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Refunds, mail or webhooks are 10 minutes behind.
      - alert: DoorbusterAttentionNeeded
        expr: doorbuster_attention_items > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Something is waiting for the operator's decision.
      - alert: DoorbusterReplicaBehind
        expr: doorbuster_replica_lag_seconds > 60
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: A replica has been behind or silent for minutes.
      - alert: DoorbusterBreakerOpen
        expr: doorbuster_breaker_open == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: A dependency has been cut off for 2 minutes.
      - alert: DoorbusterShopDown
        expr: up{job=~"doorbuster.*"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A node does not answer, or has not opened the shop.
