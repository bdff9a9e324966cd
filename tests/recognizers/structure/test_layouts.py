"""One staff table, as tools print it. It masks alike in a user's text and in a tool's result."""

import json
import re
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import Conversation, tool_result

HEADER = ["Nachname", "Personalnummer", "Geburtsdatum", "Steuer-ID", "Passcode", "Gehalt"]
ROWS = [  # words for names, and IDs with typos: only the headers give them away
    ["Sommer", "40117", "19710604", "86095742718", "wiesenklee", 58400],
    ["Stein", "40562", "19880211", "47036892815", "Tr4uben!saft", 61250],
    ["Kurz", "41903", "19931127", "65929970488", "77120934", 47980],
]
TABLE = [HEADER, *ROWS]
COLUMNS = dict(zip(HEADER, zip(*ROWS, strict=True), strict=True))


def lines(delimiter=";", template="{line}"):
    rows = (delimiter.join(map(str, row)) for row in TABLE)
    return "\n".join(template.format(n=n, line=line) for n, line in enumerate(rows, 8))


def aligned(justify, gap):
    widths = [max(len(str(cell)) for cell in column) for column in zip(*TABLE, strict=True)]
    return [gap.join(map(justify, map(str, row), widths)) for row in TABLE]


def boxed(bar, rule):
    header, *rows = (f"{bar} {line} {bar}" for line in aligned(str.ljust, f" {bar} "))
    return "\n".join([rule * len(header), header, rule * len(header), *rows, rule * len(header)])


PREFIXES = {
    "cat -n": "{n:6}\t{line}",
    "grep -n": "{n}:{line}",
    "grep -rn": "data/staff.csv:{n}:{line}",
    "arrow": "{n:6}→{line}",
    "editor": "{n:3} | {line}",
    "quoted mail": "> > {line}",
    "added": "+{line}",
    "removed": "-{line}",
    "comment": "# {line}",
    "log": "2026-03-04 10:15:{n:02} INFO {line}",
    "compose": "import-1  | {line}",
}
LAYOUTS = {
    **{
        f"{name}, {delimiter!r}": lines(delimiter, template)
        for name, template in PREFIXES.items()
        for delimiter in ";,\t"
    },
    "git diff": "--- a/s.csv\n+++ b/s.csv\n@@ -1,2 +1,4 @@\n " + lines().replace("\n", "\n+"),
    "box drawing": boxed("│", "─"),
    "mysql": boxed("|", "-"),
    "aligned": "\n".join(aligned(str.ljust, "  ")),
    "pandas": "\n".join(map("{}  {}".format, " 012", aligned(str.rjust, "  "))),
    "R": "\n".join(map("{} {}".format, " 123", aligned(str.rjust, " "))),
    "values": json.dumps({"range": "A1:F4", "values": TABLE}),
    "indented values": json.dumps({"values": TABLE}, indent=2),
    "columns and rows": json.dumps({"columns": HEADER, "rows": ROWS}),
    "described columns": json.dumps(
        {"columns": [{"name": h, "type": "x"} for h in HEADER], "rows": ROWS}
    ),
    "to_json": json.dumps({h: dict(enumerate(c)) for h, c in COLUMNS.items()}, separators=",:"),
    "split": json.dumps({"columns": HEADER, "index": [0, 1, 2], "data": ROWS}, separators=",:"),
    "lists": json.dumps(COLUMNS),
    "records": json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS]),
    "tuples": repr(list(map(tuple, TABLE))),
    "on its side": "\n".join(";".join(map(str, row)) for row in zip(*TABLE, strict=True)),
}
WAYS = {
    "user's text": lambda text: {"messages": [{"role": "user", "content": f"Prüfe das:\n{text}"}]},
    "tool's result": tool_result,
    "inside JSON": lambda text: tool_result(json.dumps({"stdout": text, "code": 0})),
}


@pytest.mark.parametrize("send", WAYS.values(), ids=WAYS)
@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_nothing_leaks_and_the_salaries_stay(api, text, send):
    reply = Conversation(api, profile="personal").protect(request=send(text))
    masked = reply["request"]["messages"][-1]["content"]
    assert [value for row in ROWS for value in row[:-1] if value in masked] == []
    assert [word for word in (*HEADER, *(row[-1] for row in ROWS)) if str(word) not in masked] == []


def test_a_counter_in_the_first_column_is_no_prefix(api):
    assert api.found("Nr\tNachname\n1\tSommer\n2\tStein") == [
        ("PERSON", "Sommer"),
        ("PERSON", "Stein"),
    ]


def test_labels_in_the_first_column_do_not_overrule_a_header(rules_alone):
    text = "Kanal;Passwort\nTelefon;wiesenklee7\nE-Mail;heckenrose"
    assert rules_alone.found(text) == [("PASSWORD", "wiesenklee7"), ("PASSWORD", "heckenrose")]


def test_a_wide_table_keeps_its_verdicts(api):
    rows = [[f"Messwert {n}" for n in range(2000)], *([str(10**9 + n)] * 2000 for n in range(4))]
    last = ["Nachname", "Sommer", "Stein", "Kurz", "Mai"]
    text = "\n".join(";".join([*row, cell]) for row, cell in zip(rows, last, strict=True))
    assert api.found(text) == [("PERSON", name) for name in last[1:]]


def test_a_long_list_keeps_its_key(api):
    names = ["Sommer"] * 1500
    text = json.dumps(
        {"Nachname": dict(enumerate(names)), "Lohn": dict.fromkeys(range(1500), 4100)}
    )
    assert [value for _, value in api.found(text)] == names


KEYS = st.sampled_from([*HEADER, "name", "value", "note", "city", "items", "token"])
SCALARS = st.sampled_from(
    [
        *ROWS[1],
        "DB_PASSWORD",
        "Jörg Weiß",
        'er sagte "ja"\nPIN 4821',
        "--password",
        "a\\b",
        "",
        None,
        True,
        1.5,
    ]
)
DATA = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(KEYS, inner, max_size=4)
        | inner.map(lambda one: {"body": json.dumps([one], ensure_ascii=False)})
    ),
    max_leaves=12,
)


@settings(max_examples=150)
@given(st.dictionaries(KEYS, DATA, min_size=1, max_size=4))
def test_json_gives_the_same_findings_wherever_it_stands(api, data):
    text = json.dumps(data, ensure_ascii=False)
    chat = partial(Conversation(api, profile="personal", style="numbered").call, "/v1/protect")
    part = {"functionResponse": {"name": "read", "response": data}}
    [part] = chat(request={"contents": [{"parts": [part]}]})["request"]["contents"][0]["parts"]
    masked = [
        chat(text=text)["text"],
        chat(request=tool_result(text))["request"]["messages"][0]["content"],
        json.dumps(part["functionResponse"]["response"], ensure_ascii=False),
    ]
    readable = {re.sub(r"<[A-Z_]+\d+>|\W", "", one) for one in masked}
    types = {frozenset(re.findall(r"<([A-Z_]+)\d+>", one)) for one in masked}
    assert len(readable) == len(types) == 1, masked
