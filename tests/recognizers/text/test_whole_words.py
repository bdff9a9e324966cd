import re

from hypothesis import given, settings
from hypothesis import strategies as st

from recognizers.text.whole_words import WholeWords

words = st.text("ab -", min_size=1, max_size=9).map(str.strip).filter(bool)


@settings(max_examples=500)
@given(st.lists(words, min_size=1), st.data())
def test_it_finds_what_a_regex_for_each_value_finds(values, data):
    text = "".join(data.draw(st.lists(st.sampled_from([*values, "a", " ", "-"]))))
    edge = r"(?!(?<=\w)\w)"
    expected = {
        match.span(1)
        for value in values
        for match in re.finditer(f"(?={edge}({re.escape(value)}){edge})", text)
    }
    many_others = [f"x{number}" for number in range(200)]
    assert set(WholeWords(values).spans(text)) == expected
    assert set(WholeWords(values + many_others).spans(text)) == expected
