# service: a Deployment of its own, which any gateway calls.
# sidecar: a Deployment of your gateway, with the API on loopback in each of its pods.
mode: service

image:
  repository: pii-sidecar # no image is published: build it, and push it where your cluster pulls
  tag: "" # by default the chart's appVersion
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Any setting of docs/settings.md that the chart does not set itself, such as `mandate: true`.
settings: {}

# The policy file of docs/profiles.md, with `profiles` and `teams`. A change needs no new pods.
policy: {}

# The providers that the proxy may call, such as `openai: https://api.openai.com`.
upstreams: {}

port: 3000
opsPort: 9090 # probes and metrics

# Without a Secret of yours, the chart draws a key once. It outlives upgrades and uninstalls.
vaultKeys:
  existingSecret: ""
  secretKey: keys
# The key of the proxy's tokens. By default the chart draws one too, or takes it from your vault key.
tokenKey:
  existingSecret: ""
  secretKey: token-key
# The URL of a Valkey or Redis server, through which replicas share the proxy's records.
store:
  existingSecret: ""
  secretKey: url
  port: 6379 # for the network policy, which cannot read the URL
# With a Secret named here, every route that takes text needs the key in it.
apiKey:
  existingSecret: ""
  secretKey: api-key

# See the sizing rule in docs/performance.md. The CPU limit sets the number of workers.
resources:
  requests: { cpu: "1", memory: 384Mi }
  limits: { cpu: "1", memory: 1536Mi }

replicas: 2 # without autoscaling
autoscaling:
  enabled: true # in service mode
  minReplicas: 2
  maxReplicas: 6
  targetCPUUtilizationPercentage: 60
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

# In service mode. Only DNS and calls to the ports of `upstreams` and `store` may leave the pod.
networkPolicy:
  enabled: true
  apiFrom:
    - podSelector: {} # the release's namespace
  metricsFrom:
    - namespaceSelector: {}
  # Kubernetes cannot allow a host by its name. List `ipBlock`s or selectors; empty is any address.
  upstreamsTo: []
  storeTo: []

# These need the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# In sidecar mode. The container gets PRESIDIO_ANALYZER_API_BASE and PRESIDIO_ANONYMIZER_API_BASE.
gateway:
  port: 4000
  container: {} # a container's spec; `image` is required

# More variables for our container, such as HTTPS_PROXY or SSL_CERT_FILE.
extraEnv: []
# For Presidio's YAML files, a certificate authority, or the gateway's configuration.
extraVolumes: []
extraVolumeMounts: [] # in our container

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
