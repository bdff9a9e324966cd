import json
from functools import reduce
from urllib.parse import quote, quote_plus

import pytest

BLOCKED = {
    "jana@example.de": "EMAIL_ADDRESS",
    "86095742719": "DE_TAX_ID",
    "DE89 3704 0044 0532 0130 00": "IBAN_CODE",
    "4111 1111 1111 1111": "CREDIT_CARD",
    "password=tr0ub4dor": "PASSWORD",
    "[PII-PERSON:3fa9c1:9b1d4f7a2c3e]": "TOKEN",
    "<PERSON_1>": "TOKEN",
    "projekt MÖWE": "KEYWORD",
}
WRAPPINGS = {
    "query": lambda value: {"url": f"https://example.org/?a=1&q={quote(value)}&b=2"},
    "form": lambda value: {"url": f"https://example.org/?q={quote_plus(value)}"},
    "path": lambda value: {"url": f"https://example.org/12/{quote(quote(value))}/3"},
    "key": lambda value: {"arguments": {value: 1}},
    "nested": lambda value: {"arguments": {"a": [json.dumps({"b": json.dumps([value])})]}},
    "table": lambda value: {"arguments": f"Jahr,Umsatz\n2023,100\n2024,{value}\n2025,300"},
}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("value", BLOCKED)
def test_blocked(api, value, wrapping):
    reply = api.post("/v1/egress", keywords=["Projekt Möwe"], **WRAPPINGS[wrapping](value))
    assert reply.json["allowed"] is False
    assert BLOCKED[value] in reply.json["types"]
    assert value not in reply.json["message"]


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("value", ["Jana Roth aus Köln", "86095742718", "100% sicher"])
def test_allowed(api, value, wrapping):
    reply = api.post("/v1/egress", **WRAPPINGS[wrapping](value)).json
    assert (reply["allowed"], reply["types"]) == (True, [])


@pytest.mark.parametrize(
    "wrap", [lambda inner: [inner], lambda inner: quote(inner), lambda inner: inner + "x" * 20_000]
)
def test_what_cannot_be_inspected_in_full_is_blocked(api, wrap):
    arguments = reduce(lambda inner, _: wrap(inner), range(70), "a b")
    reply = api.post("/v1/egress", arguments=arguments).json
    assert (reply["allowed"], reply["types"]) == (False, ["UNSCANNED"])


def test_no_policy_opens_the_gate(api_with):
    api = api_with(de_recognizers=False, entities=["PERSON"])
    fields = {"allow_list": ["86095742719"], "score_threshold": 1}
    assert api.post("/v1/egress", arguments=86095742719, **fields).json["types"] == ["DE_TAX_ID"]


@pytest.mark.parametrize(
    ("body", "types"),
    [
        ({"url": "https://example.org/beleg-4111111111111111.pdf"}, ["CREDIT_CARD"]),
        ({"arguments": {"n": 86095742719.0}}, ["DE_TAX_ID"]),
        ({"url": ["jana@example.de"]}, ["EMAIL_ADDRESS"]),
        ({"url": "https://example.org/?q=cat", "keywords": ["C++", None]}, []),
        ({"url": "https://example.org/", "keywords": [{}]}, ["UNSCANNED"]),
    ],
)
def test_odd_input(api, body, types):
    assert api.post("/v1/egress", **body).json["types"] == types


def test_an_empty_body_is_refused(api):
    assert api.post("/v1/egress").status_code == 400


@pytest.mark.parametrize(
    ("body", "types"),
    [
        ('{"arguments": {"q": "jana@example.de", "q": "cats"}}', ["EMAIL_ADDRESS"]),
        ('{"arguments": [{"password": "tr0ub4dor", "password": null}]}', ["PASSWORD"]),
        ('{"url": "https://example.org/86095742719", "url": "https://a.example"}', ["DE_TAX_ID"]),
        ('{"arguments": "Möwe", "keywords": ["Möwe"], "keywords": []}', ["KEYWORD"]),
        ('{"arguments": {"q": "dogs", "q": "cats"}}', []),
    ],
)
def test_each_duplicate_of_a_key_is_read(api, body, types):
    assert api.send("/v1/egress", body).json["types"] == types
