# LiteLLM sends prompts that reveal a special category to a model in the building. See docs/guards.md.
model_list:
  - model_name: chat
    litellm_params:
      model: openai/gpt-5
      api_base: http://127.0.0.1:3000/proxy/openai/v1
      api_key: os.environ/OPENAI_API_KEY
  - model_name: in-house
    litellm_params:
      model: openai/llama
      api_base: os.environ/IN_HOUSE_URL
      api_key: unused
litellm_settings:
  callbacks: litellm_routing.router
