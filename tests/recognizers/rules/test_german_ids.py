import pytest
from hypothesis import given
from hypothesis import strategies as st
from presidio_analyzer import AnalyzerEngine, RecognizerRegistry
from presidio_analyzer.nlp_engine import NoOpNlpEngine

from recognizers.entity_types import GERMAN_TYPES
from recognizers.german_ids import GERMAN_IDS
from recognizers.rules.german_id import GermanIdRecognizer
from tests.helpers import MARKED, unmarked
from tests.recognizers.generated_ids import GENERATORS

SPACES = " \u00a0\u202f\u2009"
SEPARATORS = SPACES + "./-"
SPELLINGS = {
    "DE_TAX_ID": ([(2, 3, 3, 3), (3, 3, 3, 2)], SEPARATORS),
    "DE_VAT_ID": ([(2, 9), (2, 3, 3, 3), (2, 2, 2, 2, 3), (5, 3, 3)], SEPARATORS),
    "DE_SOCIAL_SECURITY": ([(2, 6, 1, 3), (2, 6, 1, 2, 1), (2, 2, 2, 2, 1, 3)], SEPARATORS),
    "DE_HEALTH_INSURANCE": ([(1, 9), (1, 3, 3, 3)], SPACES),
    "DE_ID_CARD": ([], ""),
    "DE_PASSPORT": ([], ""),
}


def grouped(value, sizes, separator):
    starts = [sum(sizes[:index]) for index in range(len(sizes))]
    return separator.join(value[s : s + size] for s, size in zip(starts, sizes, strict=True))


@pytest.mark.parametrize("kind", GENERATORS)
@given(
    rng=st.randoms(use_true_random=True), frame=st.sampled_from(["Das ist {}.", "a_{}_b", '"{}"'])
)
def test_valid_ids_are_found_in_every_spelling(api, kind, rng, frame):
    value = GENERATORS[kind](rng)
    groupings, separators = SPELLINGS[kind]
    spellings = [value, *(grouped(value, g, rng.choice(separators)) for g in groupings)]
    for spelling in (*spellings, value.lower()):
        assert api.found(frame.format(spelling), entities=GERMAN_TYPES) == [(kind, spelling)]


@pytest.mark.parametrize(
    ("kind", "example"),
    [
        ("DE_TAX_ID", "Steuer-ID: «12345678903»"),
        ("DE_TAX_ID", "steuer_id=«1234567890», IdNr. lautet «123456789012»"),
        ("DE_TAX_ID", "Steuerliche Identifikationsnummer:\n«12 345 678 903»"),
        ("DE_TAX_ID", "Steuernummer «86 095 742 719»"),
        ("DE_TAX_ID", "Auftragsnummer «86095742719»"),
        ("DE_TAX_ID", "«86095742719»,«47036892816»"),
        ("DE_TAX_ID", "1,«86095742719»,2"),
        ("DE_TAX_ID", '{"customerTaxId": "«12345678903»"}'),
        ("DE_VAT_ID", "USt-IdNr. «123456789», «DE136695976»-00001"),
        ("DE_SOCIAL_SECURITY", "SV-Nr «15 070649 C 104»"),
        ("DE_HEALTH_INSURANCE", "Versichertennummer: «A123456781»"),
        ("DE_ID_CARD", "Personalausweis «L01X00T47», Ausweisnummer «LLZ418X3H 1»"),
        ("DE_ID_CARD", "IDD<<«L01X00T471»<<<<<<<<<<<<<<<"),
        ("DE_ID_CARD", "«1220001297D»<<6408125<1110078"),
        ("DE_ID_CARD", "Ausweis «C000500021»"),
        ("DE_PASSPORT", "Pass-Nr. «C01X00T47», passport «CF4R7T2K1»"),
        ("DE_TAX_NUMBER", "St.-Nr. «181/815/08155» 12 Monate, Steuernummer «013 815 08153»"),
        (None, "12345678903, L01X00T47, 1220001297, 181/815/08155, 136695976"),
        (None, "+86095742719, 0.86095742719, 86095742719,50, 86.095.742.719,50, X86095742719"),
        (None, "Steuer-ID 01713920047"),
        (None, "Die Steuer-ID steht auf Seite 2 unter 12345678903"),
        (None, "Steuer-ID fehlt noch, bitte nachreichen unter 12345678903"),
        (None, "Person 123456789"),
        (None, "f81d4fae-7dec-11d0-a765-15070649c103"),
        (None, "passport 912803456"),
    ],
)
def test_prose(api, kind, example):
    expected = [(kind, value) for value in MARKED.findall(example)]
    assert api.found(unmarked(example), entities=GERMAN_TYPES) == expected


def test_de_recognizers_gates_them(api, api_with):
    text, found = "Nummer 86095742719", [("DE_TAX_ID", "86095742719")]
    assert api.found(text) == found
    assert found[0] not in api.found(text, de_recognizers=False)  # the model may still mask it
    assert api.found(text, entities=["URL"]) == []
    assert api.found(text, entities=["URL"], de_recognizers=True) == found
    assert found[0] not in api_with(de_recognizers=False).found(text)


def test_a_german_passport_is_a_passport_if_only_that_is_asked_for(api):
    text = "Reisepass C01X00T47"
    assert api.found(text, entities=["PASSPORT"]) == [("PASSPORT", "C01X00T47")]
    assert ("DE_PASSPORT", "C01X00T47") in api.found(text)


@pytest.mark.parametrize("kind", GERMAN_IDS, ids=GERMAN_TYPES)
def test_each_works_in_presidios_engine(kind):
    text = (
        "86\u00a0095\u00a0742\u00a0719 und DE136695976 und 15070649C103 und C000500021 und\r\n"
        "L01X00T471 und C01X00T478 und Steuernummer 181/815/08155"
    )
    values = text.replace("\r\n", " ").replace("Steuernummer ", "").split(" und ")
    engine = AnalyzerEngine(
        registry=RecognizerRegistry([GermanIdRecognizer(kind, "de")], supported_languages=["de"]),
        nlp_engine=NoOpNlpEngine(models=[{"lang_code": "de", "model_name": "no_op"}]),
        supported_languages=["de"],
    )
    [result] = engine.analyze(text, "de", score_threshold=0.7)
    assert result.entity_type == kind.entity_type
    assert text[result.start : result.end] == values[GERMAN_IDS.index(kind)]
