"""Clients that stall, crowd in, send much or hang up, against real gunicorn.

No test measures a time. A request that must stay in flight goes to /hold, and waits to be let go.
"""

import gzip
import json
import resource
import select
import socket
import struct
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import HTTPResponse

import httpx2
import psutil
import pytest

from analyzer_service.server.client import Client
from tests.helpers import Server, eventually, free_port

TEXT = "Die Steuer-ID ist 86095742719."
BODY = json.dumps({"text": TEXT}).encode()
PACKED = gzip.compress(BODY)
MB = 1024 * 1024
CONTINUE = b"HTTP/1.1 100 Continue\r\n\r\n"
WITH_TEST_ROUTES = """
import resource, time
from flask import Response, request
from werkzeug.exceptions import ClientDisconnected
from analyzer_service import app as factory
from analyzer_service.api.body import json_body
from analyzer_service.cli import main

states, create_app = {}, factory.create_app

def hold(name):
    states[name] = "reading"
    try:
        json_body()
    except ClientDisconnected:
        states[name] = "cut off"
    else:
        states[name] = "held"
    is_gone, polls = request.environ["pii.client_is_gone"], 0
    while not is_gone() and (states[name] != "let go" or polls < 20):
        polls += states[name] == "let go"
        time.sleep(0.01)
    states[name] += ", gone" * is_gone()
    return {"gone": is_gone()}

def stream(name):
    is_gone = request.environ["pii.client_is_gone"]
    def events():
        yield "data: first\\n\\n"
        states[name] = "streaming"
        while not is_gone() and states[name] != "let go":
            time.sleep(0.1)
        states[name] += ", gone" * is_gone()
        yield "data: last\\n\\n"
    return Response(events(), mimetype="text/event-stream")

def state(name):
    if request.method == "DELETE":
        states[name] = "let go"
    return states.get(name, "")

def with_test_routes(settings, **options):
    app = create_app(settings, **options)
    app.post("/hold/<name>")(hold)
    app.post("/stream/<name>")(stream)
    app.route("/state/<name>", methods=["GET", "DELETE"])(state)
    app.post("/large-reply", endpoint="large")(lambda: json_body() and "a" * 50_000_000)
    return app

factory.create_app = with_test_routes
resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
main()
"""
COMMAND = [sys.executable, "-c", WITH_TEST_ROUTES, "serve"]
# No client times out, so that only the mechanism under test can make room.
PATIENT = {"PII_CLIENT_TIMEOUT_SECONDS": "3600", "PII_MAX_BYTES_IN_FLIGHT": str(4 * MB)}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """It has a file limit of 1,024, and room for one body of 1.5 MB or more."""
    with ExitStack() as stack:
        folder, ops_port = tmp_path_factory.mktemp("server"), free_port()
        variables = {"PII_OPS_PORT": str(ops_port), "PII_MAX_BODY_BYTES": str(2 * MB), **PATIENT}
        server = Server.start(stack, folder, command=COMMAND, **variables)
        server.ops_url = f"http://127.0.0.1:{ops_port}"
        yield server


@pytest.fixture(scope="module")
def hasty(tmp_path_factory):
    """A body waits for room longer than a client may take, but not for long."""
    times = {"PII_CLIENT_TIMEOUT_SECONDS": "2", "PII_BODY_WAIT_SECONDS": "4"}
    with ExitStack() as stack:
        folder = tmp_path_factory.mktemp("hasty")
        yield Server.start(stack, folder, command=COMMAND, **PATIENT | times)


@pytest.fixture
def send():
    """Opens a connection, and sends these bytes."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
    with ExitStack() as stack:

        def send(server, data):
            client = stack.enter_context(server.connect())
            client.sendall(data)
            return client

        yield send


@pytest.fixture
def pool():
    executor = ThreadPoolExecutor(12)
    yield executor
    executor.shutdown(wait=False)


def message(route, body=BODY, version="1.1"):
    head = f"POST {route} HTTP/{version}\r\nHost: a\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


def padded(megabytes):
    return BODY.ljust(int(megabytes * MB))


def post(server, data, route="/analyze", encoding=None):
    headers = {"Content-Encoding": encoding} if encoding else {}
    return httpx2.post(server.url + route, content=data, headers=headers, timeout=40)


def is_read(reply):
    return reply.is_success and [span["entity_type"] for span in reply.json()] == ["DE_TAX_ID"]


def refusal(reply):
    return reply.status_code, reply.json()["code"]


def answer(client):
    response = HTTPResponse(client)
    response.begin()
    return json.load(response)


def reach(server, name, state):
    eventually(lambda: httpx2.get(f"{server.url}/state/{name}", timeout=40).text == state, 40)


def let_go(server, name):
    httpx2.delete(f"{server.url}/state/{name}", timeout=40)


def worker_of(server):
    [worker] = psutil.Process(server.process.pid).children()
    return worker


def assert_serving(server):
    assert httpx2.get(f"{server.ops_url}/health", timeout=40).is_success
    assert httpx2.get(f"{server.ops_url}/metrics", timeout=40).is_success
    assert server.is_up()
    assert is_read(post(server, BODY))


def test_clients_that_trickle_or_leave_hold_nobody_up(hasty, send):
    half = message("/analyze")[:-9]
    clients = [send(hasty, half if number % 2 else half[:20]) for number in range(60)]
    for client in clients[30:]:
        client.close()
    assert is_read(post(hasty, BODY))
    assert answer(clients[1])["code"] == "incomplete_body"


def test_300_stalled_uploads_hold_nobody_up_and_may_still_finish(server, send):
    whole = message("/analyze")
    clients = [send(server, whole[:-9]) for _ in range(300)]
    assert_serving(server)
    clients[0].sendall(whole[-9:])
    assert answer(clients[0])[0]["entity_type"] == "DE_TAX_ID"


@pytest.mark.parametrize("sent", [0, 20, -9], ids=["idle", "in the head", "in the body"])
def test_more_connections_than_files(server, send, sent):
    worker = worker_of(server)
    send(server, message(f"/hold/busy{sent}"))
    reach(server, f"busy{sent}", "held")
    for _ in range(1100):
        send(server, message("/analyze")[:sent])
    assert server.is_up()  # it was accepted after all of them
    assert_serving(server)
    assert worker_of(server) == worker
    reach(server, f"busy{sent}", "held")


def test_files_that_run_out_unforeseen(server, send):
    worker = worker_of(server)
    eventually(lambda: worker.num_fds() < 50)
    worker.rlimit(resource.RLIMIT_NOFILE, (60, 1024))
    try:
        for _ in range(80):
            send(server, b"POST /")
        assert server.is_up()
        assert worker_of(server) == worker
    finally:
        worker.rlimit(resource.RLIMIT_NOFILE, (1024, 1024))


LARGE = padded(1.5)
LARGE_BODIES = {
    "announced": lambda body=LARGE: {"data": body},
    "chunked": lambda body=LARGE: {"data": iter([body])},
    "gzip": lambda body=LARGE: {"data": gzip.compress(body), "encoding": "gzip"},
}


@pytest.mark.parametrize("kind", LARGE_BODIES)
def test_without_room_a_large_body_is_withheld_and_smaller_ones_pass(hasty, pool, kind):
    first = pool.submit(post, hasty, route=f"/hold/{kind}", **LARGE_BODIES[kind]())
    reach(hasty, kind, "held")
    new = json.dumps({"text": f"Not in the cache: {kind}"}).encode().ljust(int(1.5 * MB))
    second = pool.submit(post, hasty, **LARGE_BODIES[kind](new))
    for smaller in (BODY, iter([BODY]), padded(0.7)):
        assert is_read(post(hasty, smaller))
    assert [span["entity_type"] for span in second.result().json()] == ["UNSCANNED"]
    assert second.result().headers["X-PII-Warning"] == "unscanned: overloaded"
    let_go(hasty, kind)
    assert first.result().is_success
    assert is_read(post(hasty, **LARGE_BODIES[kind]()))


def test_large_bodies_take_turns(server, pool):
    sent = [pool.submit(post, server, **make()) for make in [*LARGE_BODIES.values()] * 4]
    assert all(is_read(reply.result()) for reply in sent)


def test_a_slow_upload_holds_only_what_it_has_sent(server, send):
    whole = message("/hold/slow", padded(2))
    client = send(server, whole[: MB // 2])
    reach(server, "slow", "reading")
    assert is_read(post(server, padded(1.5)))
    client.sendall(whole[MB // 2 :])
    reach(server, "slow", "held")


def test_a_stalled_upload_loses_its_room(server, send):
    stalled = send(server, message("/analyze", padded(2))[:-9])

    def is_cut_off_for_another():
        assert is_read(post(server, padded(2)))
        return select.select([stalled], [], [], 0.1)[0]

    eventually(is_cut_off_for_another)
    assert answer(stalled)["code"] == "incomplete_body"


def test_a_client_that_does_not_read_its_reply_loses_its_room(server, send):
    client = send(server, message("/large-reply", padded(2)))
    assert client.recv(12) == b"HTTP/1.1 200"
    assert is_read(post(server, padded(2)))
    with suppress(ConnectionResetError):
        assert len(client.makefile("rb").read()) < 50_000_000


def test_a_body_stops_waiting_when_its_client_hangs_up(server, send):
    send(server, message("/hold/in-the-way", padded(2)))
    reach(server, "in-the-way", "held")
    whole = message("/hold/waiting", padded(2))
    client = send(server, whole[: whole.index(BODY) + MB // 4])
    reach(server, "waiting", "reading")
    client.close()
    reach(server, "waiting", "cut off, gone")


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (PACKED, "gzip"),
        (PACKED, "X-GZIP"),
        ([PACKED[:9], PACKED[9:]], "gzip"),
        (gzip.compress(BODY[:9]) + gzip.compress(BODY[9:]), "gzip"),
        (gzip.compress(padded(2)), "gzip"),
        (BODY, "identity"),
    ],
    ids=["gzip", "alias", "chunked", "two members", "at the limit", "identity"],
)
def test_an_encoded_body_is_read(server, data, encoding):
    assert is_read(post(server, iter(data) if isinstance(data, list) else data, encoding=encoding))


@pytest.mark.parametrize(
    ("data", "encoding", "expected"),
    [
        (gzip.compress(padded(2) + b" "), "gzip", (413, "too_large")),
        (BODY, "gzip", (400, "invalid_gzip")),
        (PACKED[:-9], "gzip", (400, "invalid_gzip")),
        (PACKED[:-8] + bytes(8), "gzip", (400, "invalid_gzip")),
        (PACKED[:10] + b"\xff" * 30, "gzip", (400, "invalid_gzip")),
        (BODY, "br", (415, "unsupported_encoding")),
        (gzip.compress(PACKED), "gzip, gzip", (415, "unsupported_encoding")),
    ],
    ids=["too large", "not packed", "cut short", "checksum", "damaged", "brotli", "twice"],
)
def test_an_encoded_body_is_refused(server, data, encoding, expected):
    assert refusal(post(server, data, encoding=encoding)) == expected


@pytest.mark.parametrize("way", ["close", "reset"])
def test_a_client_that_hangs_up_is_gone(server, send, way):
    client = send(server, message(f"/hold/{way}"))
    reach(server, way, "held")
    if way == "reset":
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    client.close()
    reach(server, way, "held, gone")


@pytest.mark.parametrize(("version", "interim"), [("1.1", CONTINUE), ("1.0", b"")])
def test_a_client_that_half_closes_is_not_gone(server, send, version, interim):
    client = send(server, message(f"/hold/{version}", version=version))
    client.shutdown(socket.SHUT_WR)
    reach(server, version, "held")
    let_go(server, version)
    reply = client.makefile("rb").read()
    assert reply.startswith(interim + f"HTTP/{version} 200".encode())
    assert reply.endswith(b'{"gone":false}\n')


def test_a_client_that_waits_gets_no_interim_reply_and_keeps_its_next_request(server, send):
    client = send(server, message("/hold/first"))
    reach(server, "first", "held")
    client.sendall(message("/analyze", version="1.0"))
    let_go(server, "first")
    reply = client.makefile("rb").read()
    assert reply.startswith(b"HTTP/1.1 200")
    assert b'{"gone":false}' in reply
    assert b"DE_TAX_ID" in reply


def test_a_client_that_was_cut_off_is_not_gone(hasty, send):
    client = send(hasty, message("/hold/late")[:-9])
    reach(hasty, "late", "cut off")
    let_go(hasty, "late")
    reply = client.makefile("rb").read()
    assert reply.startswith(b"HTTP/1.1 200")
    assert b"Connection: close" in reply
    assert reply.endswith(b'{"gone":false}\n')


def test_a_client_that_leaves_a_stream_is_gone(server, send):
    client = send(server, message("/stream/left"))
    reach(server, "left", "streaming")
    client.close()
    reach(server, "left", "streaming, gone")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a connection's age")
def test_the_wait_for_a_busy_worker_is_known():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        began = time.monotonic()
        with socket.create_connection(listener.getsockname()) as caller:
            time.sleep(0.2)
            caller.sendall(b"POST")
            with Client(listener.accept()[0]) as client:
                assert 0.15 < client.seconds_in_backlog < time.monotonic() - began + 0.05
