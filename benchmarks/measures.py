"""Each measure starts its servers, and gives a table: rows by name, then figures by column."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import product
from math import inf
from pathlib import Path
from statistics import fmean, median

from benchmarks.servers import CORES, Client, OverBudgetError, ours, presidio
from benchmarks.texts import LANGUAGES, SHAPES, Prose, table

Table = dict[str, dict[str, float]]
SIZES = {"200 characters": (200, 80), "2 KB": (2000, 30), "16 KB": (16_000, 6)}  # and how many
_TURN = 10  # requests to one server in a row


@dataclass(frozen=True)
class Setup:
    presidio_python: str
    folder: Path | None

    def requests(self, *amounts: tuple[int, int]) -> list[list[dict[str, str]]]:
        """For each size, that many texts of each language."""
        sources = [Prose(language, self.folder) for language in LANGUAGES]
        return [
            [{"text": s.take(size), "language": s.language} for _ in range(many) for s in sources]
            for size, many in amounts
        ]


def peer(setup: Setup) -> Table:
    """Mean ms through HTTP on one core. The servers take turns, so a noisy moment hits them all."""
    starts = {
        "Presidio": presidio(setup.presidio_python),
        "classic": ours(),
        "personal": ours(profile="personal"),
        "fast": ours(ner_mode="fast"),
    }
    warm_up, *by_size = setup.requests((2000, 5), *SIZES.values())
    bodies = {"": warm_up, **dict(zip(SIZES, by_size, strict=True)), "2 KB again": by_size[1]}
    rows: Table = {}
    with ExitStack() as stack:
        servers = {name: stack.enter_context(start) for name, start in starts.items()}
        for row, of_row in bodies.items():
            times: dict[str, list[float]] = {name: [] for name in servers}
            for first, (name, server) in product(range(0, len(of_row), _TURN), servers.items()):
                turn = of_row[first : first + _TURN]
                times[name] += [server.client.seconds("/analyze", **body) for body in turn]
            rows[row] = {name: 1000 * fmean(seconds) for name, seconds in times.items()}
        rows["memory, MB"] = {name: server.megabytes() for name, server in servers.items()}
        rows["ready, s"] = {name: server.ready_seconds for name, server in servers.items()}
    del rows[""]
    for row in rows.values():
        row |= {f"Presidio/{mode}": row["Presidio"] / row[mode] for mode in list(starts)[1:]}
    return rows


def cores(setup: Setup) -> Table:
    """Requests of 2 KB per second, from eight clients, with the cache off."""
    [bodies] = setup.requests((2000, 40))

    def per_second(count: int, mode: str) -> float:
        with ours(CORES[:count], cache_bytes=0, ner_mode=mode) as server:

            def send_all(client: Client) -> None:
                for body in bodies:
                    client.seconds("/analyze", **body)

            began = time.perf_counter()
            with ThreadPoolExecutor(8) as pool:
                list(pool.map(send_all, [Client(server.port) for _ in range(8)]))
            return 8 * len(bodies) / (time.perf_counter() - began)

    rates = {mode: (per_second(1, mode), per_second(2, mode)) for mode in ("cascade", "fast")}
    return {m: {"1 core": one, "2 cores": two, "2/1": two / one} for m, (one, two) in rates.items()}


def masking(setup: Setup) -> Table:
    """Median ms of a call and of what it is held against, with the cache off."""
    rows = {}
    with ours(cache_bytes=0) as server:
        call = server.client.seconds

        def compare(name: str, pairs: list[tuple[float, float]]) -> None:
            own, other = (1000 * median(times) for times in zip(*pairs, strict=True))
            rows[name] = {"ms": own, "against": other, "ratio": own / other}

        def conversation(values: int) -> dict[str, str]:
            text = " ".join(f"user{number}@example.de" for number in range(values))
            call("/v1/protect", text=text, entities=["EMAIL_ADDRESS"])
            return {name: server.client.reply[name] for name in ("text", "vault")}

        for name, bodies in zip(SIZES, setup.requests(*SIZES.values()), strict=True):
            pairs = [(call("/v1/protect", **body), call("/analyze", **body)) for body in bodies]
            compare(f"protect / analyze, {name}", pairs)
        delta = conversation(100) | {"text": " und dann [PII-", "final": False}
        pairs = [(call("/v1/restore", **delta), call("/health")) for _ in range(2000)]
        compare("stream delta, 100 values / health", pairs)
        large, small = conversation(40_000), conversation(4_000)
        pairs = [(call("/v1/restore", **large), call("/v1/restore", **small)) for _ in range(9)]
        compare("restore, 40,000 values / 4,000", pairs)
    return rows


def growth(_: Setup) -> Table:
    """Seconds and the worker's peak MB as the text grows tenfold, in the fast mode."""
    sizes = {"100 KB": 10**5, "1 MB": 10**6, "10 MB": 10**7}
    rows: Table = {}
    for shape, make in SHAPES.items():
        with ours(cache_bytes=0, timeout_ms=90_000, ner_mode="fast") as server:
            row = rows[shape] = {}
            for name, size in sizes.items():
                try:
                    row[f"{name}, s"] = server.client.seconds("/analyze", text=make(size))
                except OverBudgetError:
                    row[f"{name}, s"] = inf
                row[f"{name}, MB"] = server.peak_megabytes()
    return rows


def tables(_: Setup) -> Table:
    """Seconds for a payroll table."""
    with ours(cache_bytes=0, timeout_ms=90_000) as server:
        small, large = (server.client.seconds("/analyze", text=table(n)) for n in (10**4, 10**5))
    return {"payroll": {"10,000 rows": small, "100,000 rows": large, "ratio": large / small}}


def memory(_: Setup) -> Table:
    """MB after so many distinct requests of 200 characters."""
    prose, row = Prose("de"), {}
    with ours() as server:
        for number in range(1, 100_001):
            server.client.seconds("/analyze", text=prose.take(200))
            if number == 1000 or number % 20_000 == 0:
                row[f"{number:,}"] = server.megabytes()
    return {"default": row}


MEASURES = {measure.__name__: measure for measure in (peer, cores, masking, tables, growth, memory)}
