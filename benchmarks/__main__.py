"""`python -m benchmarks`."""

import os
import sys
from pathlib import Path

import click

from benchmarks.measures import MEASURES, Setup
from benchmarks.report import markdown, plot
from benchmarks.servers import CORES


@click.command(context_settings={"show_default": True})
@click.argument("measures", nargs=-1, type=click.Choice(list(MEASURES)))
@click.option(
    "--presidio-python",
    "--stock-python",
    default=sys.executable,
    help="A Python that has Presidio and its models.",
)
@click.option(
    "--texts",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Real text, in files named de* and en*: .txt, or .jsonl with a `text`, also gzipped.",
)
@click.option("--plot", "picture", type=click.Path(path_type=Path), default="build/benchmark.png")
def main(
    measures: tuple[str, ...], presidio_python: str, texts: Path | None, picture: Path
) -> None:
    """Measure this service on Linux. By default `peer`: side by side with Presidio."""
    os.sched_setaffinity(0, CORES[-1:])  # the servers get the first core
    for name in measures or ["peer"]:
        rows = MEASURES[name](Setup(presidio_python, texts))
        click.echo(f"\n{name}: {MEASURES[name].__doc__}\n\n{markdown(rows)}")
        if name == "peer":
            plot(rows, picture)
            click.echo(f"\nPlotted in {picture}")


if __name__ == "__main__":
    main()
