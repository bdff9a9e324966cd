{{- with .Values.policy }}
# A Secret, because a deny list may name people and projects.
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "pii-sidecar.name" $ }}-rules
  labels: {{- include "pii-sidecar.labels" $ | nindent 4 }}
data:
  policy.yaml: {{ toYaml . | b64enc }}
{{- end }}
