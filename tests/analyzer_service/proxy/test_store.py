"""The records' stores: the embedded one, and a real Valkey server with two replicas."""

import signal
import stat

import pytest
import valkey

from analyzer_service.errors import ConfigurationError
from analyzer_service.masking.keys import new_key
from analyzer_service.proxy.store import EmbeddedStore
from tests.helpers import eventually, free_port, kill, program, running
from tests.proxying import MAIL, MASKED, TEXT, post, token_in

PLAIN = ["Vogt", "ilse", "LAST_NAME", "EMAIL", "resp_"]


@pytest.fixture
def valkey_server(tmp_path):
    port = free_port()
    command = [program("valkey-server"), "--port", str(port), "--bind", "127.0.0.1", "--save", ""]
    with running(command, tmp_path) as process, valkey.Valkey("127.0.0.1", port) as client:
        eventually(lambda: "Ready" in (tmp_path / "valkey-server.log").read_text())
        yield process, client, f"redis://127.0.0.1:{port}"


@pytest.fixture
def replicas(api_with, model, valkey_server):
    model.answer = lambda _: {"content": MASKED}
    shared = {
        "upstreams": {"llm": model.url},
        "token_key": new_key(),
        "store_url": valkey_server[2],
    }
    return api_with(**shared), api_with(**shared)


def ask(api, **body):
    return api.post("/proxy/llm/v1/responses", **{"input": TEXT} | body)


def test_another_replica_goes_on_and_the_store_reveals_nothing(replicas, model, valkey_server):
    first, client = ask(replicas[0]).json["id"], valkey_server[1]
    model.answer = lambda _: {"content": token_in(model, "EMAIL_ADDRESS")}
    assert MAIL in ask(replicas[1], input="Wohin?", previous_response_id=first).text
    dump = b"".join(key + client.get(key) for key in client.scan_iter())
    assert dump and [word for word in PLAIN if word.encode() in dump] == []
    assert all(client.ttl(key) > 0 for key in client.scan_iter())


FAULTS = {
    "stopped": (lambda process, _: kill(process), "store_unavailable"),
    "slow": (lambda process, _: process.send_signal(signal.SIGSTOP), "store_unavailable"),
    "emptied": (lambda _, client: client.flushall(), "previous_response_not_found"),
    "full": (
        lambda _, client: client.flushall() and client.config_set("maxmemory", 1),
        "previous_response_not_found",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_only_a_request_that_needs_a_record_notices_a_fault(replicas, valkey_server, fault):
    api, (cause, code) = replicas[0], FAULTS[fault]
    first = ask(api).json["id"]
    cause(*valkey_server[:2])
    assert TEXT in ask(api).text
    assert ask(api, previous_response_id=first).json["error"]["code"] == code
    if fault != "emptied":
        assert "pii_store_errors_total 0" not in api.get("/metrics").text


def test_a_slow_store_is_used_again_once_it_is_quick(replicas, valkey_server):
    api, process = replicas[0], valkey_server[0]
    process.send_signal(signal.SIGSTOP)
    ask(api)
    assert api.app.extensions["store"]._is_late
    process.send_signal(signal.SIGCONT)
    eventually(lambda: ask(api) and not api.app.extensions["store"]._is_late)


def test_a_malformed_url_is_refused_and_not_quoted(api_with):
    with pytest.raises(ConfigurationError, match=r"^PII_STORE_URL: [^@]*$"):
        api_with(upstreams={"llm": "http://127.0.0.1"}, store_url="http://:secret@host")


def test_the_embedded_store_drops_the_oldest_and_the_expired():
    store, keys = EmbeddedStore(2**20, 60), [bytes([number]) for number in range(200)]
    for key in keys:
        store.put({key: bytes(10_000)})
    assert [bool(one) for one in store.get([keys[0], keys[-1]])] == [False, True]
    assert store.file.stat().st_size < 1.1 * 2**20
    (expired := EmbeddedStore(2**20, 0)).put({b"a": b"b"})
    assert expired.get([b"a"]) == [None]


def test_workers_share_the_records_and_a_restart_keeps_the_tokens(start_server, model, tmp_path):
    model.answer = lambda _: {"content": MASKED}
    server = start_server(PII_UPSTREAMS=f"llm={model.url}", PII_WORKERS="2")
    given = post(server, "responses").json()["id"]
    for _ in range(12):
        given = post(server, "responses", previous_response_id=given).json()["id"]
    post(start_server(PII_UPSTREAMS=f"llm={model.url}"), "responses")
    assert model.requests[-1] == model.requests[0]
    assert stat.S_IMODE((tmp_path / "pii-sidecar/token-key").stat().st_mode) == 0o600
