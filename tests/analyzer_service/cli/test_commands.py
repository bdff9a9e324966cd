"""`scan` and `evaluate`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from analyzer_service.cli import main
from analyzer_service.cli.curves import Curve, Row
from tests.analyzer_service.documents.reading import shown
from tests.helpers import COMMAND, ROOT
from tests.office_files import (
    AMOUNT,
    IBAN,
    NAME,
    PICTURE,
    SAMPLES,
    encoded,
    excel,
    mail,
    pdf,
    screenshot,
    word,
)

MAIL = "jana@example.de"
WITH_WATCHED_REVIEWER = """
import sys
from analyzer_service.cli import main
from models import cascade

revise = cascade.Reviewer.revise

def watched(self, features, labels, *others):
    before = labels.copy()
    revise(self, features, labels, *others)
    print("reviewer:", "revised" if (labels != before).any() else "idle", file=sys.stderr)

cascade.DOUBTS = [(cascade.NAMED, -1, 2)]  # every word, however sure the first stage is
cascade.Reviewer.revise = watched
main()
"""


def scan(*arguments, input=b""):
    """In this process: a new one takes seconds to start."""
    done = CliRunner().invoke(main, ["scan", *map(str, arguments)], input, catch_exceptions=False)
    return subprocess.CompletedProcess([], done.exit_code, done.stdout_bytes, done.stderr_bytes)


def test_scan_lists_findings_and_keeps_control_characters_from_the_terminal():
    text = f"eins\n\x1b[2J an {MAIL}.\n".encode()
    done = subprocess.run([*COMMAND, "scan"], input=text, capture_output=True, cwd=ROOT)
    assert done.stdout.decode() == f"-:2:9: EMAIL_ADDRESS 1.00   [2J an «{MAIL}».\n"
    assert (done.returncode, done.stderr) == (1, b"")


def test_scan_exits_with_0_on_clean_text():
    done = scan(input=b"1 + 1 = 2")
    assert (done.returncode, done.stdout) == (0, b"")


def test_mask_changes_no_other_byte():
    done = scan("--mask", input=b"\xef\xbb\xbff\xfcr " + MAIL.encode() + b"\r\n")
    assert done.stdout == b"\xef\xbb\xbff\xfcr <EMAIL_ADDRESS>\r\n"


def test_a_file_that_cannot_be_read_is_named_and_the_others_are_scanned(tmp_path):
    (tmp_path / "binary").write_bytes(b"\0" + MAIL.encode())
    (tmp_path / "good").write_text(MAIL)
    done = scan("--json", *(tmp_path / name for name in ("missing", "binary", "good")))
    assert done.returncode == 2
    assert b"missing: No such file" in done.stderr
    assert b"binary: This is a binary file" in done.stderr
    assert json.loads(done.stdout) == {
        **{"file": str(tmp_path / "good"), "line": 1, "column": 1, "start": 0, "end": 15},
        **{"entity_type": "EMAIL_ADDRESS", "score": 1, "text": MAIL},
    }


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_mask_answers_in_the_encoding_of_its_input(encoding):
    table = "Name;Größe;Preis\r\n{};3;5 €\r\n"
    done = scan("--mask", input=table.format("Jörg Müller").encode(encoding))
    assert (done.stdout, done.stderr) == (table.format("<PERSON>").encode(encoding), b"")


def test_a_folder_is_scanned_and_what_was_not_read_is_named(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "circle").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "sub" / "pipe")
    for name, data in {
        ".env": MAIL.encode(),
        "a.pdf": pdf([PICTURE], ["Viele Grüße, Jörg Müller"]),
        "b.docx": word("DE89 3704 0044 0532 0130 00"),
        "sub/c.eml": bytes(mail(attachments={"d.xlsx": excel([["Steuer-ID"], [4703689281]])})),
    }.items():
        (tmp_path / name).write_bytes(data)
    done = scan("--json", tmp_path)
    findings = map(json.loads, done.stdout.splitlines())
    assert [(row["file"], row.get("place"), row["text"]) for row in findings] == [
        (f"{tmp_path}/.env", None, MAIL),
        (f"{tmp_path}/a.pdf", "page 2", "Jörg Müller"),
        (f"{tmp_path}/b.docx", "body", "DE89 3704 0044 0532 0130 00"),
        (f"{tmp_path}/sub/c.eml", "d.xlsx, Liste!A2", "4703689281"),
    ]
    named = [line.split(": ")[0] for line in done.stderr.decode().splitlines()]
    assert named == [f"{tmp_path}/{name}" for name in ("sub/circle", "sub/pipe")]
    assert done.returncode == 2


def test_what_programs_write_for_themselves_is_no_finding(tmp_path):
    for name, make in SAMPLES.items():
        (tmp_path / name).write_bytes(make()[1])
    done = scan("--json", tmp_path)
    findings = [row for row in map(json.loads, done.stdout.splitlines()) if row["score"] > 0.7]
    found = {(Path(row["file"]).name, row["text"].replace(" ", "")) for row in findings}
    assert found == {(name, text.replace(" ", "")) for name in SAMPLES for text in (NAME, IBAN)}
    assert (done.returncode, done.stderr) == (1, b"")


def test_mask_writes_a_redacted_picture():
    done = scan("--mask", input=encoded(screenshot()))
    assert (done.returncode, done.stdout[:4]) == (1, b"\x89PNG")
    text = shown(done.stdout)
    assert AMOUNT in text
    assert not re.search("Jana|Roth|DE89|0130", text)


def test_mask_writes_no_picture_that_was_not_read():
    done = scan("--mask", input=encoded(screenshot())[:900])
    assert (done.returncode, done.stdout) == (2, b"")


def test_clean_documents_and_empty_files_are_clean(tmp_path):
    files = {"a.docx": word("1 + 1"), "b.xlsx": excel([[1, 2]]), "c.pdf": pdf(["2"]), "d": b""}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    done = scan(tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_mask_prints_a_workbooks_text_and_leaves_the_file(tmp_path):
    data = excel([["Name", "Geburtsdatum", "Gehalt"], ["Koch", 31250, 31251]])
    (tmp_path / "a.xlsx").write_bytes(data)
    done = scan("--mask", tmp_path / "a.xlsx")
    assert b"Name\tGeburtsdatum\tGehalt\n<PERSON>\t<DATE_TIME>\t31251\n" in done.stdout
    assert b"The file itself is not rewritten" in done.stderr
    assert (done.returncode, (tmp_path / "a.xlsx").read_bytes()) == (1, data)


def test_a_curve_counts_words():
    spans = [{"start": 0, "end": 5, "label": "X"}, {"start": 8, "end": 9, "label": "IGNORE"}]
    scores = {0: 0.9, 2: 0.5, 6: 0.3, 8: 1}
    results = [
        {"entity_type": "X", "start": s, "end": s + 1, "score": v} for s, v in scores.items()
    ]
    curve = Curve("X")
    curve.add(Row(text="a b c d e", spans=spans), results)
    assert curve.at(0.3) == (0.3, 2 / 3, 2 / 3)
    assert curve.at(0.6) == (0.6, 1, 1 / 3)
    assert curve.best() == (0.41, 1, 2 / 3)


def test_evaluate_scores_a_server_and_plots(default_server, tmp_path):
    label = {"start": 0, "end": 15, "label": "EMAIL_ADDRESS"}
    rows = [{"text": MAIL, "spans": [label]}, {"text": MAIL, "spans": []}]
    file, picture = tmp_path / "own.jsonl", tmp_path / "curves.png"
    file.write_text("".join(json.dumps(row) + "\r\n\r\n" for row in rows), "utf-8-sig")
    arguments = ["evaluate", default_server.url, str(file), "--plot", str(picture)]
    output = CliRunner().invoke(main, arguments).output
    assert output.splitlines()[1].split()[:6] == [
        "auto",
        "EMAIL_ADDRESS",
        "3",
        "0.53",
        "50.0%",
        "100.0%",
    ]
    assert "PII_ENTITY_SCORE_THRESHOLDS=EMAIL_ADDRESS=0.53" in output
    assert picture.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "line", ["{", '{"text": "a"}', '{"text": "a", "spans": [{"start": 0, "end": 2, "label": "X"}]}']
)
def test_evaluate_names_a_bad_line(tmp_path, line):
    (tmp_path / "own.jsonl").write_text(f"\n{line}")
    result = CliRunner().invoke(main, ["evaluate", "unused", str(tmp_path / "own.jsonl")])
    assert result.exit_code == 1
    assert "line 2: " in result.output


def test_the_documented_imports_work_beside_a_users_own_models_module(tmp_path):
    (tmp_path / "models.py").write_text("class Customer: ...")
    page = (ROOT / "docs" / "recognizers.md").read_text()
    imports = re.findall(r"^from recognizers\b.*", page, re.MULTILINE)
    assert imports
    script = "\n".join(
        [*imports, "from recognizers.rules import RULES", "from models import Customer"]
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)


def test_the_fast_mode_runs_the_first_stage_alone():
    def log_of(mode):
        command = [
            sys.executable,
            "-c",
            WITH_WATCHED_REVIEWER,
            "scan",
            "--mask",
            "--ner-mode",
            mode,
        ]
        text = "Bitte ruf Katharina Brandt an."
        done = subprocess.run(command, input=text, capture_output=True, text=True, cwd=ROOT)
        assert done.stdout == "Bitte ruf <PERSON> an.", done.stderr
        return done.stderr

    assert "reviewer:" not in log_of("fast")
    assert "reviewer: revised" in log_of("cascade")
