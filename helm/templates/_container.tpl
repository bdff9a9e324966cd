{{- define "pii-sidecar.container" -}}
{{- $sidecar := eq .Values.mode "sidecar" -}}
name: pii-sidecar
image: {{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
args:
  - serve
  - --host={{ $sidecar | ternary "127.0.0.1" "*" }}
  - --port={{ .Values.port }}
  - --ops-host=*
  - --ops-port={{ .Values.opsPort }}
  {{- if .Values.policy }}
  - --policy-file=/etc/pii-policy/policy.yaml
  {{- end }}
env:
  - name: PII_VAULT_KEYS
    valueFrom:
      secretKeyRef:
        name: {{ .Values.vaultKeys.existingSecret | default (print (include "pii-sidecar.name" .) "-vault") }}
        key: {{ .Values.vaultKeys.secretKey }}
  {{- if (.Values.tokenKey).existingSecret }}
  - name: PII_TOKEN_KEY
    valueFrom:
      secretKeyRef: { name: {{ .Values.tokenKey.existingSecret }}, key: {{ .Values.tokenKey.secretKey | default "token-key" }} }
  {{- else if not .Values.vaultKeys.existingSecret }}
  - name: PII_TOKEN_KEY
    valueFrom:
      secretKeyRef: { name: {{ include "pii-sidecar.name" . }}-vault, key: token-key }
  {{- end }}
  {{- with (.Values.store).existingSecret }}
  - name: PII_STORE_URL
    valueFrom:
      secretKeyRef: { name: {{ . }}, key: {{ $.Values.store.secretKey | default "url" }} }
  {{- end }}
  {{- with .Values.apiKey.existingSecret }}
  - name: PII_API_KEY
    valueFrom:
      secretKeyRef:
        name: {{ . }}
        key: {{ $.Values.apiKey.secretKey }}
  {{- end }}
  {{- with .Values.upstreams }}
  - name: PII_UPSTREAMS
    value: {{ toJson . | quote }}
  {{- end }}
  {{- range $name, $value := .Values.settings }}
  - name: PII_{{ upper $name }}
    value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
  {{- end }}
  {{- with .Values.extraEnv }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
ports:
  {{- if not $sidecar }}
  - { name: http, containerPort: {{ .Values.port }} }
  {{- end }}
  - { name: pii-ops, containerPort: {{ .Values.opsPort }} }
startupProbe:
  httpGet: { path: /health, port: pii-ops }
  periodSeconds: 1
  failureThreshold: 120
readinessProbe:
  httpGet: { path: /health, port: pii-ops }
  timeoutSeconds: 5
livenessProbe:
  httpGet: { path: /health, port: pii-ops }
  timeoutSeconds: 10
  periodSeconds: 20
  failureThreshold: 6
{{- if $sidecar }}
restartPolicy: Always # it starts before the gateway, and stops after it
{{- else }}
lifecycle:
  preStop:
    sleep: { seconds: 5 } # until the Service sends no more requests
{{- end }}
resources: {{- toYaml .Values.resources | nindent 2 }}
securityContext:
  readOnlyRootFilesystem: true
  {{- include "pii-sidecar.restricted" . | nindent 2 }}
{{- /* The whole folder, since Kubernetes does not update a subPath. */}}
{{- $policy := dict "name" "pii-policy" "mountPath" "/etc/pii-policy" }}
{{- with concat .Values.extraVolumeMounts (empty .Values.policy | ternary list (list $policy)) }}
volumeMounts: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "pii-sidecar.gateway" -}}
{{- $own := deepCopy .Values.gateway.container -}}
{{- $url := print "http://127.0.0.1:" .Values.port -}}
{{- $analyzer := dict "name" "PRESIDIO_ANALYZER_API_BASE" "value" $url -}}
{{- $anonymizer := dict "name" "PRESIDIO_ANONYMIZER_API_BASE" "value" $url -}}
{{- $_ := set $own "env" (concat (list $analyzer $anonymizer) ($own.env | default list)) -}}
{{- $restricted := include "pii-sidecar.restricted" . | fromYaml -}}
{{- mergeOverwrite (dict "name" "gateway" "securityContext" $restricted) $own | toYaml -}}
{{- end }}
