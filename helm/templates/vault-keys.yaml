{{- if not .Values.vaultKeys.existingSecret }}
{{- $name := print (include "pii-sidecar.name" .) "-vault" }}
{{- $stored := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "pii-sidecar.labels" . | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep # without the key, no stored vault opens again
data:
  {{- $drawn := dict .Values.vaultKeys.secretKey (randBytes 32 | b64enc) "token-key" (randBytes 32 | b64enc) }}
  {{- merge $stored $drawn | toYaml | nindent 2 }}
{{- end }}
