"""Overload, failures and rude clients. Each test waits for a state, and none measures a time."""

import json
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import psutil
import pytest

from benchmarks.texts import Prose
from tests.helpers import ROOT, SECONDS_PER_BLOCK, eventually, free_port

MAIL, TAX_ID = "jana@example.de", "86095742719"
SHORT = f"Frau Jana Roth hat die Steuer-ID {TAX_ID}."
WITH_FAILING_MODEL = """
import os
from analyzer_service.cli import main
from models.cascade import OnnxModel

def fail(*_):
    raise MemoryError

os.register_at_fork(after_in_child=lambda: setattr(OnnxModel, "logits", fail))
main()
"""
WITH_SLOW_MODEL = f"""
import time
from analyzer_service.cli import main
from models.bundled import BundledModel

find = BundledModel.find
BundledModel.find = lambda *arguments: time.sleep({SECONDS_PER_BLOCK}) or find(*arguments)
main()
"""
SLOWED = [sys.executable, "-c", WITH_SLOW_MODEL, "serve"]  # so that queues form on any machine


def document(size):
    return f"{Prose('de').take(20_000)}\n\n" * (size // 20_000) + MAIL


def types(reply):
    return {span["entity_type"] for span in reply.json()}


@pytest.fixture
def pool():
    with ThreadPoolExecutor(12) as executor:
        yield executor


@pytest.fixture
def server(pool, start_server):
    """It stops before the pool does, which ends the requests that are still waiting."""
    return start_server(command=SLOWED, PII_CORES="1", PII_MAX_QUEUE="3", PII_CACHE_BYTES="0")


def test_at_three_times_capacity_every_request_gets_what_it_asked_for(server, pool):
    text = document(100_000)
    modes = ["withhold", "rules_only", "fail"] * 3
    sent = [pool.submit(server.post, "/analyze", text=text, on_unscanned=mode) for mode in modes]
    eventually(lambda: server.queue() == 3)
    assert server.is_up()

    cut_short = 0
    for mode, reply in zip(modes, (future.result() for future in sent), strict=True):
        if "unscanned" not in reply.headers.get("X-PII-Warning", ""):
            assert {"PERSON", "EMAIL_ADDRESS"} <= types(reply)
            continue
        cut_short += 1
        if mode == "fail":
            assert (reply.status_code, reply.json()["code"]) == (503, "overloaded")
            assert reply.headers["Retry-After"]
        elif mode == "withhold":
            assert max(s["end"] for s in reply.json() if s["entity_type"] == "UNSCANNED") == len(
                text
            )
        else:
            assert "EMAIL_ADDRESS" in types(reply)
    assert cut_short


def test_short_requests_are_served_while_5_mb_are_scanned(server, pool):
    long = pool.submit(server.post, "/analyze", text=document(5_000_000), timeout_ms=90_000)
    eventually(server.queue)
    for _ in range(20):
        assert types(server.post("/analyze", text=SHORT)) == {"PERSON", "DE_TAX_ID"}
    assert not long.done()


def test_a_short_request_takes_the_place_of_a_long_one_in_a_full_queue(server, pool):
    text = document(5_000_000)
    long = [pool.submit(server.post, "/analyze", text=text, timeout_ms=90_000) for _ in range(3)]
    eventually(lambda: server.queue() == 3)
    assert types(server.post("/analyze", text=SHORT)) == {"PERSON", "DE_TAX_ID"}
    [displaced] = eventually(lambda: [future for future in long if future.done()])
    assert displaced.result().headers["X-PII-Warning"] == "unscanned: overloaded"


def test_the_work_for_a_client_that_hangs_up_is_stopped_and_counted(server):
    body = json.dumps({"text": document(5_000_000), "timeout_ms": 90_000}).encode()
    with server.connect() as client:
        client.sendall(b"POST /analyze HTTP/1.1\r\nHost: a\r\n")
        client.sendall(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        eventually(server.queue)
    count = 'pii_requests_total{route="/analyze",status="499"} 1'
    assert eventually(lambda: count in httpx2.get(f"{server.url}/metrics", timeout=60).text, 30)
    assert server.queue() == 0


def test_retries_of_a_document_too_large_for_its_budget_converge(start_server):
    server, text = start_server(command=SLOWED, PII_CORES="1"), Prose("de").take(60_000)
    body = {"text": text, "timeout_ms": 400, "on_unscanned": "fail"}
    assert server.post("/analyze", **body).json()["code"] == "too_large"
    retries = (server.post("/analyze", **body) for _ in range(300))
    complete = next(reply for reply in retries if reply.is_success)
    assert complete.json() == server.post("/analyze", text=text).json()


def test_with_the_model_failing(start_server):
    server = start_server(command=[sys.executable, "-c", WITH_FAILING_MODEL, "serve"])

    def spans(**fields):
        found = server.post("/analyze", text=SHORT, **fields).json()
        return [(span["entity_type"], SHORT[span["start"] : span["end"]]) for span in found]

    assert spans(on_unscanned="rules_only") == [("DE_TAX_ID", TAX_ID)]
    assert spans() == spans(on_unscanned="rules_only", mandate=True) == [("UNSCANNED", SHORT)]
    assert server.post("/analyze", text=SHORT, on_unscanned="fail").json()["code"] == "unavailable"
    assert server.post("/v1/protect", text=SHORT).json()["text"].startswith("[content withheld")
    assert "MemoryError" in server.log


def test_sigterm_finishes_the_requests_in_flight(server, pool):
    in_flight = pool.submit(server.post, "/analyze", text=document(100_000))
    eventually(server.queue)
    server.process.send_signal(signal.SIGTERM)
    assert "UNSCANNED" not in types(in_flight.result())
    assert server.process.wait(60) == 0


def test_a_killed_worker_is_replaced(server, pool):
    pool.submit(server.post, "/analyze", text=document(2_000_000))
    eventually(server.queue)
    psutil.Process(server.process.pid).children()[0].kill()
    assert eventually(lambda: server.post("/analyze", text=SHORT).is_success)
    assert server.queue() == 0


def test_a_catastrophic_regex_stalls_nobody_else(pool, start_server):
    server = start_server(REGEX_TIMEOUT_SECONDS="5")
    pattern = {"regex": r"(a|aa)+$", "score": 1}
    body = {
        "text": "a" * 80 + "!",
        "ad_hoc_recognizers": [{"supported_entity": "X", "patterns": [pattern]}],
    }
    stalling = pool.submit(server.post, "/analyze", **body)
    eventually(server.queue)
    assert "DE_TAX_ID" in types(server.post("/analyze", text=SHORT))
    assert not stalling.done()
    assert types(stalling.result()) == {"UNSCANNED"}


def test_past_a_limit_the_refusal_fits_under_a_memory_cap(server):
    assert server.post("/analyze", text=SHORT).is_success
    [worker] = psutil.Process(server.process.pid).children()
    cap = worker.memory_info().data + 300_000_000
    worker.rlimit(resource.RLIMIT_DATA, (cap, cap))
    bodies = [
        b" " * 17_000_000,
        (b" " * 1_000_000 for _ in range(20)),  # chunked, so its length is not announced
        b"[" * 1_000_000,
        json.dumps({"text": ["a"] * 10_001}),
        '{"text": [' + "[]," * 5_000_000 + "[]]}",
    ]
    for body in bodies:
        reply = httpx2.post(f"{server.url}/analyze", content=body, timeout=60)
        assert (reply.status_code, reply.json()["code"]) == (413, "too_large")
    assert worker.is_running()


def test_the_load_script_reports_errors_and_withheld_text(default_server, start_server):
    def last_row(url):
        command = [sys.executable, "-m", "benchmarks.load", url, "--rate=20", "--seconds=1"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        _, count, *_, errors, withheld = done.stdout.splitlines()[-1].split()
        return done.returncode, count, errors, withheld

    assert last_row(default_server.url) == (0, "20", "0", "0.0%")
    assert last_row(start_server(command=SLOWED, PII_TIMEOUT_MS="1").url)[3] != "0.0%"
    assert last_row(f"http://127.0.0.1:{free_port()}") == (1, "20", "20", "0.0%")
