import dataclasses
import pickle
from concurrent.futures import ThreadPoolExecutor

from hypothesis import given, settings
from hypothesis import strategies as st

from analyzer_service.engine.budget import Budget
from analyzer_service.engine.cache import Cache
from analyzer_service.engine.telemetry import unobserved
from benchmarks.texts import Prose
from recognizers.blocks import LONGEST, split_blocks
from recognizers.ner import NerRecognizer

PROSE = Prose("de").take(60_000)
SENTENCE = " Frau Henriette Brandstetter schreibt an henriette@example.de. "


@given(st.integers(0, len(SENTENCE)))
def test_a_value_is_found_wherever_a_block_ends(api, before_cut):
    text = "x" * (LONGEST - before_cut) + SENTENCE + "x" * 500
    assert api.found(text)[-2:] == [
        ("PERSON", "Henriette Brandstetter"),
        ("EMAIL_ADDRESS", "henriette@example.de"),
    ]


@given(st.lists(st.tuples(st.sampled_from(["\n\n", "\n", " ", "a", ". "]), st.integers(1, 3000))))
def test_blocks_cover_the_text(runs):
    text = "".join(unit * times for unit, times in runs)
    blocks = list(split_blocks(text))
    assert "".join(text[block.start : block.end] for block in blocks) == text
    assert all(0 < block.size <= LONGEST for block in blocks)


def test_an_edit_moves_no_distant_boundary():
    before, after = ({b.text for b in split_blocks(text)} for text in (PROSE, "Neu. " * 50 + PROSE))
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
    stored = pickle.dumps(dict(api.app.extensions["engine"]._cache._entries))
    assert b"EMAIL_ADDRESS" in stored
    assert b"enriette" not in stored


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


def test_only_a_request_that_needs_everything_gives_up_early():
    def seconds_left(all_or_nothing):
        budget = Budget(100, 1_000_000, all_or_nothing, unobserved)
        budget.count_read(1000, seconds=30)
        return budget.seconds_left

    assert seconds_left(all_or_nothing=True) == 0 < seconds_left(all_or_nothing=False)
