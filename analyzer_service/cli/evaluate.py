"""`pii-sidecar evaluate`."""

from collections import defaultdict
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

import click
import httpx2
from tqdm import tqdm

from analyzer_service.cli.curves import IGNORE, Curve, Row, read_rows

_BATCH = 32
_FEW_WORDS = 100


@click.command
@click.argument("url")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--language", default="auto", help="For rows that name none.")
@click.option("--plot", "picture", type=click.Path(path_type=Path), help="A .png, .svg or .pdf.")
@click.option("--api-key", envvar="PII_API_KEY", help="The server's API key.  [PII_API_KEY]")
def evaluate(url: str, file: Path, language: str, picture: Path | None, api_key: str) -> None:
    """Score the server at URL on a labelled FILE, and suggest floors.

    \b
    Each line of FILE is like this:
    {"text": "Hi Jana", "spans": [{"start": 3, "end": 7, "label": "PERSON"}], "language": "en"}
    """
    if picture and not find_spec("matplotlib"):
        raise click.UsageError("--plot needs matplotlib: pip install matplotlib")
    try:
        with httpx2.Client(follow_redirects=True) as server:
            server.headers.update({"Authorization": f"Bearer {api_key}"} if api_key else {})
            curves = _curves(server, url.rstrip("/"), list(read_rows(file)), language)
        _report(curves)
        if picture:
            from analyzer_service.cli.plot import plot

            plot(curves, picture)
    except (ValueError, OSError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise click.ClickException(str(error)) from None


def _curves(
    server: httpx2.Client, url: str, rows: list[Row], default_language: str
) -> dict[tuple[str, str], Curve]:
    known = set(_json(server.get(f"{url}/supportedentities", timeout=30)))
    if unknown := {span.label for row in rows for span in row.spans} - known - {IGNORE}:
        click.echo(f"The server does not know these labels: {sorted(unknown)}", err=True)
    by_language = defaultdict(list)
    for row in rows:
        by_language[row.language or default_language].append(row)
    curves = {
        (language, kind): Curve(kind)
        for language, own in sorted(by_language.items())
        for kind in sorted(known & {span.label for row in own for span in row.spans})
    }
    if not curves:
        raise ValueError("The file has no span of a type that the server knows")

    # One type at a time: merged with another type, a span would lose its own score.
    for (language, kind), curve in curves.items():
        own = by_language[language]
        for start in tqdm(range(0, len(own), _BATCH), kind, delay=1, leave=False, disable=None):
            batch = own[start : start + _BATCH]
            body: dict[str, Any] = {"text": [row.text for row in batch], "language": language}
            body |= {"entities": [kind], "entity_score_thresholds": {kind: 0}}
            body |= {"offsets": "codepoints", "on_unscanned": "fail"}
            replies = _json(server.post(f"{url}/analyze", json=body, timeout=120))
            for row, results in zip(batch, replies, strict=True):
                curve.add(row, results)
    return curves


def _json(reply: httpx2.Response) -> Any:
    if not reply.is_success:
        raise ValueError(f"The server answered {reply.status_code}: {reply.text[:200]!r}")
    return reply.json()


def _report(curves: dict[tuple[str, str], Curve]) -> None:
    click.echo(f"{'language':10}{'type':20}{'words':>7}{'floor':>7}{'precision':>11}{'recall':>8}")
    best = {key: curve.best() for key, curve in curves.items()}
    for (language, kind), (floor, precision, recall) in best.items():
        words = len(curves[language, kind].true_scores)
        figures = f"{words:7}{floor:7.2f}{precision:11.1%}{recall:8.1%}"
        doubt = "  (too few words to be sure)" if words < _FEW_WORDS else ""
        click.echo(f"{language:10}{kind:20}{figures}{doubt}")
    for language, keys in groupby(best, lambda key: key[0]):
        floors = ",".join(f"{key[1]}={best[key].threshold}" for key in keys if best[key].recall)
        click.echo(f"\nSuggested for {language}: PII_ENTITY_SCORE_THRESHOLDS={floors}")
