# Each alert is quiet a minute before it is due, and then fires for the series that deserve it and no other.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'doorbuster_lane_queued{job="shop", instance="a", lane="orders"}', values: 75+0x20}
      - {series: 'doorbuster_lane_capacity{job="shop", instance="a", lane="orders"}', values: 100+0x20}
      - {series: 'doorbuster_lane_queued{job="shop", instance="a", lane="carts"}', values: 74+0x20}
      - {series: 'doorbuster_lane_capacity{job="shop", instance="a", lane="carts"}', values: 100+0x20}
    alert_rule_test:
      - {alertname: DoorbusterQueueNearlyFull, eval_time: 4m}
      - alertname: DoorbusterQueueNearlyFull
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lane: orders}
            exp_annotations:
              summary: A queue has been three-quarters full for 5 minutes.
  - interval: 1m
    input_series:
      - {series: 'doorbuster_lane_rejected_total{job="shop", instance="a", lane="orders", reason="full"}', values: 7 7 7 7 8 8}
    alert_rule_test:
      - {alertname: DoorbusterQueueRejecting, eval_time: 3m}
      - alertname: DoorbusterQueueRejecting
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lane: orders}
            exp_annotations:
              summary: A lane is answering busy.
  - interval: 1m
    input_series:
      - {series: 'doorbuster_shopper_locks_total{job="shop", instance="a", result="failed"}', values: 0+6x20}
      - {series: 'doorbuster_shopper_locks_total{job="shop", instance="a", result="redis"}', values: 0+94x20}
      - {series: 'doorbuster_shopper_locks_total{job="shop", instance="b", result="failed"}', values: 0+4x20}
      - {series: 'doorbuster_shopper_locks_total{job="shop", instance="b", result="redis"}', values: 0+96x20}
    alert_rule_test:
      - {alertname: DoorbusterShopperLocksFailing, eval_time: 3m}
      - alertname: DoorbusterShopperLocksFailing
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a}
            exp_annotations:
              summary: Over 5% of shoppers' locks have failed for 3 minutes.
  - interval: 1m
    input_series:
      - {series: 'doorbuster_row_locks_total{job="shop", instance="a", lane="orders", result="timeout"}', values: 0+6x20}
      - {series: 'doorbuster_row_locks_total{job="shop", instance="a", lane="orders", result="ok"}', values: 0+94x20}
      - {series: 'doorbuster_row_locks_total{job="shop", instance="a", lane="carts", result="timeout"}', values: 0+4x20}
      - {series: 'doorbuster_row_locks_total{job="shop", instance="a", lane="carts", result="ok"}', values: 0+96x20}
    alert_rule_test:
      - {alertname: DoorbusterRowLocksFailing, eval_time: 3m}
      - alertname: DoorbusterRowLocksFailing
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lane: orders}
            exp_annotations:
              summary: Over 5% of transactions have given up on a row lock for 3 minutes.
  - interval: 1m
    input_series:
      - {series: 'doorbuster_database_up{job="shop", instance="a"}', values: 1 0 0 0}
    alert_rule_test:
      - {alertname: DoorbusterDatabaseDown, eval_time: 1m}
      - alertname: DoorbusterDatabaseDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, instance: a}
            exp_annotations:
              summary: A node cannot reach the primary database.
  - interval: 1m
    input_series:
      - {series: 'doorbuster_lane_failed_batches_total{job="shop", instance="a", lane="orders"}', values: 0 0 0 1}
    alert_rule_test:
      - {alertname: DoorbusterBatchesFailing, eval_time: 2m}
      - alertname: DoorbusterBatchesFailing
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, instance: a, lane: orders}
            exp_annotations:
              summary: The database is refusing writes.
  - interval: 1m
    input_series:
      - {series: 'doorbuster_lane_commit_seconds_bucket{job="shop", instance="a", lane="orders", le="0.512"}', values: 0+90x20}
      - {series: 'doorbuster_lane_commit_seconds_bucket{job="shop", instance="a", lane="orders", le="1.024"}', values: 0+100x20}
      - {series: 'doorbuster_lane_commit_seconds_bucket{job="shop", instance="a", lane="orders", le="+Inf"}', values: 0+100x20}
    alert_rule_test:
      - {alertname: DoorbusterCommitsSlow, eval_time: 5m}
      - alertname: DoorbusterCommitsSlow
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lane: orders}
            exp_annotations:
              summary: Commits have taken over half a second for 5 minutes.
  - interval: 1m
    input_series:
      - {series: 'doorbuster_problems_total{job="shop", instance="a", code="internal"}', values: 0 0 0 1}
      - {series: 'doorbuster_problems_total{job="shop", instance="a", code="sold_out"}', values: 0+9x3}
    alert_rule_test:
      - {alertname: DoorbusterInternalErrors, eval_time: 2m}
      - alertname: DoorbusterInternalErrors
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, instance: a, code: internal}
            exp_annotations:
              summary: Requests are failing for a cause that only the log has.
  - interval: 1m
    input_series:
      - {series: 'doorbuster_hold_overdue_seconds{job="shop", instance="a"}', values: 0+60x9}
    alert_rule_test:
      - {alertname: DoorbusterHoldsNotExpiring, eval_time: 4m}
      - alertname: DoorbusterHoldsNotExpiring
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, instance: a}
            exp_annotations:
              summary: Units of unpaid orders are not coming back.
  - interval: 1m
    input_series:
      - {series: 'doorbuster_outbox_age_seconds{job="shop", instance="a"}', values: 0+60x9}
    alert_rule_test:
      - {alertname: DoorbusterOutboxStuck, eval_time: 3m}
      - alertname: DoorbusterOutboxStuck
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a}
            exp_annotations:
              summary: Events are not being handed on.
  - interval: 1m
    input_series:
      - {series: 'doorbuster_task_overdue_seconds{job="shop", instance="a", kind="webhook"}', values: 600+60x9}
    alert_rule_test:
      - {alertname: DoorbusterTasksOverdue, eval_time: 2m}
      - alertname: DoorbusterTasksOverdue
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, kind: webhook}
            exp_annotations:
              summary: Refunds, mail or webhooks are 10 minutes behind.
  - interval: 1m
    input_series:
      - {series: 'doorbuster_attention_items{job="shop", instance="a"}', values: 0 1+0x9}
    alert_rule_test:
      - {alertname: DoorbusterAttentionNeeded, eval_time: 5m}
      - alertname: DoorbusterAttentionNeeded
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a}
            exp_annotations:
              summary: Something is waiting for the operator's decision.
  - interval: 1m
    input_series:
      - {series: 'doorbuster_replica_lag_seconds{job="shop", instance="a", replica="r:3306"}', values: 0+60x9}
    alert_rule_test:
      - {alertname: DoorbusterReplicaBehind, eval_time: 3m}
      - alertname: DoorbusterReplicaBehind
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, replica: "r:3306"}
            exp_annotations:
              summary: A replica has been behind or silent for minutes.
  - interval: 1m
    input_series:
      - {series: 'doorbuster_breaker_open{job="shop", instance="a", breaker="redis"}', values: 0 1+0x9}
    alert_rule_test:
      - {alertname: DoorbusterBreakerOpen, eval_time: 2m}
      - alertname: DoorbusterBreakerOpen
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, breaker: redis}
            exp_annotations:
              summary: A dependency has been cut off for 2 minutes.
  - interval: 1m
    input_series:
      - {series: 'up{job="doorbuster", instance="a"}', values: 1 0 0 0}
    alert_rule_test:
      - {alertname: DoorbusterShopDown, eval_time: 1m}
      - alertname: DoorbusterShopDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, job: doorbuster, instance: a}
            exp_annotations:
              summary: A node does not answer, or has not opened the shop.
