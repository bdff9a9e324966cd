"""`pii-sidecar evaluate`."""

from collections import defaultdict
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import click
import httpx2
from tqdm import tqdm

from analyzer_service.cli.analyzers import Analyzer, Local, Server
from analyzer_service.cli.curves import IGNORE, Curve, Row, read_marked_rows, read_rows
from analyzer_service.cli.leaks import Leaks
from analyzer_service.cli.settings_options import read_settings

_BATCH = 32
_FEW_WORDS = 100


@click.command
@click.argument("arguments", nargs=-1, required=True, metavar="[URL] FILE")
@click.option("--profile", help="The profile to score. By default the server's.")
@click.option("--policy-file", help="Without a URL, the file of that profile.  [PII_POLICY_FILE]")
@click.option("--language", default="auto", help="For rows that name none.")
@click.option("--plot", "picture", type=click.Path(path_type=Path), help="A .png, .svg or .pdf.")
@click.option("--api-key", envvar="PII_API_KEY", help="The server's API key.  [PII_API_KEY]")
def evaluate(
    arguments: tuple[str, ...],
    profile: str | None,
    policy_file: str | None,
    language: str,
    picture: Path | None,
    api_key: str | None,
) -> None:
    """Show what leaks from a labelled FILE, and what is masked without need.

    It needs no server. With a URL, it scores the server there.

    \b
    A FILE whose name ends in .txt holds texts like this:
    === en
    Hi «person:Jana»

    \b
    In any other, each line is like this, and floors are suggested too:
    {"text": "Hi Jana", "spans": [{"start": 3, "end": 7, "label": "PERSON"}], "language": "en"}
    """
    *urls, file = arguments
    if len(urls) > 1 or (urls and policy_file):
        raise click.UsageError("Give one FILE, after a URL or with --policy-file")
    if picture and not find_spec("matplotlib"):
        raise click.UsageError("--plot needs matplotlib: pip install matplotlib")
    is_marked = file.lower().endswith(".txt")
    try:
        rows = list((read_marked_rows if is_marked else read_rows)(Path(file)))
        flags = {"profile": profile, "policy_file": policy_file}
        analyzer = Server(urls[0], api_key, profile) if urls else Local(read_settings(flags))
        curves = {} if is_marked else _curves(analyzer, rows, language)
        _report(curves)
        click.echo("\n".join(_leaks(analyzer, rows, language).lines()))
        if picture and not curves:
            raise ValueError("--plot needs spans whose labels are entity types")
        if picture:
            from analyzer_service.cli.plot import plot

            plot(curves, picture)
    except (ValueError, OSError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise click.ClickException(str(error)) from None


def _leaks(analyzer: Analyzer, rows: list[Row], default_language: str) -> Leaks:
    leaks = Leaks()
    for number, row in enumerate(tqdm(rows, delay=1, leave=False, disable=None), 1):
        [results] = analyzer.analyze([row.text], language=row.language or default_language)
        leaks.add(number, row, results)
    return leaks


def _curves(
    analyzer: Analyzer, rows: list[Row], default_language: str
) -> dict[tuple[str, str], Curve]:
    known = analyzer.types()
    if unknown := {span.label for row in rows for span in row.spans} - known - {IGNORE}:
        click.echo(
            f"No floors for these labels, which are no entity types: {sorted(unknown)}", err=True
        )
    by_language = defaultdict(list)
    for row in rows:
        by_language[row.language or default_language].append(row)
    curves = {
        (language, kind): Curve(kind)
        for language, own in sorted(by_language.items())
        for kind in sorted(known & {span.label for row in own for span in row.spans})
    }

    # One type at a time: merged with another type, a span would lose its own score.
    for (language, kind), curve in curves.items():
        own = by_language[language]
        for start in tqdm(range(0, len(own), _BATCH), kind, delay=1, leave=False, disable=None):
            batch = own[start : start + _BATCH]
            options = {"entities": [kind], "entity_score_thresholds": {kind: 0}}
            replies = analyzer.analyze([row.text for row in batch], language=language, **options)
            for row, results in zip(batch, replies, strict=True):
                curve.add(row, results)
    return curves


def _report(curves: dict[tuple[str, str], Curve]) -> None:
    if not curves:
        return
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
    click.echo()
