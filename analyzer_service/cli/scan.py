"""`pii-sidecar scan`."""

import json
import sys
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from tqdm import tqdm

from analyzer_service.cli.settings_options import (
    read_settings,
    refusing_bad_configuration,
    settings_options,
)

if TYPE_CHECKING:
    from analyzer_service.engine.engine import Analysis

CLEAN, FOUND, FAILED = 0, 1, 2
_SETTINGS = (
    "profile",
    "policy_file",
    "language",
    "entities",
    "allow_list",
    "strict_tables",
    "ner_mode",
)
_NO_DEADLINE = 1e6
_CONTEXT = 40


@settings_options(_SETTINGS)
@click.command
@click.argument("files", nargs=-1, type=click.Path(allow_dash=True, readable=False))
@click.option("--json", "as_json", is_flag=True, help="One JSON object for each finding.")
@click.option("--mask", is_flag=True, help="Print the text with <TYPE> in place of each finding.")
def scan(files: tuple[str, ...], as_json: bool, mask: bool, **flags: Any) -> None:
    """Find personal data in FILES, or in standard input. It needs no server.

    Exits with 0 if nothing was found, 1 if something was, and 2 if not everything could be read.
    """
    if as_json and mask:
        raise click.UsageError("Choose --json or --mask")
    settings = read_settings(flags)

    from analyzer_service.api.options import ScanOptions
    from analyzer_service.api.policy import resolve_policy
    from analyzer_service.engine.engine import Engine
    from analyzer_service.engine.telemetry import Telemetry
    from analyzer_service.presidio.registry import load_registry

    with refusing_bad_configuration():
        engine = Engine(settings, load_registry(settings))
    policy = resolve_policy(ScanOptions(on_unscanned="withhold"), engine, Telemetry())
    policy = replace(policy, timeout_seconds=_NO_DEADLINE)

    status = CLEAN
    for name in tqdm(files or ["-"], unit="file", delay=2, leave=False, disable=None):
        try:
            text = _read(name)
        except OSError as error:
            click.echo(f"{_printable(name)}: {error.strerror or error}", err=True)
            status = FAILED
            continue
        with tqdm(total=len(text), unit_scale=True, delay=1, leave=False, disable=None) as bar:
            [analysis] = engine.analyze([text], policy, Telemetry(on_progress=bar.update))
        status = max(status, FAILED if analysis.gaps else FOUND if analysis.spans else CLEAN)
        with tqdm.external_write_mode():
            if mask:
                click.echo("".join(_masked(analysis)).encode("utf-8", "surrogateescape"), nl=False)
            for line in () if mask else _listed(name, analysis, as_json):
                click.echo(line)
    sys.exit(status)


def _read(name: str) -> str:
    data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    if b"\0" in data:  # nothing would be found, and the file would pass as clean
        raise OSError("This is binary or UTF-16. Save it as UTF-8 text")
    return data.decode("utf-8", "surrogateescape")


def _masked(analysis: "Analysis") -> Iterator[str]:
    position = 0
    for span in analysis.spans:
        yield f"{analysis.text[position : span.start]}<{span.entity_type}>"
        position = span.end
    yield analysis.text[position:]


def _listed(name: str, analysis: "Analysis", as_json: bool) -> Iterator[str]:
    text = analysis.text
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    for kind, start, end, _, score, *_ in analysis.spans:
        line = bisect_right(line_starts, start)
        column, value = start - line_starts[line - 1] + 1, text[start:end]
        if as_json:
            place = {"file": name, "line": line, "column": column, "start": start, "end": end}
            yield json.dumps(place | {"entity_type": kind, "score": score, "text": value})
            continue
        before = text[max(line_starts[line - 1], start - _CONTEXT) : start]
        after = text[end : end + _CONTEXT].partition("\n")[0].rstrip()
        shown = click.style(f"«{_printable(value)}»", fg="red", bold=True)
        label = click.style(f"{kind} {score:.2f}", fg="cyan")
        place_shown = f"{_printable(name)}:{line}:{column}"
        yield f"{place_shown}: {label}  {_printable(before)}{shown}{_printable(after)}"


def _printable(text: str) -> str:
    """A file must not send commands to the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
