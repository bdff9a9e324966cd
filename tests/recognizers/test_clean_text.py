"""A value is found as one span, also if it was wrapped or decoded wrongly."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import unmarked

LINE_ENDS = st.sampled_from(["\n", "\r\n"])


@given(st.sampled_from(["Rosemarie", "Quandtberger"]), st.integers(2, 7), LINE_ENDS)
def test_a_hyphenated_name(api, word, place, line_end):
    example = "Wir vertreten Frau «Rosemarie Quandtberger» in dieser Sache."
    example = example.replace(word, f"{word[:place]}-{line_end}{word[place:]}")
    assert api.marked(unmarked(example)) == example


@given(st.integers(1, 25), LINE_ENDS)
def test_a_folded_line_of_a_vcard(api, place, line_end):
    address = "r.quandtberger@example.org"
    folded = f"{address[:place]}{line_end} {address[place:]}"
    example = line_end.join(["BEGIN:VCARD", f"EMAIL:«{folded}»", "END:VCARD"])
    assert api.marked(unmarked(example)) == example


@pytest.mark.parametrize("rest", ["und Nachname fehlen", "city: unknown", "status = 3"])
def test_a_hyphen_before_another_word_or_a_key_joins_nothing(api, rest):
    example = f"Sehr geehrte Frau «Quandtberger»-\n{rest}"
    assert api.marked(unmarked(example)) == example


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252"])
@pytest.mark.parametrize("name", ["Jörn Weißmüller", "Çağla Yıldız", "Łucja Żółtowska"])
def test_utf8_that_was_read_in_another_encoding(api, name, encoding):
    before, name, after = (
        "".join(bytes([byte]).decode(encoding, "ignore") or chr(byte) for byte in part.encode())
        for part in ("Schöne Grüße an Frau ", name, ", die für uns prüft.")
    )
    assert api.found(before + name + after) == [("PERSON", name)]
