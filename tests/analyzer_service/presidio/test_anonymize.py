import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from presidio_anonymizer import AnonymizerEngine
from presidio_anonymizer.entities import OperatorConfig, RecognizerResult

TEXT = "Ruf Jana Roth an"
JANA = {"start": 4, "end": 13, "entity_type": "PERSON", "score": 0.9}
KEY = "0123456789abcdef"


def anonymize(api, operator, **fields):
    fields = {"text": TEXT, "analyzer_results": [JANA], **fields}
    return api.post("/anonymize", anonymizers={"DEFAULT": operator}, **fields)


@pytest.mark.parametrize(
    ("operator", "expected"),
    [
        ({"type": "replace"}, "Ruf <PERSON> an"),
        ({"type": "replace", "new_value": "X"}, "Ruf X an"),
        ({"type": "redact"}, "Ruf  an"),
        ({"type": "keep"}, TEXT),
        (
            {"type": "mask", "masking_char": "*", "chars_to_mask": 4, "from_end": True},
            "Ruf Jana **** an",
        ),
    ],
)
def test_operators(api, operator, expected):
    assert anonymize(api, operator).json["text"] == expected


def test_a_salted_hash_is_stable(api):
    first, second = (anonymize(api, {"type": "hash", "salt": KEY}).json for _ in range(2))
    assert first == second
    assert len(first["items"][0]["text"]) == 64


def test_deanonymize_undoes_encrypt(api):
    sealed = anonymize(api, {"type": "encrypt", "key": KEY}).json

    def decrypted(key):
        operators = {"DEFAULT": {"type": "decrypt", "key": key}}
        fields = {"anonymizer_results": sealed["items"], "deanonymizers": operators}
        return api.post("/deanonymize", text=sealed["text"], **fields)

    assert "Jana" not in sealed["text"]
    assert decrypted(KEY).json["text"] == TEXT
    assert decrypted(KEY[::-1]).status_code == 422


@pytest.mark.parametrize(
    ("operator", "fields", "status"),
    [
        ({"type": "custom"}, {}, 400),
        ({"type": "surrogate_ahds"}, {}, 422),
        ({"type": "mask"}, {}, 422),
        ({"type": "hash", "salt": None}, {}, 422),
        ({"type": "encrypt", "key": KEY * 4}, {}, 422),
        ({"type": "replace"}, {"text": None}, 422),
        ({"type": "replace"}, {"analyzer_results": None}, 422),
        ({"type": "replace"}, {"analyzer_results": [{**JANA, "end": 99}]}, 422),
        ({"type": "replace"}, {"analyzer_results": [{**JANA, "start": "Jana"}]}, 422),
    ],
)
def test_refusals(api, operator, fields, status):
    reply = anonymize(api, operator, **fields)
    assert reply.status_code == status
    assert "Jana" not in reply.text


def test_only_usable_operators_are_listed(api):
    assert api.get("/anonymizers").json == ["encrypt", "hash", "keep", "mask", "redact", "replace"]
    assert "decrypt" in api.get("/deanonymizers").json


SPANS = st.tuples(
    st.sampled_from("AB"), st.integers(0, 14), st.integers(0, 6), st.sampled_from([0.5, 0.9])
)


@settings(max_examples=400)
@given(st.lists(SPANS, max_size=5), st.sampled_from(["replace", "redact"]), st.booleans())
def test_overlaps_and_neighbours_come_out_as_in_presidio(api, drawn, operator, merge):
    text = "ab cd  ef gh\tij kl mn"
    spans = [(kind, start, start + size, score) for kind, start, size, score in drawn]
    expected = AnonymizerEngine().anonymize(
        text,
        [RecognizerResult(*span) for span in spans],
        {"DEFAULT": OperatorConfig(operator)},
        merge_entities_with_spaces=merge,
    )
    results = [dict(zip(("entity_type", "start", "end", "score"), s, strict=True)) for s in spans]
    fields = {"text": text, "analyzer_results": results, "merge_entities_with_spaces": merge}
    reply = anonymize(api, {"type": operator}, **fields).json
    assert reply == {"text": expected.text, "items": [item.to_dict() for item in expected.items]}
