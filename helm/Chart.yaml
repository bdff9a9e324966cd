apiVersion: v2
name: pii-sidecar
description: A PII service for LLM gateways, as a shared service or as a sidecar
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0" # native sidecars, and the sleep hook
