# Prometheus alert rules for Instep. Name this file under rule_files, and call the scrape job "instep".
groups:
  - name: instep
    rules:
      - alert: InstepDown
        expr: up{job="instep"} == 0 or absent(up{job="instep"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Instep {{ $labels.instance }} cannot be scraped."
          description: "Unless a standby has taken over, the cache is going stale. Check the process, and the scrape's token."

      - alert: InstepStalled
        expr: instep_state{state="failing"} == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The pipeline {{ $labels.pipeline }} cannot go on."
          description: "The dashboard and the log give the cause and the cure. Instep keeps trying."

      - alert: InstepBehind
        expr: instep_lag_seconds > 30
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The pipeline {{ $labels.pipeline }} is {{ $value | humanizeDuration }} behind its source."
          description: "A server is slow or silent, or the source is written faster than the target can be."

      - alert: InstepLogRunningOut
        expr: instep_log_retention_left_seconds < instep_source_log_retention_seconds / 2
        labels: {severity: critical}
        annotations:
          summary: "In {{ $value | humanizeDuration }} the source may discard log that {{ $labels.pipeline }} needs."
          description: "End the stall or raise the retention. Once the log is lost, every view has to be repaired."

      - alert: InstepSlotRunningOut
        expr: instep_source_wal_spare_bytes < instep_source_wal_held_bytes
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "After {{ $value | humanize1024 }}B more of log, PostgreSQL gives up the slot of {{ $labels.pipeline }}."
          description: "End the stall or raise max_slot_wal_keep_size. Once the slot is lost, every view has to be repaired."

      - alert: InstepKeepsFailing
        expr: increase(instep_errors_total[15m]) > 5
        labels: {severity: warning}
        annotations:
          summary: "The pipeline {{ $labels.pipeline }} fails and recovers again and again."
          description: "The dashboard shows the last error."

      - alert: InstepViewDiffers
        expr: instep_view_differences > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "verify found {{ $value }} differences in the view {{ $labels.view }}."
          description: "Run instep verify --repair."

      - alert: InstepRowsSetAside
        expr: instep_view_set_aside_rows > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The view {{ $labels.view }} cannot hold {{ $value }} rows."
          description: "instep status names them. Mend the rows or the view."

      - alert: InstepHealedEntries
        expr: increase(instep_repaired_entries_total[1h]) > 0
        labels: {severity: info}
        annotations:
          summary: "The pipeline {{ $labels.pipeline }} has mended entries in the last hour."
          description: "That is expected after a schema change or a lost log. Otherwise something else writes Instep's keys."

      - alert: InstepLoadPaused
        expr: instep_load_paused == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A load or repair of {{ $labels.pipeline }} stands still."
          description: "Redis is above memory_limit. Give it more memory."

      - alert: InstepNotVerified
        expr: time() - instep_verified_timestamp_seconds > 86400 and instep_audit_enabled == 1
        for: 1d
        labels: {severity: warning}
        annotations:
          summary: "The pipeline {{ $labels.pipeline }} has not been compared with its source for over a day."
          description: "Raise the audit's rate in the file, or run instep verify."

      - alert: InstepReadsFail
        expr: |
          sum by (job, instance) (rate(instep_api_request_seconds_count{route="/v1/views/*", status=~"5.."}[5m]))
            / sum by (job, instance) (rate(instep_api_request_seconds_count{route="/v1/views/*"}[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the reads at {{ $labels.instance }} get no answer."
          description: "Redis is down or loading, and the source is down too or at its limit for reads."
