"""A value is found as one span, also if it was wrapped or decoded wrongly."""

import quopri
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognizers.text.cleaning import clean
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


LETTER = "Sehr geehrte Frau Jördis Weißmüller, bitte schreiben Sie an j.weissmueller@example.org"


@given(st.integers(0, 60), st.sampled_from(["utf-8", "latin-1"]))
def test_quoted_printable(padding, charset):
    text = "x" * padding + " " + LETTER
    header = "Content-Transfer-Encoding: quoted-printable\n\n"
    assert clean(header + quopri.encodestring(text.encode(charset)).decode()) == header + text


@pytest.mark.parametrize(
    "written",
    [
        "=?utf-8?q?J=C3=B6rdis_Wei=C3=9Fm=C3=BCller?=",
        "=?UTF-8?B?SsO2cmRpcyBXZWnDn23DvGxsZXI=?=",
        r"{\rtf1 J\'f6rdis {\b Wei\u223?}m\u252\'fcller}",
    ],
)
def test_encoded_words_and_rtf(api, written):
    assert clean(written).endswith("Jördis Weißmüller")
    [(kind, value)] = api.found(f"From: {written}")
    assert kind == "PERSON" and re.search("J|SsO2", value) and re.search("ller|GxsZXI", value)


@pytest.mark.parametrize("text", ["KEY=AB12 x=DE\nsalt=c2FsdA==\nnext", "a {b} \\par"])
def test_nothing_is_decoded_without_a_sign_of_its_encoding(text):
    assert clean(text) == text
