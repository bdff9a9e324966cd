import pytest

from analyzer_service.guards.signal import tail_head_halves
from recognizers.text.blocks import LONGEST

MAIL = "jana@example.de"
FILLER = "Der Bericht fasst die Ergebnisse des Quartals zusammen und nennt offene Punkte. "
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}


def ask(api, rule=None, **body):
    reply = api.post("/v1/signal", rules=[{"name": "pd", **(rule or {})}], **body)
    assert reply.status_code == 200, reply.json
    return reply.json["rules"][0]


def long_text():
    return "".join(f"{number}: {FILLER}" for number in range(3000))


def test_the_reply(api):
    answer = ask(api, request={"messages": [{"role": "user", "content": f"An {MAIL}"}]})
    span = {"path": "/messages/0/content", "entity_type": "EMAIL_ADDRESS", "start": 3, "end": 18}
    expected = {"name": "pd", "match": True, "reason": "found", "coverage": 1, "sensitive": []}
    assert answer == expected | {"spans": [span | {"score": 1}]}


@pytest.mark.parametrize(
    ("chosen", "messages"),
    [
        ({}, [3]),
        ({"history": True}, [1, 3]),
        ({"request": False, "tool_results": True}, [5]),
        ("malformed", [1, 3, 5]),
    ],
)
def test_input_picks_the_turns(api, chosen, messages):
    roles = ["system", "user", "assistant", "user", "assistant", "tool"]
    request = {"messages": [{"role": role, "content": MAIL} for role in roles]}
    spans = ask(api, {"input": chosen}, request=request)["spans"]
    assert sorted(span["path"] for span in spans) == [f"/messages/{n}/content" for n in messages]


@pytest.mark.parametrize(
    ("rule", "text", "match"),
    [
        ({}, "Nummer 123456789012", False),
        ({"predicate": {"gte": 0.01}}, "Nummer 123456789012", True),
        ({"predicate": {"gte": 1}}, MAIL, True),
        ({"predicate": {"gt": 1}}, MAIL, False),
        ({"ignore_labels": ["EMAIL_ADDRESS", "URL"]}, MAIL, False),
    ],
)
def test_predicate_and_ignored_labels(rules_alone, rule, text, match):
    answer = ask(rules_alone, rule, text=text)
    assert (answer["match"], answer["reason"]) == (match, "found" if match else "clean")


def test_the_order_of_reading():
    assert list(tail_head_halves(range(9))) == [8, 0, 4, 6, 2, 7, 5, 3, 1]
    for count in range(20):
        assert sorted(tail_head_halves(range(count))) == list(range(count))


@pytest.mark.parametrize("before_cut", [0, 1, 7, 15, 16])
def test_a_value_at_a_cut_is_found_once(api, before_cut):
    start = LONGEST - before_cut
    text = f"{'x' * (start - 1)}:{MAIL}:{'x' * 3000}"
    spans = ask(api, text=text, entities=["EMAIL_ADDRESS"])["spans"]
    assert [(span["start"], span["end"]) for span in spans] == [(start, start + len(MAIL))]


def test_what_was_found_counts_whatever_was_left_unread(api_with, slow_model):
    api = api_with(slow_model)
    answer = ask(api, {"on_unscanned": "no_match"}, text=long_text() + MAIL, timeout_ms=1000)
    assert (answer["match"], answer["reason"]) == (True, "found")
    assert answer["coverage"] < 1


@pytest.mark.parametrize(
    ("rule", "match"),
    [
        ({}, True),
        ({"on_unscanned": "best_effort"}, False),
        ({"on_unscanned": "best_effort", "min_coverage": 0.9}, True),
        ({"on_unknown": "no_match"}, False),
        ({"on_unscanned": "match", "on_unknown": "no_match"}, True),
        ({"on_unscanned": "no_match", "min_coverage": 0.9}, False),
        ({"on_unscanned": "unknown"}, True),
    ],
)
def test_a_picture_counts_as_unread(api, rule, match):
    content = [{"type": "text", "text": FILLER}, IMAGE]
    answer = ask(api, rule, request={"messages": [{"role": "user", "content": content}]})
    assert (answer["match"], answer["reason"]) == (match, "unscanned")
    assert 0 < answer["coverage"] < 0.9


@pytest.mark.parametrize("on_unknown", ["match", "no_match"])
def test_without_an_answer_on_unknown_decides(api_with, broken_model, on_unknown):
    rule = {"on_unscanned": "no_match", "on_unknown": on_unknown}
    answer = ask(api_with(broken_model), rule, text=FILLER)
    assert (answer["match"], answer["reason"]) == (on_unknown == "match", "unavailable")


@pytest.mark.parametrize("rules", [None, [], ["pd"]])
def test_rules_are_required(api, rules):
    assert api.post("/v1/signal", text="a", rules=rules).status_code == 400


@pytest.mark.parametrize(
    "body",
    [
        {"contents": [{"role": "user", "parts": [{"text": MAIL}]}]},
        {"prompt": {"variables": {"password": "tr0ub4dor"}}},
        {"input": [{"role": "user", "content": MAIL}, {"type": "new_item", "note": "x"}]},
    ],
)
def test_the_current_turn_is_read_in_any_shape(api, body):
    assert ask(api, request=body)["reason"] == "found"
