"""A LiteLLM callback that keeps prompts with a special category in the building."""

import os

import httpx
from litellm.integrations.custom_logger import CustomLogger

SIGNAL = os.environ.get("SIGNAL_URL", "http://127.0.0.1:3000/v1/signal")
RULE = {
    "sensitive": ["health", "religion", "politics", "union", "sexuality", "ethnicity", "criminal"],
    "input": {"request": True, "history": True, "tool_results": True},
}


class Router(CustomLogger):
    async def async_pre_call_hook(self, user_api_key_dict, cache, data, call_type):
        prompt = {key: data[key] for key in ("messages", "input", "prompt") if key in data}
        try:
            async with httpx.AsyncClient(timeout=5) as client:
                body = {"request": prompt, "rules": [RULE], "timeout_ms": 3000}
                reply = (await client.post(SIGNAL, json=body)).raise_for_status()
            is_sensitive = reply.json()["rules"][0]["match"]
        except httpx.HTTPError:
            is_sensitive = True  # in doubt, it stays here
        if is_sensitive:
            data["model"] = "in-house"
        return data


router = Router()
