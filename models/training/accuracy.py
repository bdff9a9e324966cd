"""Write the tables of docs/accuracy.md: `python -m models.training.accuracy [DATA] NAME=URL...`."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean

import click
import httpx2

from models.entities import LOCATION, PERSON
from models.training.configuration import BUNDLED, Configuration
from models.training.corpora import (
    LANGUAGES,
    first_texts,
    is_kept_back,
    read_corpora,
    read_raw_text,
)
from models.training.evaluate import SCORED, Finder, counted, shares
from models.training.examples import IGNORE, Example, Part, Span
from models.training.marked import TEXTS, read_marked

BLIND = ("set-4.txt", "set-5.txt", "set-6.txt")  # the others served to find kinds of error
_TYPES = {"person": PERSON, "public": PERSON, "home": LOCATION, "place": LOCATION}
_TYPES |= dict.fromkeys(("email", "user"), IGNORE)  # they may hold a name
FEW_NAMES = ("de-legalguides", "de-softwaredocs", "en-medical")  # raw files
_ROWS, _RAW_CHARACTERS = 1000, 100_000  # the most that is sent of one corpus, and of one raw file
_LANGUAGE_NAMES = dict(zip(LANGUAGES, ("German", "English"), strict=True))

Figures = dict[str, dict[str, dict[str, float]]]  # by table, then by corpus, then by measure


@click.command(context_settings={"show_default": True})
@click.argument("arguments", nargs=-1, required=True, metavar="[DATA] NAME=URL...")
@click.option("--page", type=click.Path(exists=True, path_type=Path), default="docs/accuracy.md")
@click.option(
    "--figures",
    type=click.Path(dir_okay=False, path_type=Path),
    default="build/accuracy.json",
    help="Keeps each server's figures, so that one can be measured again without the others.",
)
def main(arguments: tuple[str, ...], page: Path, figures: Path) -> None:
    """Score each server's /analyze, and give it a column in the page's tables.

    Without DATA, only the blind sets are scored.
    """
    data = Path(arguments[0]) if Path(arguments[0]).is_dir() else None
    servers = arguments[bool(data) :]
    if not all("=" in server for server in servers):
        raise click.UsageError("Give a data folder, if any, and then each server as NAME=URL.")
    by_server = json.loads(figures.read_bytes()) if figures.exists() else {}
    figures.parent.mkdir(parents=True, exist_ok=True)
    for name, url in (server.split("=", 1) for server in servers):
        own = by_server.setdefault(name, {})
        own["blind"] = on_blind_sets(url)
        own |= measure(url, data, Configuration.load(BUNDLED).held_out) if data else {}
        figures.write_text(json.dumps(by_server, indent=2))
    page.write_text(with_tables(page.read_text(encoding="utf-8"), by_server), encoding="utf-8")


def on_blind_sets(url: str) -> dict[str, dict[str, float]]:
    """Pooled. Public figures and places count too, as they do in the corpora."""
    texts = [text for name in BLIND for text in read_marked(TEXTS / "blind" / name)]
    counts: Counter[str] = Counter()
    with httpx2.Client() as session:
        for language, example in texts:
            parts = (Part(text, _TYPES.get(str(mark), mark)) for text, mark in example.parts)
            counts += counted(_finder(session, url, language), [Example.of(parts)])
    return {f"{len(texts)} prompts, {counts['true']:,} words of names": shares(counts)}


def measure(url: str, data: Path, held_out: list[str]) -> Figures:
    """A held-out corpus is sampled from both of its files, and any other from its dev file."""
    unseen = {c.name: c.examples for c in read_corpora(data, "train") if c.name in held_out}
    figures: Figures = {"held-out": {}, "dev": {}, "few-names": {}}
    pooled: Counter[str] = Counter()
    with httpx2.Client() as session:
        for corpus in read_corpora(data, "dev"):
            examples = _sample(corpus.examples + unseen.get(corpus.name, []))
            table = figures["held-out" if corpus.name in unseen else "dev"]
            counts = counted(_finder(session, url, corpus.language), examples)
            table[corpus.name] = shares(counts)
            pooled.update(counts if corpus.name in unseen else {})
        figures["held-out"][f"Pooled: {pooled['true']:,} words of names"] = shares(pooled)
        for name, rows in read_raw_text(data).items():
            if name in FEW_NAMES:
                unseen_rows = [text for row, text in enumerate(rows) if is_kept_back(row)]
                find = _finder(session, url, name[:2])
                texts = first_texts(unseen_rows, _RAW_CHARACTERS)
                spans = sum(span.label in SCORED for text in texts for span in find(text))
                figures["few-names"][name] = {"spans": spans * 100_000 / sum(map(len, texts))}
    return figures


def with_tables(page: str, by_server: Mapping[str, Figures]) -> str:
    """The page with a fresh table after each comment such as `<!-- table: dev -->`."""

    def replacement(old: re.Match[str]) -> str:
        if not all(old[2] in figures for figures in by_server.values()):
            return old[0]
        return old[1] + _table({server: figures[old[2]] for server, figures in by_server.items()})

    return re.sub(r"(<!-- table: (\S+) -->\n)(?:\|.*\n)*", replacement, page)


def _table(by_server: Mapping[str, Mapping[str, Mapping[str, float]]]) -> str:
    corpora = next(iter(by_server.values()))
    titles = {"f1": "F1", "leak": "Leak in %", "spans": "Spans in 100 KB"}
    measures = [name for name in titles if any(name in figures for figures in corpora.values())]
    columns = [(measure, server) for measure in measures for server in by_server]

    def means(names: list[str]) -> list[str]:
        return [f"{fmean(by_server[s][name][m] for name in names):.1f}" for m, s in columns]

    rows = [["Corpus", *(f"{titles[m]}: {s}" for m, s in columns)]]
    rows.append(["---", *["---:"] * len(columns)])
    for language, title in _LANGUAGE_NAMES.items():
        names = [name for name in corpora if name.startswith(language)]
        rows += ([f"`{name}`", *means([name])] for name in names)
        if len(names) > 1 and "f1" in measures:
            rows.append([f"**{cell}**" for cell in (f"{title}, mean", *means(names))])
    pools = (name for name in corpora if not name.startswith(LANGUAGES))
    rows += ([f"**{cell}**" for cell in (name, *means([name]))] for name in pools)
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _finder(session: httpx2.Client, url: str, language: str) -> Finder:
    def find(text: str) -> list[Span]:
        body = {"text": text, "language": language}
        reply = session.post(f"{url}/analyze", json=body, timeout=120)
        reply.raise_for_status()
        return [Span(found["start"], found["end"], found["entity_type"]) for found in reply.json()]

    return find


def _sample(examples: list[Example]) -> Iterable[Example]:
    return random.Random(0).sample(examples, _ROWS) if len(examples) > _ROWS else examples


if __name__ == "__main__":
    main()
