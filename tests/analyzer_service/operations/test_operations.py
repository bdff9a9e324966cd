"""Metrics, logs, the API key and the operations port."""

import gc
import json
import re
import weakref
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.helpers import eventually, free_port

MARK = "Zq7marked"
MAIL = f"{MARK}@example.de"
TEXT_ROUTES = [
    *("/analyze", "/anonymize", "/deanonymize", "/playground/inspect"),
    *("/v1/protect", "/v1/restore", "/v1/signal", "/v1/egress"),
]


def samples(exposition):
    families = text_string_to_metric_families(exposition)
    return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}


def test_what_is_counted(api_with):
    api = api_with()
    for _ in range(2):
        api.post("/analyze", text=MAIL, entities=["EMAIL_ADDRESS"], context=5)
    api.post("/analyze", text="abc", language="en", timeout_ms=1e-6)
    api.post("/analyze", text="", language="en", mandate=True)
    api.post("/v1/restore", text="", vault="x")
    assert {
        ("pii_requests_total", "/analyze", "200"): 4,
        ("pii_request_seconds_count", "/analyze"): 4,
        ("pii_characters_total",): 2 * len(MAIL) + 3,
        ("pii_spans_total", "EMAIL_ADDRESS"): 2,
        ("pii_cache_lookups_total", "hit"): 1,
        ("pii_unscanned_characters_total", "too_large"): 3,
        ("pii_warnings_total", "context"): 2,
        ("pii_floor_off_by_language_total",): 1,
        ("pii_floor_forced_by_mandate_total",): 1,
        ("pii_vault_errors_total", "vault_invalid"): 1,
        ("pii_queue",): 0,
    }.items() <= samples(api.get("/metrics").text).items()


def test_workers_add_up(start_server):
    server = start_server(PII_WORKERS="3")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: server.post("/analyze", text=MAIL), range(60)))
    for _ in range(6):
        counted = samples(httpx2.get(f"{server.url}/metrics").text)
        assert counted["pii_requests_total", "/analyze", "200"] == 60


def test_no_value_reaches_a_log_a_metric_or_an_error(start_server):
    server = start_server(PII_LOG_LEVEL="DEBUG")
    vault = server.post("/v1/protect", text=MAIL, unmask=[MAIL]).json()["vault"]
    span = {"start": 0, "end": 9, "entity_type": MARK, "score": 1}
    own_type = {"supported_entity": MARK, "name": MARK, "deny_list": [MARK]}
    good = {"text": MAIL, "url": MAIL, "vault": vault, "rules": [{"name": MARK}]}
    good |= {"analyzer_results": [span], "anonymizer_results": [span]}
    schemas = httpx2.get(f"{server.url}/openapi.json").json()["components"]["schemas"]
    fields = {name for schema in schemas.values() for name in schema.get("properties", ())}
    odd = [MARK, [MARK], {MARK: MARK}, [{MARK: MARK}]]
    bodies = [good | {name: value} for name in fields - {"correlation_id"} for value in odd]
    bodies += [
        good | {"ad_hoc_recognizers": [own_type]},
        good
        | {"ad_hoc_recognizers": [own_type | {"patterns": [{"regex": f"({MARK}", "score": 1}]}]},
        good | {"text": MARK * 2, "timeout_ms": 1e-6, "on_unscanned": "fail"},
        good | {"deanonymizers": {"DEFAULT": {"type": "decrypt", "key": MARK.ljust(16)}}},
    ]
    with httpx2.Client(timeout=60) as client:
        replies = [
            client.post(f"{server.url}{route}?{MARK}", content=data)
            for route in (*TEXT_ROUTES, f"/{MARK}")
            for data in (*map(json.dumps, bodies), f'{{"text": "{MAIL}', f'"{MARK}"')
        ]
    with server.connect() as raw:
        raw.sendall(f"{MARK} {MARK}\r\n\r\n".encode())
        assert MARK not in raw.recv(9999).decode()

    assert {reply.status_code for reply in replies} == {200, 400, 404, 422, 503}
    said = [str(reply.headers) + ("" if reply.is_success else reply.text) for reply in replies]
    for written in (*said, server.log, httpx2.get(f"{server.url}/metrics").text):
        assert MARK.lower() not in written.lower()


def test_a_log_line_is_json_with_the_correlation_id(start_server):
    server = start_server()
    server.post("/analyze", text=MAIL, correlation_id='c1"\nforged')
    httpx2.post(f"{server.url}/anonymize", headers={"X-Correlation-ID": "c2"})
    eventually(lambda: server.log.count('"route"') == 2)
    lines = [line for line in map(json.loads, server.log.splitlines()) if "route" in line]
    assert sorted((line["status"], line["correlation_id"]) for line in lines) == [
        (200, 'c1"\nforged'),
        (400, "c2"),
    ]


@pytest.mark.parametrize("route", TEXT_ROUTES)
def test_the_api_key_guards_every_route_that_takes_text(api_with, route):
    api = api_with(api_key="long-key")
    for header in ("", "Bearer wrong", "Bearer long-keyü", "Basic !!", "Bearer a=b"):
        reply = api.send(route, "{}", headers={"Authorization": header})
        assert (reply.status_code, reply.json["code"]) == (401, "unauthorized")
    assert api.send(route, "{}", headers={"Authorization": "Bearer long-key"}).status_code == 400
    for basic in (("anyone", "long-key"), ("long-key", "")):
        assert api.send(route, "{}", auth=basic).status_code == 400
    assert api.get("/health").status_code == 200


def test_the_operations_port_serves_no_api(start_server):
    port = free_port()
    server, operations = start_server(f"--ops-port={port}"), f"http://127.0.0.1:{port}"
    assert httpx2.get(f"{operations}/health").is_success
    assert re.search("^pii_queue", httpx2.get(f"{operations}/metrics").text, re.MULTILINE)
    assert httpx2.get(f"{server.url}/metrics").status_code == 404
    as_main_port = {"Host": f"127.0.0.1:{server.port}"}
    assert httpx2.post(f"{operations}/analyze", headers=as_main_port).status_code == 404


def test_a_reply_is_freed_without_the_garbage_collector(api):
    gc.disable()
    try:
        with api.app.test_request_context("/analyze", method="POST", json={"text": MAIL}):
            reply = weakref.ref(api.app.full_dispatch_request())
        assert reply() is None
    finally:
        gc.enable()
