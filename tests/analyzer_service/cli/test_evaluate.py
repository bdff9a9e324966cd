import pytest
from click.testing import CliRunner

from analyzer_service.cli import main

SAMPLES = """\
=== de
Schreib an «email:jana@example.de», Stichwort «secret:morgenrot», in «place:Frankreich».
=== en
Our help desk is help@example.org.
=== en
Ask «ignore:ole@example.org» about it.
"""


def evaluate(tmp_path, *arguments):
    (file := tmp_path / "own.txt").write_text(SAMPLES)
    (policy := tmp_path / "policy.yaml").write_text(
        "profiles: {own: {extends: personal, types: {PASSWORD: keep}, mode: observe}}"
    )
    return CliRunner().invoke(
        main, ["evaluate", *arguments, str(file)], env={"PII_POLICY_FILE": str(policy)}
    )


def test_without_a_server_it_lists_and_counts_misses_and_false_alarms(tmp_path):
    assert evaluate(tmp_path, "--profile", "own").stdout.splitlines() == [
        "Missed in text 1, secret: na@example.de, Stichwort «morgenrot», in Frankreich.",
        "False alarm in text 2, EMAIL_ADDRESS: Our help desk is «help@example.org».",
        "Values leaked: 1 of 2 (50.0%)",
        "Clean texts changed: 1 of 2 (50.0%)",
        "Needless masks in each text with values: 0.00",
    ]


@pytest.mark.parametrize("has_a_server", [False, True])
def test_an_unknown_profile_is_not_scored_as_another(tmp_path, default_server, has_a_server):
    result = evaluate(tmp_path, *([default_server.url] if has_a_server else []), "--profile", "onw")
    assert result.exit_code and "leaked" not in result.output
