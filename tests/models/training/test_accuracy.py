import re

from click.testing import CliRunner

from models.training.accuracy import main, with_tables
from models.training.evaluate import evaluate
from models.training.examples import IGNORE, OUTSIDE, Example, Span


def test_words_count_by_type_and_leak_only_when_nothing_covers_them():
    gold = [Span(0, 14, "PERSON"), Span(15, 19, "PERSON"), Span(20, 24, IGNORE)]
    example = Example.from_spans("Frau Jana Roth Omar Acme Tisch", gold, OUTSIDE)
    found = [Span(5, 9, "PERSON"), Span(10, 14, "LOCATION"), Span(20, 30, "PERSON")]
    figures = evaluate(lambda _: found, [example])
    assert figures == {"f1": 33.3, "precision": 33.3, "recall": 33.3, "leak": 33.3}


def test_a_marked_table_is_replaced_and_the_text_around_it_is_kept():
    figures = {"de-one": {"f1": 80, "leak": 4}, "de-two": {"f1": 91, "leak": 1}}
    page = "Before\n<!-- table: dev -->\n| old |\n| --- |\n\nAfter\n"
    assert with_tables(page, {"ours": {"dev": figures}}).split("\n") == [
        "Before",
        "<!-- table: dev -->",
        "| Corpus | F1: ours | Leak in %: ours |",
        "| --- | ---: | ---: |",
        "| `de-one` | 80.0 | 4.0 |",
        "| `de-two` | 91.0 | 1.0 |",
        "| **German, mean** | **85.5** | **2.5** |",
        "",
        "After",
        "",
    ]


def test_without_data_only_the_blind_table_is_written(default_server, tmp_path, monkeypatch):
    monkeypatch.setattr("models.training.accuracy.BLIND", ["set-1.txt"])
    page = tmp_path / "page.md"
    page.write_text("<!-- table: blind -->\n<!-- table: dev -->\n| old |\n")
    flags = ["--page", page, "--figures", tmp_path / "figures.json"]
    result = CliRunner().invoke(main, [f"ours={default_server.url}", *map(str, flags)])
    assert result.exit_code == 0, result.output
    row = r"\| \*\*\d+ prompts, [\d,]+ words of names\*\* \| \*\*[1-9]\d\.\d\*\* \|.*"
    assert re.search(rf"{row}\n<!-- table: dev -->\n\| old \|", page.read_text())
