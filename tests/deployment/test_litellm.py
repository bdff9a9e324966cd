"""LiteLLM with both example configurations, between real clients and a recording model."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx2
import pytest
import yaml
from openai import APIStatusError, OpenAI

from tests.agents import Agent, check_agent
from tests.helpers import ROOT, eventually, free_port, kill, program, running

CONFIG = ROOT / "examples" / "litellm.yaml"
VALUES = ["Jana Roth", "Köln", "86095742719", "DE89 3704 0044 0532 0130 00"]
PROMPT = "Frau {} wohnt in {}. Ihre Steuer-ID ist {}, ihre IBAN {}, ihr Gehalt 58.400 €.".format(
    *VALUES
)
OFFLINE = [
    *("OFFLINE_MODE", "TELEMETRY_DISABLED", "LOCAL_MODEL_COST_MAP", "LOCAL_BLOG_POSTS"),
    *("LOCAL_ANTHROPIC_BETA_HEADERS", "LOCAL_POLICY_TEMPLATES", "LOCAL_AUTOROUTER_PRESETS"),
]


@contextmanager
def litellm(config, folder, **variables):
    """Gives its URL and its key."""
    port, key = free_port(), f"sk-{secrets.token_hex()}"
    variables |= {f"LITELLM_{name}": "True" for name in OFFLINE}
    variables |= {"LITELLM_MODE": "PRODUCTION", "LITELLM_MASTER_KEY": key}
    flags = ["--config", config, "--host", "127.0.0.1", "--port", str(port)]
    with running([program("litellm"), *flags], folder, **variables):
        eventually(lambda: httpx2.get(f"http://127.0.0.1:{port}/health/liveliness").is_success, 180)
        yield f"http://127.0.0.1:{port}", key


@contextmanager
def proxy(config, sidecar_url, model, folder):
    variables = {
        "PRESIDIO_ANALYZER_API_BASE": sidecar_url,
        "PRESIDIO_ANONYMIZER_API_BASE": sidecar_url,
        "MODEL_URL": model.url,
        "MODEL_KEY": "unused",
    }
    with litellm(config, folder, **variables) as (url, key):
        client = OpenAI(base_url=url, api_key=key, max_retries=0)
        yield lambda text, **options: client.chat.completions.create(
            model="chat", messages=[{"role": "user", "content": text}], **options
        )


def test_an_agent_works_through_litellm_and_our_proxy(start_server, model, tmp_path):
    program("litellm")
    sidecar = start_server(PII_UPSTREAMS=f"openai={model.url},anthropic={model.url}")
    example = CONFIG.with_name("litellm-proxy.yaml").read_text()
    (config := tmp_path / "own.yaml").write_text(example.replace(":3000", f":{sidecar.port}"))
    keys = {"OPENAI_API_KEY": "unused", "ANTHROPIC_API_KEY": "unused"}
    with litellm(config, tmp_path, **keys) as (url, key):
        for api, name in [
            ("chat", "chat"),
            ("responses", "chat"),
            ("messages", "claude"),
            ("chat", "claude"),  # LiteLLM translates
        ]:
            for is_streamed in (False, True):
                check_agent(Agent(url, is_streamed, key, name), api, model)


def test_special_categories_go_to_the_model_in_the_building(start_server, model, tmp_path):
    program("litellm")
    sidecar = start_server(PII_UPSTREAMS=f"openai={model.url}")
    for name in ("litellm-routing.yaml", "litellm_routing.py"):
        example = CONFIG.with_name(name).read_text()
        (tmp_path / name).write_text(example.replace(":3000", f":{sidecar.port}"))
    variables = {"OPENAI_API_KEY": "unused", "IN_HOUSE_URL": f"{model.url}/v1"}
    with litellm(tmp_path / "litellm-routing.yaml", tmp_path, **variables) as (url, key):
        create = OpenAI(base_url=url, api_key=key, max_retries=0).chat.completions.create
        for text in ("Unser einziger Azubi im Lager ist HIV-positiv.", PROMPT, "stop", "Hallo"):
            if text == "stop":
                kill(sidecar.process)
            else:
                create(model="chat", messages=[{"role": "user", "content": text}])
    assert [body["model"] for body in model.requests] == ["llama", "gpt-5", "llama"]


def test_values_are_masked_for_the_model_and_restored_in_its_answer(start_server, model, tmp_path):
    program("litellm")
    url = start_server(PII_API_KEY="long-key").url.replace("//", "//litellm:long-key@")
    with proxy(CONFIG, url, model, tmp_path) as ask:
        assert ask(PROMPT).choices[0].message.content == PROMPT
        deltas = [chunk.choices[0].delta for chunk in ask(PROMPT, stream=True) if chunk.choices]
        assert "".join(delta.content or "" for delta in deltas) == PROMPT
    assert not any(value in model.seen for value in VALUES)
    assert model.seen.count("58.400 €") == 2


def test_nothing_leaks_under_overload_even_where_litellm_ignores_errors(
    start_server, model, tmp_path
):
    program("litellm")
    config = yaml.safe_load(CONFIG.read_text())
    del config["guardrails"][0]["litellm_params"]["output_parse_pii"]
    (tmp_path / "plain.yaml").write_text(yaml.safe_dump(config))
    sidecar = start_server(PII_MAX_QUEUE="1", PII_CACHE_BYTES="0")

    with (
        ThreadPoolExecutor() as pool,
        proxy(tmp_path / "plain.yaml", sidecar.url, model, tmp_path) as ask,
    ):
        assert "<DE_TAX_ID>" in ask(PROMPT).choices[0].message.content
        pool.submit(sidecar.post, "/analyze", text=f"{PROMPT}\n" * 50_000)
        eventually(sidecar.queue)
        assert ask(PROMPT).choices[0].message.content == "<UNSCANNED>"
        kill(sidecar.process)
        with pytest.raises(APIStatusError):
            ask(PROMPT)
    assert len(model.requests) == 2
    assert not any(value in model.seen for value in VALUES)
