"""What was masked once stays masked, wherever and however it is written again."""

from collections.abc import Iterator, Mapping

from analyzer_service.engine.allow_list import AllowList
from analyzer_service.engine.whole_words import WholeWords
from analyzer_service.masking.marks import Mark, Why
from recognizers.clean_text import CleanText, clean
from recognizers.user_regex import RegexBudget


class KnownValues:
    def __init__(self, types_by_value: Mapping[str, str], why: Why, allow_list: AllowList) -> None:
        self._types = types_by_value
        self._why = why
        self._allow_list = allow_list
        self._regex_budget = RegexBudget()
        self._values = {clean(v).strip(): v for v in types_by_value}
        self._values |= {value.strip(): value for value in types_by_value}
        self._whole_words = WholeWords(self._values)

    def marks(self, text: CleanText) -> Iterator[Mark]:
        for mark in self._in(text.text):
            start, end = text.original_span(mark.start, mark.end)
            yield mark._replace(start=start, end=end)
        if text.text != text.original:  # cleaning can join a value to its neighbour
            yield from self._in(text.original)

    def _in(self, text: str) -> list[Mark]:
        marks = [
            Mark(start, end, self._types[value], self._why, value)
            for start, end in self._whole_words.spans(text)
            for value in [self._values[text[start:end]]]
        ]
        return marks and self._allow_list.filter(text, marks, self._regex_budget)
