{{- $sidecar := eq .Values.mode "sidecar" }}
{{- if eq (int .Values.port) (int .Values.opsPort) }}
{{- fail "opsPort must differ from port" }}
{{- end }}
{{- if and $sidecar (has (int .Values.gateway.port) (list (int .Values.port) (int .Values.opsPort))) }}
{{- fail "gateway.port must differ from port and opsPort" }}
{{- end }}
{{- $volumes := .Values.extraVolumes }}
{{- if .Values.policy }}
{{- $secret := dict "secretName" (print (include "pii-sidecar.name" $) "-rules") }}
{{- $volumes = append $volumes (dict "name" "pii-policy" "secret" $secret) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "pii-sidecar.metadata" . | nindent 2 }}
spec:
  {{- if or $sidecar (not .Values.autoscaling.enabled) }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  selector:
    matchLabels: {{- include "pii-sidecar.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "pii-sidecar.labels" . | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # a Service named "pii" would set PII_PORT
      {{- /* The longest scan takes 90 seconds, and a stream may go on after it. */}}
      {{- $streams := empty .Values.upstreams | ternary 0 (.Values.settings.upstream_timeout_seconds | default 600) }}
      terminationGracePeriodSeconds: {{ add 105 (ceil $streams) }}
      {{- if $sidecar }}
      initContainers:
        - {{- include "pii-sidecar.container" . | nindent 10 }}
      containers:
        - {{- include "pii-sidecar.gateway" . | nindent 10 }}
      {{- else }}
      containers:
        - {{- include "pii-sidecar.container" . | nindent 10 }}
      {{- end }}
      volumes: {{- toYaml $volumes | nindent 8 }}
      {{- pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" | toYaml | nindent 6 }}
