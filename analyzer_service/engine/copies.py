"""A value that was found once is masked wherever else it stands."""

from collections.abc import Iterator, Mapping

from recognizers.clean_text import clean
from recognizers.spans import Span
from recognizers.whole_words import WholeWords

SHORTEST = 2


class Copies:
    """Known values, each with the span that its copies are modelled on."""

    def __init__(self, originals: Mapping[str, Span]) -> None:
        self._originals = {
            spelling.strip(): span._replace(copy_of=value)
            for spell in (clean, str)  # where two values are alike once cleaned, each keeps its own
            for value, span in originals.items()
            for spelling in [spell(value)]
        }
        self._whole_words = WholeWords(self._originals)

    def find(self, text: str) -> Iterator[Span]:
        for start, end in self._whole_words.spans(text):
            yield self._originals[text[start:end]].at(start, end)
