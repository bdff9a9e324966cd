"""The service under overload, on one core: `python -m benchmarks.overload [SCENARIO]...`."""

import base64
import json
import os
import random
import re
import socket
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import HTTPConnection
from math import inf
from statistics import median
from typing import Any, NamedTuple

import click

from benchmarks import proxy
from benchmarks.servers import CORES, Client, Server, free_port, ours
from benchmarks.targets import Row
from benchmarks.texts import SHAPES, Prose, names, table

MB = 1_000_000


class Reply(NamedTuple):
    seconds: float
    status: int
    data: bytes

    def percent_read(self, text: str) -> float:
        """Of the text that was sent to /analyze."""
        if self.status != 200:
            return 0
        gaps = [span for span in json.loads(self.data) if span["entity_type"] == "UNSCANNED"]
        return 100 * (1 - sum(gap["end"] - gap["start"] for gap in gaps) / len(text))


def deadline() -> Iterator[Row]:
    """Texts of 1 MB on a budget of 200 ms."""
    people = names(MB // 25)
    records = [{"id": n, "name": name, "open": n % 3 == 0} for n, name in enumerate(people)]
    texts = {
        **{kind: make(MB) for kind, make in SHAPES.items()},
        "table of names": "\n".join(["Name;Vertretung", *map("{};{}".format, people, people[1:])]),
        "numbers": " ".join(str(random.randrange(10**11)) for _ in range(MB // 10)),
        "JSON": json.dumps(records),
        "escapes": "".join(rf"{name}\n\u00e4%20&amp;\t&#252;\"" for name in people),
    }
    with ours(cache_bytes=0) as server:
        _warm_up(server)
        for kind, text in texts.items():
            reply = _analyze(server, text[:MB], timeout_ms=200)
            _wait_for_queue(server, lambda length: length == 0)
            milliseconds = 1000 * reply.seconds if reply.status == 200 else inf
            yield Row(f"1 MB on a budget of 200 ms: {kind}", milliseconds, "ms", at_most=500)


def crowd() -> Iterator[Row]:
    """Forty-eight texts of 1 MB at once, on the default budget."""
    texts = _documents(48, MB)
    with ours(cache_bytes=0) as server, ThreadPoolExecutor(len(texts)) as pool:
        replies = list(pool.map(lambda text: _analyze(server, text), texts))
    read = sum(map(Reply.percent_read, replies, texts)) / len(texts)
    slowest = max(reply.seconds for reply in replies)
    yield Row("48 texts of 1 MB at once: share read", read, "%")
    yield Row("48 texts of 1 MB at once: slowest answer", slowest, "s", at_most=25.3)


def prompt() -> Iterator[Row]:
    """The median time of a short prompt, alone and beside 24 documents."""
    prose, documents = Prose("de", seed=1), _documents(24, 200_000)

    def milliseconds(server: Server) -> float:
        texts = [prose.take(200) for _ in range(31)]
        replies = {text: _analyze(server, text) for text in texts}
        return median(
            1000 * reply.seconds if reply.percent_read(text) == 100 else inf
            for text, reply in replies.items()
        )

    with ours(cache_bytes=0, timeout_ms=90_000) as server, ExitStack() as stack:
        _warm_up(server)
        alone = milliseconds(server)
        for document in documents:
            stack.enter_context(_send(server, _request(document)))
        _wait_for_queue(server, lambda length: length >= len(documents))
        beside = milliseconds(server)
        if _queue(server) < len(documents) / 2:
            raise SystemExit("The documents were done before the prompts")
    yield Row("A short prompt alone", alone, "ms")
    yield Row("A short prompt beside 24 documents", beside, "ms")
    yield Row("A short prompt beside 24 documents, against alone", beside / alone, "times", 15)


def hangups() -> Iterator[Row]:
    """Seventy clients send 60 KB each, and hang up."""
    requests = [_request(text) for text in _documents(70, 60_000)]
    with ours(cache_bytes=0) as server:
        with ExitStack() as stack:
            for request in requests:
                stack.enter_context(_send(server, request))
            _wait_for_queue(server, lambda length: length >= len(requests) / 2)
        began = time.perf_counter()
        _wait_for_queue(server, lambda length: length == 0)
        seconds = time.perf_counter() - began
    yield Row("Until the queue is empty after 70 clients hang up", seconds, "s", at_most=3)


def pictures() -> Iterator[Row]:
    """Forty chat requests with a picture of 15 MB, at once."""
    picture = base64.b64encode(random.randbytes(15 * MB * 3 // 4)).decode()
    content = [
        {"type": "text", "text": "Ist das Frau Jana Roth?"},
        {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{picture}"}},
    ]
    body = json.dumps({"request": {"messages": [{"role": "user", "content": content}]}}).encode()
    with ours() as server, ThreadPoolExecutor(40) as pool:
        statuses = list(pool.map(lambda _: _post(server, "/v1/protect", body).status, range(40)))
        peak = server.peak_megabytes()
    yield Row("40 pictures of 15 MB: the worker's peak memory", peak, "MB", at_most=900)
    yield Row("40 pictures of 15 MB: answered", 100 * statuses.count(200) / 40, "%", at_least=100)


def stalled() -> Iterator[Row]:
    """The slowest of five calls to /health beside 300 stalled uploads, and as they all hang up."""
    ops_port = free_port()

    def slowest(name: str, port: int) -> Row:
        seconds = max(Client(port).seconds("/health") for _ in range(5))
        return Row(name, 1000 * seconds, "ms", at_most=2000)

    with ours(ops_port=ops_port) as server, ExitStack() as stack:
        for _ in range(300):
            stack.enter_context(_send(server, _request("a" * 1000)[:-500]))
        yield slowest("The operations port beside 300 stalled uploads", ops_port)
        yield slowest("The main port beside 300 stalled uploads", server.port)
        stack.close()
        yield slowest("The operations port as 300 stalled uploads hang up", ops_port)


def payroll() -> Iterator[Row]:
    """A payroll of 100,000 rows, on the default budget."""
    text = table(100_000)
    with ours() as server:
        reply = _analyze(server, text)
    yield Row("A payroll of 100,000 rows: share read", reply.percent_read(text), "%", at_least=100)
    yield Row("A payroll of 100,000 rows: time", reply.seconds, "s", at_most=25)


def denylist() -> Iterator[Row]:
    """A short prompt with a deny list of 20,000 names, which must find the last of them."""
    people = names(20_000)
    recognizer = {"supported_entity": "STAFF", "deny_list": people}
    with ours() as server:
        _warm_up(server)
        for call in ("first", "second"):
            text = f"Bitte frage {people[-1]} nach dem Entwurf ({call})."
            reply = _analyze(server, text, entities=["STAFF"], ad_hoc_recognizers=[recognizer])
            is_found = reply.status == 200 and b'"STAFF"' in reply.data
            name = f"A deny list of 20,000 names, {call} call"
            yield Row(f"{name}: found", 100 * is_found, "%", at_least=100)
            yield Row(f"{name}: time", 1000 * reply.seconds, "ms")


def _documents(amount: int, size: int) -> list[str]:
    """Each starts at another place of one text, which is quicker to make. Turn the cache off."""
    text = Prose("de").take(size + 1000 * amount)
    return [text[1000 * number :][:size] for number in range(amount)]


def _warm_up(server: Server) -> None:
    _analyze(server, Prose("de").take(2000))


def _analyze(server: Server, text: str, **fields: Any) -> Reply:
    return _post(server, "/analyze", json.dumps({"text": text, **fields}).encode())


def _post(server: Server, route: str, body: bytes) -> Reply:
    connection = HTTPConnection("127.0.0.1", server.port, timeout=300)
    began = time.perf_counter()
    with suppress(ConnectionError):  # a refusal may come before the body is sent
        connection.request("POST", route, body)
    response = connection.getresponse()
    data = response.read()
    connection.close()
    return Reply(time.perf_counter() - began, response.status, data)


def _request(text: str) -> bytes:
    body = json.dumps({"text": text}).encode()
    return b"POST /analyze HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)


def _send(server: Server, data: bytes) -> socket.socket:
    client = socket.create_connection(("127.0.0.1", server.port))
    client.sendall(data)
    return client


def _queue(server: Server) -> float:
    server.client.seconds("/metrics")
    return sum(map(float, re.findall(rb"^pii_queue (\S+)", server.client.reply, re.MULTILINE)))


def _wait_for_queue(server: Server, is_expected: Callable[[float], bool]) -> None:
    give_up = time.monotonic() + 120
    while not is_expected(_queue(server)):
        if time.monotonic() > give_up:
            raise SystemExit("The queue did not reach the length that the scenario needs")
        time.sleep(0.05)


SCENARIOS = {
    scenario.__name__: scenario
    for scenario in (
        *(deadline, crowd, prompt, hangups, pictures, stalled, payroll, denylist),
        *(proxy.turn, proxy.records, proxy.events, proxy.streams),
    )
}


@click.command
@click.argument("scenarios", nargs=-1, type=click.Choice(list(SCENARIOS)))
def main(scenarios: tuple[str, ...]) -> None:
    """Run these scenarios on Linux, by default all. Exits with 1 if a target is missed."""
    os.sched_setaffinity(0, CORES[-1:])  # the server gets the first core
    click.echo("| | Measured | Target | |\n| --- | ---: | --- | --- |")
    all_met = True
    for name in scenarios or SCENARIOS:
        for row in SCENARIOS[name]():
            click.echo(row)
            all_met &= row.is_met
    raise SystemExit(not all_met)


if __name__ == "__main__":
    main()
