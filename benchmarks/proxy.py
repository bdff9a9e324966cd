"""Scenarios for the proxy, with a provider on loopback that answers at once."""

import asyncio
import json
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from statistics import median
from typing import Any

from aiohttp import ClientSession, TCPConnector, web

from benchmarks.servers import Client, Server, free_port, ours
from benchmarks.targets import Row
from benchmarks.texts import Prose

ROUTE = "/proxy/llm/v1/chat/completions"
_DIGITS = re.compile(r"<EMAIL_ADDRESS_(\d+)>")


def turn() -> Iterator[Row]:
    """What the proxy adds to a turn of a 200 KB conversation, at first and from the cache."""
    prose = Prose("de")
    messages = [
        {"role": ("user", "assistant")[n % 2], "content": prose.take(2000)} for n in range(100)
    ]

    def added(server: Server, provider: Client) -> float:
        messages.append({"role": "user", "content": prose.take(200)})
        through = server.client.seconds(ROUTE, model="m", messages=messages)
        direct = provider.seconds("/v1/chat/completions", model="m", messages=messages)
        messages.append({"role": "assistant", "content": prose.take(200)})
        return 1000 * (through - direct)

    with _proxied() as (server, provider):
        server.client.seconds(ROUTE, model="m", messages=_asking(Prose("de", seed=1).take(2000)))
        first = added(server, provider)
        later = median(added(server, provider) for _ in range(7))
    yield Row("The first turn of a 200 KB conversation", first, "ms")
    yield Row("A later turn", later, "ms")
    yield Row("A later turn, against the first", 100 * later / first, "%", at_most=10)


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
def _proxied() -> Iterator[tuple[Server, Client]]:
    app, port = web.Application(client_max_size=2**24), free_port()
    app.router.add_post("/v1/chat/completions", _answer)
    options = {"host": "127.0.0.1", "port": port, "handle_signals": False, "print": None}
    threading.Thread(target=web.run_app, args=[app], kwargs=options, daemon=True).start()
    with ours(upstreams=f"llm=http://127.0.0.1:{port}") as server:
        yield server, Client(port)
