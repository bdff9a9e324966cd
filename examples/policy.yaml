# Start the service with it: pii-sidecar serve --policy-file examples/policy.yaml --profile staff
# docs/profiles.md explains every key.
profiles:
  # For a chat tool that the whole company uses.
  staff:
    extends: personal
    types:
      # A pasted key should be revoked, so tell the user instead of masking it quietly.
      API_KEY: block
      PRIVATE_KEY: block
    deny:
      # This also finds SEEADLER_API, blue-harbor, Seeadlers and Seeadlerprojekt.
      PROJECT: [Seeadler, Blue Harbor]
    patterns:
      EMPLOYEE_ID: 'E-\d{6}'
    allow:
      - Nordlicht GmbH
      - docs.nordlicht.example # with all its links
    tools:
      never: [send_to_supplier] # on the proxy, web tools get no values anyway
    media: refuse # no pictures or files at all

  # For coding agents, which read files and write them back: /profiles/agents/…
  agents:
    extends: personal
    types:
      # Secrets are masked, not blocked: one key in a file would end the whole task.
      IP_ADDRESS: keep # the agent has to reason about networks
      MAC_ADDRESS: keep
    tools:
      restore: all # also on /v1/restore: a file that is written back needs its real values
      never: [WebSearch, WebFetch, web_search, web_fetch, google_web_search]
    media: redact # the model sees screenshots, with their values painted over
