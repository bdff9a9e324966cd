"""Load a deployment at a fixed arrival rate: `python -m benchmarks.load URL`."""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import aiohttp
import click
import numpy as np

from benchmarks.texts import LANGUAGES, Prose, table

_MIX = {"chat": 90, "document": 5, "table": 5}
_CONVERSATIONS, _MESSAGES = 20, 20


class Outcome(NamedTuple):
    seconds: float
    failed: bool
    sent: int
    withheld: int


def traffic(seed: int) -> Iterator[tuple[str, list[str]]]:
    """A chat turn sends its whole history again, as gateways do."""
    chance = random.Random(seed)
    sources = [Prose(language, seed=seed) for language in LANGUAGES]
    histories: list[list[str]] = [[] for _ in range(_CONVERSATIONS)]
    while True:
        [kind], prose = chance.choices(list(_MIX), list(_MIX.values())), chance.choice(sources)
        if kind == "chat":
            history = chance.choice(histories)
            if len(history) >= _MESSAGES:
                history.clear()
            history += prose.take(chance.randint(300, 1500)), prose.take(chance.randint(50, 400))
            yield kind, history.copy()
        else:
            yield (
                kind,
                [prose.take(30_000) if kind == "document" else table(300, chance.getrandbits(32))],
            )


async def _send(client: aiohttp.ClientSession, url: str, texts: list[str], due: float) -> Outcome:
    """Timed from when it was due, so that a slow server cannot slow the arrivals and look good."""
    await asyncio.sleep(due - time.monotonic())
    try:
        async with client.post(url, json={"text": texts}, raise_for_status=True) as reply:
            spans = [span for of_text in await reply.json() for span in of_text]
    except (aiohttp.ClientError, TimeoutError):
        return Outcome(time.monotonic() - due, True, sum(map(len, texts)), 0)
    withheld = sum(s["end"] - s["start"] for s in spans if s["entity_type"] == "UNSCANNED")
    return Outcome(time.monotonic() - due, False, sum(map(len, texts)), withheld)


async def _run(url: str, requests: list[list[str]], rate: float, key: str | None) -> list[Outcome]:
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),
        timeout=aiohttp.ClientTimeout(total=120),
        headers={"Authorization": f"Bearer {key}"} if key else {},
    ) as client:
        start = time.monotonic() + 0.2
        sending = (_send(client, url, texts, start + n / rate) for n, texts in enumerate(requests))
        return await asyncio.gather(*sending)


@click.command(context_settings={"show_default": True})
@click.argument("url")
@click.option("--rate", type=click.FloatRange(min=0.1), default=10, help="Requests per second.")
@click.option("--seconds", type=click.FloatRange(min=1), default=30)
@click.option("--api-key", envvar="PII_API_KEY")
def main(url: str, rate: float, seconds: float, api_key: str | None) -> None:
    """Send chat turns, documents and tables to /analyze at URL. Exits with 1 after any error."""
    planned = list(islice(traffic(time.time_ns()), max(1, round(rate * seconds))))
    outcomes = asyncio.run(
        _run(f"{url.rstrip('/')}/analyze", [t for _, t in planned], rate, api_key)
    )
    by_kind = defaultdict(list)
    for (kind, _), outcome in zip(planned, outcomes, strict=True):
        by_kind[kind].append(outcome)

    columns = ("requests", "p50 ms", "p95 ms", "p99 ms", "errors", "withheld")
    click.echo(" " * 10 + "".join(f"{column:>10}" for column in columns))
    for kind, own in [*sorted(by_kind.items()), ("all", outcomes)]:
        times, failed, sent, withheld = zip(*own, strict=True)
        percentiles = "".join(f"{1000 * p:10.1f}" for p in np.percentile(times, [50, 95, 99]))
        share = sum(withheld) / sum(sent)
        click.echo(f"{kind:10}{len(own):10}{percentiles}{sum(failed):10}{share:10.1%}")
    raise SystemExit(any(outcome.failed for outcome in outcomes))


if __name__ == "__main__":
    main()
