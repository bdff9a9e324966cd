apiVersion: v1
kind: Service
metadata: {{- include "pii-sidecar.metadata" . | nindent 2 }}
spec:
  selector: {{- include "pii-sidecar.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ eq .Values.mode "sidecar" | ternary .Values.gateway.port .Values.port }}
    - name: pii-ops
      port: {{ .Values.opsPort }}
