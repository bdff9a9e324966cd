import dataclasses
import itertools
import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyzer_service.engine.cache import Cache
from analyzer_service.engine.policy import Policy
from benchmarks.texts import Prose
from recognizers.model import NerRecognizer
from recognizers.structure import tables
from recognizers.text import blocks
from recognizers.text.blocks import LONGEST, cut
from tests.recognizers.generated_ids import tax_id

PROSE = Prose("de").take(60_000)
SENTENCE = " Frau Henriette Brandstetter, Steuer-ID 86 095 742 719, schreibt an hb@example.de. "
PEOPLE = ["Jana Roth", "Nwosu, Obi", "Ilse Vogt (ilse@example.de)", "Tel. 030 23125481", "n/a", ""]


def payroll(generator, rows):
    lines = [
        f"{generator.choice(PEOPLE)};{tax_id(generator)};{generator.randrange(10**11)};Ulm"
        for _ in range(rows)
    ]
    return "\n".join(["Mitarbeiter;Steuer-ID;Umsatz;Wohnort", *lines])


@pytest.mark.parametrize("before_cut", range(1, len(SENTENCE), 3))
def test_a_value_is_found_wherever_a_block_ends(api, monkeypatch, before_cut):
    monkeypatch.setattr(blocks, "_CUTS", [])  # as in a text without a good place for a cut
    text = ("und so weiter " * 300)[before_cut - LONGEST :] + SENTENCE + "und so weiter " * 50
    assert next(cut(text)) == (0, LONGEST)
    assert api.found(text) == [
        ("PERSON", "Henriette Brandstetter"),
        ("DE_TAX_ID", "86 095 742 719"),
        ("EMAIL_ADDRESS", "hb@example.de"),
    ]


@pytest.mark.parametrize("size", [3000, 30_000])
def test_a_secret_longer_than_a_block_is_found_whole(api, size):
    lines = "\n".join(["AbCd1234" * 8] * (size // 64))
    key = f"-----BEGIN PRIVATE KEY-----\n{lines}\n-----END PRIVATE KEY-----"
    assert ("PRIVATE_KEY", key) in api.found(f"{PROSE[:3000]}\n{key}\nDanke")


@settings(max_examples=5)
@given(st.integers(), st.integers(300, 900))
def test_a_table_in_blocks_gives_what_it_gives_in_one_piece(api_with, seed, rows):
    text = f"Bitte prüfen:\n\n{payroll(random.Random(seed), rows)}\n\nDanke, Ole Brandt"
    api = api_with(cache_bytes=0)
    quick = api.found(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "SECTION", len(text))
        patch.setattr(blocks, "LONGEST", len(text))
        patch.setattr(Policy, "decided_types", frozenset())
        assert quick == api.found(text)
    assert sum(kind == "DE_TAX_ID" for kind, _ in quick) == rows


def test_a_decided_column_is_still_read_for_the_types_that_were_asked_for(api):
    text = "Mitarbeiter;Gehalt\nJana Roth;4100\nDE89370400440532013000;3900\nOle Brandt;4000"
    assert api.found(text, entities=["IBAN_CODE"]) == [("IBAN_CODE", "DE89370400440532013000")]


@settings(max_examples=20)
@given(st.permutations([str, json.dumps, lambda text: text.replace("\n", "\\n")]), st.integers())
def test_no_callers_text_changes_the_reply_to_another(api, api_with, spellings, seed):
    texts = [spell(payroll(random.Random(seed), 4)) for spell in spellings]
    options = [{}, {"strict_tables": True}, {"entities": ["PERSON"]}, {"context": ["Konto"]}]
    uncached = api_with(cache_bytes=0)
    for text, fields in itertools.product(texts, options):
        assert api.spans(text, **fields) == uncached.spans(text, **fields)


def test_a_request_out_of_time_still_gets_what_is_cached(api_with, slow_model):
    api, new = api_with(slow_model), "Wo wohnt Ole Brandt?"
    expected = api.post("/analyze", text=SENTENCE).json
    first, second = api.post("/analyze", text=[new, SENTENCE], timeout_ms=1).json
    assert (first[0]["entity_type"], second) == ("UNSCANNED", expected)


@given(st.lists(st.tuples(st.sampled_from(["\n\n", "\n", " ", "a", ". "]), st.integers(1, 3000))))
def test_blocks_cover_the_text(runs):
    text = "".join(unit * times for unit, times in runs)
    pieces = [text[start:end] for start, end in cut(text)]
    assert "".join(pieces) == text
    assert all(0 < len(piece) <= LONGEST for piece in pieces)


def test_an_edit_moves_no_distant_boundary():
    before, after = ({t[a:b] for a, b in cut(t)} for t in (PROSE, "Neu. " * 50 + PROSE))
    assert len(after - before) <= 3 < len(before)


@settings(max_examples=8)
@given(st.lists(st.tuples(st.integers(0, 50_000), st.integers(1, 9000)), min_size=1, max_size=4))
def test_cold_warm_batched_and_concurrent_replies_are_identical(api, api_with, cuts):
    texts = [PROSE[start : start + length] for start, length in cuts]

    def analyze(text, api=api):
        return api.post("/analyze", text=text, return_decision_process=True).json

    uncached = api_with(cache_bytes=0)
    cold = [analyze(text, uncached) for text in texts]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(analyze, texts * 3)) == cold * 3
    assert analyze(texts) == analyze(texts, uncached) == cold


def test_the_cache_holds_no_text(api_with):
    api = api_with()
    api.post("/analyze", text=SENTENCE)
    stored = pickle.dumps(dict(api.app.extensions["engine"].cache._entries))
    assert b"EMAIL_ADDRESS" in stored
    assert b"enriette" not in stored
    assert b"742" not in stored


def test_the_cache_is_bounded_in_bytes():
    cache = Cache(max_bytes=10_000, seconds=60)
    keys = [cache.key(str(number)) for number in range(100)]
    for key in keys:
        cache.put(key, "x" * 1000)
    assert 0 < sum(cache.get(key) is not None for key in keys) < 10


def test_a_failed_block_is_not_cached(api_with, registry, broken_model):
    ner = NerRecognizer(broken_model.bundled_ner.backend)
    api = api_with(dataclasses.replace(registry, bundled_ner=ner))
    assert api.found(SENTENCE)[0][0] == "UNSCANNED"
    ner.backend = registry.bundled_ner.backend
    assert api.found(SENTENCE)[0][0] == "PERSON"


def test_a_policy_that_is_used_again_gives_the_reply_of_a_new_one(api, api_with):
    def reply(of, options):
        done = of.post("/analyze", text="Jörg Roth, a@example.de, Einstein in Ulm", **options)
        return done.json, {name: value for name, value in done.headers if name.startswith("X-")}

    choices = [
        *({}, {"language": "en"}, {"entities": ["URL", "NOPE"]}, {"score_threshold": 1}),
        *({"entities": ["URL"], "mandate": True}, {"profile": "personal"}, {"allow_list": ["Ulm"]}),
        {"offsets": "utf8"},
    ]
    expected = [reply(api_with(), options) for options in choices]
    assert [reply(api, options) for options in choices * 2] == expected * 2
    assert "Ulm" not in repr(api.app.extensions["engine"].resolved)
