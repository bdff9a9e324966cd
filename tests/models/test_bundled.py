import unicodedata

import pytest

from tests.helpers import unmarked

NAMES = ["PERSON", "LOCATION"]


@pytest.mark.parametrize("language", ["de", "en"])
@pytest.mark.parametrize(
    "example",
    [
        "Sehr geehrte Frau «Lindqvist»,\n\nanbei der Vertrag.\n\nViele Grüße\n«Tobias Öztürk»",
        "Please ask «Priya Raghunathan» whether the office in «Leeds» is open.",
        "kannst du «svenja» fragen ob sie morgen nach «bielefeld» kommt",
        "Das Meeting mit «Kwame Mensah» is moved to «Düsseldorf».",
        f"Danke und Gruß\n{'-' * 72}\n«Annika Sommerfeld»\n{'=' * 300}",
        "Die Kündigungsfrist beträgt drei Monate zum Quartalsende.",
        "try:\n    value = cache[key]\nexcept KeyError:\n    return None",
    ],
)
def test_names_and_places(api, example, language):
    assert api.marked(unmarked(example), entities=NAMES, language=language) == example


@pytest.mark.parametrize(
    "typed",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("Mül", "Mül\u00ad"),
        lambda text: text.replace("ü", "\\u00fc"),
        lambda text: text.replace("ü", "&uuml;"),
    ],
)
def test_a_name_is_found_whole_however_it_was_typed(api, typed):
    example = typed("Bitte ruf «Jürgen Müller» zurück.")
    assert api.marked(unmarked(example), entities=NAMES) == example


def test_the_language_that_a_gateway_sends_changes_no_name_found(api):
    text = "ask rose or hunter about mint\nfrag mal koch ob wolf noch in essen ist, sonst jaguar"
    found = {api.marked(text, entities=NAMES, language=language) for language in ("auto", "en")}
    assert len(found) == 1 and text not in found
