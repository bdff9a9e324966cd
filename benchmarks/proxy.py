"""Scenarios for the proxy, with a provider on loopback that answers at once."""

import asyncio
import json
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from statistics import median
from typing import Any

from aiohttp import ClientSession, TCPConnector, web

from benchmarks.servers import Client, OverBudgetError, Server, free_port, ours
from benchmarks.targets import Row
from benchmarks.texts import Prose, customers, source_code

ROUTE = "/proxy/llm/v1/chat/completions"
_DIGITS = re.compile(r"<EMAIL_ADDRESS_(\d+)>")


def turn() -> Iterator[Row]:
    """What the proxy adds to an agent's turns, with 200 KB in a tool result."""
    prose = Prose("de")

    def added(server: Server, provider: Client, messages: list[dict[str, Any]]) -> float:
        through = server.client.seconds(ROUTE, model="m", messages=messages)
        direct = provider.seconds("/v1/chat/completions", model="m", messages=messages)
        messages += [{"role": "assistant", "content": prose.take(200)}, *_asking(prose.take(200))]
        return 1000 * (through - direct)

    results = {"prose": prose.take, "code": source_code, "JSON": customers}
    for profile in ("classic", "personal"):
        with _proxied(profile=profile) as (server, provider):
            server.client.seconds(ROUTE, model="m", messages=_asking(prose.take(2000)))
            for kind, make in results.items():
                messages, name = _with_result(make(200_000)), f"200 KB of {kind}, {profile}"
                first = added(server, provider, messages)
                later = median(added(server, provider, messages) for _ in range(7))
                yield Row(f"{name}: the first turn", first, "ms")
                yield Row(f"{name}: a later turn", later, "ms")
                yield Row(f"{name}: first over later", first / later, "times", at_least=20)


def records() -> Iterator[Row]:
    """The time to answer for 2 MB of JSON in a tool result, on the default budget."""
    text = customers(2_000_000)
    bodies: dict[str, dict[str, Any]] = {
        "/analyze": {"text": text},
        "/v1/protect": {"request": {"messages": _with_result(text)}},
        ROUTE: {"messages": _with_result(text)},
    }
    with _proxied(cache_bytes=0, profile="personal") as (server, _):
        for route, body in bodies.items():
            began = time.perf_counter()
            with suppress(OverBudgetError):
                server.client.seconds(route, **body)
            yield Row(f"2 MB of JSON to {route}", time.perf_counter() - began, "s", at_most=25.3)


def events() -> Iterator[Row]:
    """The time of one event of a stream, by the size of the vault."""

    def microseconds(server: Server, values: int) -> float:
        text = "\n".join(f"kunde{number}@example.de" for number in range(values))
        [times] = asyncio.run(_read_streams(server, 1, text, count=20_000, pause=0))
        return 1e6 * (times[-1] - times[0]) / len(times)

    with _proxied() as (server, _):
        runs = [[microseconds(server, values) for values in (10, 10_000)] for _ in range(3)]
    small, large = map(median, zip(*runs, strict=True))
    yield Row("A stream event with 10 values in the vault", small, "µs")
    yield Row("A stream event with 10,000 values", large, "µs")
    yield Row("A stream event with 10,000 values, against 10", large / small, "times", 1.25)


def streams() -> Iterator[Row]:
    """Two hundred streams of five events a second, beside the scan of 1 MB."""
    document, began = Prose("de").take(1_000_000), list[float]()

    async def run(server: Server) -> list[list[float]]:
        reading = asyncio.create_task(_read_streams(server, 200, "a@example.de", 100, 0.2))
        await asyncio.sleep(5)
        began.append(time.perf_counter())
        await asyncio.to_thread(server.client.seconds, "/analyze", text=document, timeout_ms=90_000)
        return await reading

    with _proxied() as (server, _):
        all_times = asyncio.run(run(server))
    gaps = [b - a for times in all_times for a, b in pairwise(times) if a > began[0]]
    whole = sum(len(times) > 100 for times in all_times)
    yield Row("200 streams beside a long scan: complete", whole / 2, "%", at_least=100)
    yield Row("200 streams: median time between events (sent: 200)", 1000 * median(gaps), "ms")
    yield Row("200 streams: longest time between events", 1000 * max(gaps), "ms", at_most=1000)


def _asking(text: str) -> list[dict[str, str]]:
    return [{"role": "user", "content": text}]


def _with_result(text: str) -> list[dict[str, Any]]:
    call = {"id": "c1", "type": "function", "function": {"name": "read", "arguments": "{}"}}
    return [
        *_asking("Lies die Datei."),
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": text},
    ]


async def _read_streams(
    server: Server, streams: int, text: str, count: int, pause: float
) -> list[list[float]]:
    """When each event of each stream arrived."""
    body = {"model": "m", "messages": _asking(text), "stream": True, "n": count, "top_p": pause}

    async def read(session: ClientSession, delay: float) -> list[float]:
        await asyncio.sleep(delay)
        async with session.post(f"http://127.0.0.1:{server.port}{ROUTE}", json=body) as reply:
            reply.raise_for_status()
            return [time.perf_counter() async for line in reply.content if b"data:" in line]

    async with ClientSession(connector=TCPConnector(limit=0)) as session:
        return await asyncio.gather(*(read(session, n / 100) for n in range(streams)))


async def _answer(request: web.Request) -> web.StreamResponse:
    """In a stream, `n` is the number of events and `top_p` the pause between them."""
    body: dict[str, Any] = await request.json()
    digits = found[1] if (found := _DIGITS.search(body["messages"][-1]["content"])) else 1
    pieces = [
        "Bitte ",
        "schreibe ",
        "an <EMAIL",
        "_ADDRESS",
        f"_{digits}>",
        ", dass ",
        "es ",
        "passt. ",
    ]
    if not body.get("stream"):
        message = {"role": "assistant", "content": "".join(pieces)}
        return web.json_response({"choices": [{"index": 0, "message": message}]})
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    for number in range(body["n"]):
        choice = {"index": 0, "delta": {"content": pieces[number % len(pieces)]}}
        await response.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())
        if body["top_p"]:
            await asyncio.sleep(body["top_p"])
    await response.write(b"data: [DONE]\n\n")
    return response


@contextmanager
def _proxied(**settings: object) -> Iterator[tuple[Server, Client]]:
    app, port = web.Application(client_max_size=2**24), free_port()
    app.router.add_post("/v1/chat/completions", _answer)
    options = {"host": "127.0.0.1", "port": port, "handle_signals": False, "print": None}
    threading.Thread(target=web.run_app, args=[app], kwargs=options, daemon=True).start()
    with ours(upstreams=f"llm=http://127.0.0.1:{port}", **settings) as server:
        yield server, Client(port)
