{{- if and .Values.networkPolicy.enabled (eq .Values.mode "service") }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "pii-sidecar.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "pii-sidecar.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  # To Kubernetes an empty `from` means everyone, so an empty list gets no rule.
  ingress:
    {{- with .Values.networkPolicy.apiFrom }}
    - ports: [{ port: http }]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
    {{- with .Values.networkPolicy.metricsFrom }}
    - ports: [{ port: pii-ops }]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
  {{- with .Values.upstreams }}
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    {{- $ports := list }}
    {{- range $url := . }}
    {{- $port := regexFind ":[0-9]+$" (urlParse $url).host | trimPrefix ":" }}
    {{- $usual := hasPrefix "https" $url | ternary 443 80 }}
    {{- $ports = append $ports (dict "port" ($port | default $usual | int)) }}
    {{- end }}
    - ports: {{ uniq $ports | toJson }}
      {{- with $.Values.networkPolicy.upstreamsTo }}
      to: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- if ($.Values.store).existingSecret }}
    - ports: [{ port: {{ $.Values.store.port | default 6379 }} }]
      {{- with $.Values.networkPolicy.storeTo }}
      to: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
