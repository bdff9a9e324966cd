# LiteLLM's proxy in front of one model, with pii-sidecar as its Presidio. See docs/gateways.md.
model_list:
  - model_name: chat
    litellm_params:
      model: openai/gpt-5
      api_base: os.environ/MODEL_URL
      api_key: os.environ/MODEL_KEY

guardrails:
  - guardrail_name: pii
    litellm_params:
      guardrail: presidio
      mode: pre_call
      default_on: true
      presidio_language: de # LiteLLM's default is en; English is read either way
      output_parse_pii: true # restores the answer, and fails the request if /analyze fails
      presidio_filter_scope: input
