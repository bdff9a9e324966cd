groups:
  - name: pii-sidecar
    rules:
      - alert: PiiRecognizerFailing
        expr: sum by (job) (rate(pii_unscanned_characters_total{cause="unavailable"}[5m])) > 0
        labels: { severity: critical }
        annotations:
          summary: A recognizer fails, so text is withheld or refused. The log has the stack.
      - alert: PiiTextUnscanned
        expr: sum by (job, cause) (rate(pii_unscanned_characters_total{cause!="unavailable"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Text is not scanned in time ({{ $labels.cause }}). Add replicas, or raise timeout_ms.
      - alert: PiiAnalyzeRefused
        expr: sum by (job) (rate(pii_requests_total{route="/analyze", status!="200"}[5m])) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: /analyze answers with errors. Some gateways then send the prompt on unmasked.
      - alert: PiiSlow
        expr: |
          histogram_quantile(0.95,
            sum by (job, le) (rate(pii_request_seconds_bucket{route=~"/analyze|/v1/protect"}[5m]))) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One scan in twenty takes more than a second.
      - alert: PiiVaultsRefused
        expr: sum by (job) (rate(pii_vault_errors_total{code="vault_invalid"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Vaults do not open. Check that all replicas have the same keys.
      - alert: PiiUpstreamFailing
        expr: sum by (job, upstream, cause) (rate(pii_upstream_errors_total{cause!="rate_limited"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The proxy's calls to {{ $labels.upstream }} keep failing ({{ $labels.cause }}).
      - alert: PiiStoreFailing
        expr: sum by (job) (rate(pii_store_errors_total[5m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The proxy's store is down, full or slow. Requests that refer to earlier answers fail.
      - alert: PiiPolicyFileBroken
        expr: max by (job) (pii_policy_file_broken) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The policy file does not load. The last one is in force, and new pods will not start.
