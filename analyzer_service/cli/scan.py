"""`pii-sidecar scan`."""

import json
import os
import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator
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
from analyzer_service.documents.content import FileText, Unread, UnreadableError
from analyzer_service.documents.folders import files_in
from analyzer_service.documents.formats import HEAD, format_of
from analyzer_service.documents.isolated import Reader
from analyzer_service.documents.limits import MAX_FILE_BYTES, SCAN_SECONDS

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

    FILES may be folders, text, e-mails, documents and, with the extra `ocr`, pictures.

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

    status, reader = CLEAN, engine.reader
    click.get_current_context().call_on_close(reader.close)
    sources = list(_sources(files or ["-"]))
    for source in tqdm(sources, unit="file", delay=2, leave=False, disable=None):
        name, data, file = _read(source, reader)
        with tqdm(total=len(file.text), unit_scale=True, delay=1, leave=False, disable=None) as bar:
            [analysis] = engine.analyze([file.text], policy, Telemetry(on_progress=bar.update))
        causes = dict.fromkeys(gap.kind for gap in analysis.gaps)
        unread = [*file.unread, *(Unread("", f"Not scanned in full: {cause}") for cause in causes)]
        with tqdm.external_write_mode():
            if mask and file.is_picture:
                unread += _write_redacted(data, file, analysis, reader, is_read=not unread)
            elif mask:
                masked = "".join(_masked(analysis))
                click.echo(masked.encode(file.encoding or "utf-8", "replace"), nl=False)
                if file.text and not file.encoding:
                    _tell(name, "This is its masked text. The file itself is not rewritten")
            for line in () if mask else _listed(name, file, analysis, as_json):
                click.echo(line)
            for place, reason in unread:
                _tell(name, place, reason)
        status = max(status, FAILED if unread else FOUND if analysis.spans else CLEAN)
    sys.exit(status)


def _sources(names: Iterable[str]) -> Iterator[str | Unread]:
    for name in names:
        is_folder = name != "-" and os.path.isdir(name)  # noqa: PTH112 (Path's may raise)
        yield from files_in(Path(name)) if is_folder else [name]


def _read(source: str | Unread, reader: Reader) -> tuple[str, bytes, FileText]:
    if isinstance(source, Unread):
        return source.place, b"", FileText(unread=[Unread("", source.reason)])
    try:
        with click.open_file(source, "rb") as file:
            data = file.read(HEAD)
            is_text = format_of(source, "", data) in (None, "html")  # which has no limit
            data += file.read(-1 if is_text else MAX_FILE_BYTES)
    except (OSError, UnreadableError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        return source, b"", FileText(unread=[Unread("", reason)])
    return source, data, reader.read_all(source, data, SCAN_SECONDS)


def _write_redacted(
    data: bytes, file: FileText, analysis: "Analysis", reader: Reader, *, is_read: bool
) -> list[Unread]:
    """Writes a PNG to standard output, or returns why it does not."""
    if not is_read:
        return [Unread("", "No picture is written, since it could show what was not read")]
    if sys.stdout.isatty():
        return [Unread("", "Redirect the output to get the redacted picture: > redacted.png")]
    values = [(span.start, span.end, f"<{span.entity_type}>") for span in analysis.spans]
    try:
        click.echo(reader.redact(data, file.boxes, values, SCAN_SECONDS), nl=False)
    except UnreadableError as error:
        return [Unread("", str(error))]
    return []


def _tell(*parts: str) -> None:
    click.echo(_printable(": ".join(filter(None, parts))), err=True)


def _masked(analysis: "Analysis") -> Iterator[str]:
    position = 0
    for span in analysis.spans:
        yield f"{analysis.text[position : span.start]}<{span.entity_type}>"
        position = span.end
    yield analysis.text[position:]


def _listed(name: str, file: FileText, analysis: "Analysis", as_json: bool) -> Iterator[str]:
    text = analysis.text
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    for kind, start, end, _, score, *_ in analysis.spans:
        line = bisect_right(line_starts, start)
        column, value = start - line_starts[line - 1] + 1, text[start:end]
        place = file.place_at(start)
        if as_json:
            finding = {"file": name, "line": line, "column": column, "start": start, "end": end}
            finding |= {"entity_type": kind, "score": score, "text": value}
            yield json.dumps(finding | ({"place": place} if place else {}))
            continue
        before = text[max(line_starts[line - 1], start - _CONTEXT) : start]
        after = text[end : end + _CONTEXT].partition("\n")[0].rstrip()
        shown = click.style(f"«{_printable(value)}»", fg="red", bold=True)
        label = click.style(f"{kind} {score:.2f}", fg="cyan")
        position = f"{_printable(name)}:{line}:{column}"
        context = f"[{place}] {before}" if place else before
        yield f"{position}: {label}  {_printable(context)}{shown}{_printable(after)}"


def _printable(text: str) -> str:
    """A file must not send commands to the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
