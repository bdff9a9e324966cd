import json
import re
import subprocess

import pytest
import yaml

from tests.helpers import ROOT, program

FOLDER = ROOT / "helm" / "monitoring"


def promtool(folder, command, content):
    (folder / "input.yaml").write_text(yaml.safe_dump(content))
    done = subprocess.run([program("promtool"), command, "rules", "input.yaml"], cwd=folder)
    return done.returncode == 0


@pytest.mark.parametrize(
    ("alert", "series"),
    [
        ("PiiRecognizerFailing", ['pii_unscanned_characters_total{cause="unavailable"}']),
        ("PiiTextUnscanned", ['pii_unscanned_characters_total{cause="overloaded"}']),
        ("PiiAnalyzeRefused", ['pii_requests_total{route="/analyze", status="401"}']),
        ("PiiVaultsRefused", ['pii_vault_errors_total{code="vault_invalid"}']),
        ("PiiStoreFailing", ["pii_store_errors_total"]),
        ("PiiPolicyFileBroken", ["pii_policy_file_broken"]),
        ("PiiUpstreamFailing", ['pii_upstream_errors_total{upstream="a", cause="timeout"}']),
        (
            "PiiSlow",
            [f'pii_request_seconds_bucket{{route="/analyze", le="{le}"}}' for le in (10, "+Inf")],
        ),
    ],
)
def test_an_alert_is_quiet_until_its_series_rises(tmp_path, alert, series):
    firing = f'count(ALERTS{{alertstate="firing", alertname="{alert}"}})'
    test = {
        "interval": "1m",
        "input_series": [{"series": name, "values": "0x20 0+9x20"} for name in series],
        "promql_expr_test": [
            {"expr": firing, "eval_time": "19m", "exp_samples": []},
            {"expr": firing, "eval_time": "39m", "exp_samples": [{"value": 1}]},
        ],
    }
    assert promtool(
        tmp_path, "test", {"rule_files": [str(FOLDER / "alerts.yaml")], "tests": [test]}
    )


def test_the_dashboards_queries_parse(tmp_path):
    panels = json.loads((FOLDER / "dashboard.json").read_text())["panels"]
    queries = [t["expr"].replace("$__rate_interval", "5m") for p in panels for t in p["targets"]]
    rules = [{"record": f"q{number}", "expr": query} for number, query in enumerate(queries)]
    assert promtool(tmp_path, "check", {"groups": [{"name": "dashboard", "rules": rules}]})


def test_alerts_and_dashboard_name_only_metrics_that_exist(api_with, tmp_path):
    (policy := tmp_path / "policy.yaml").write_text("profiles: {trial: {mode: observe}}")
    api = api_with(upstreams={"llm": "http://127.0.0.1"}, policy_file=policy)
    api.post("/analyze", text="jana@example.de", language=7)
    picture = {"type": "image_url", "image_url": {"url": "https://example.org/a.png"}}
    content = [{"type": "text", "text": "Unser einziger Azubi im Lager ist HIV-positiv."}, picture]
    api.post("/v1/protect", request={"messages": [{"role": "user", "content": content}]})
    api.post("/profiles/trial/analyze", text="jana@example.de")
    exposed = set(re.findall(r"^pii_\w+", api.get("/metrics").text, re.MULTILINE))
    for file in FOLDER.iterdir():
        assert set() < set(re.findall(r"pii_\w+", file.read_text())) <= exposed
