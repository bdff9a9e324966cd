# LiteLLM with pii-sidecar's proxy between it and the provider. See docs/gateways.md.
model_list:
  - model_name: chat
    litellm_params:
      model: openai/gpt-5
      api_base: http://127.0.0.1:3000/proxy/openai/v1
      api_key: os.environ/OPENAI_API_KEY
  - model_name: claude
    litellm_params:
      model: anthropic/claude-sonnet-4-5
      api_base: http://127.0.0.1:3000/proxy/anthropic
      api_key: os.environ/ANTHROPIC_API_KEY
