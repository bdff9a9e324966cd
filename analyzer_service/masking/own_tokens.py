"""Tell this vault's tokens from text that only looks like them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from analyzer_service.engine.detection import WITHHELD
from analyzer_service.masking.bodies.fields import FROM_OUTSIDE, Field
from analyzer_service.masking.tokens import FALLBACK_TYPE, grammar, is_numbered
from analyzer_service.masking.vault import Vault
from recognizers.spans import Rank, Source, Span

BY_HAND = Source("Manual", Rank.MANUAL)
_WORDS = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)


@dataclass
class Tokens:
    """What looks like a token in one field."""

    text: str
    own: list[tuple[int, int]] = field(default_factory=list)
    guessed: list[Span] = field(default_factory=list)  # masked, or they would come back as values
    foreign: int = 0

    def around(self, spans: Iterable[Span]) -> Iterator[Span]:
        """What is left of each span around our own tokens. Bare punctuation is no value."""
        for span in spans:
            index = bisect_right(self.own, span.start, key=itemgetter(1))
            start, parts = span.start, []
            while index < len(self.own) and self.own[index][0] < span.end:
                parts.append((start, self.own[index][0]))
                start, index = self.own[index][1], index + 1
            if not parts:
                yield span
                continue
            for part in (*parts, (start, span.end)):
                if words := _WORDS.search(self.text, *part):
                    yield span.at(*(part if span.source is WITHHELD else words.span()))


def sort_tokens(fields: Sequence[Field], vault: Vault) -> list[Tokens]:
    """The vault remembers foreign tokens, so that it neither mints nor replaces them."""
    find = grammar(frozenset(vault.prefixes), numbered=True).token.finditer
    matches = [list(find(one.text)) for one in fields]
    # A guess is foreign in every role from then on: the model's echo of it is restored as typed.
    guesses = {
        match[0]
        for one, of_field in zip(fields, matches, strict=True)
        for match in of_field
        if is_numbered(match[0]) and one.place.role in FROM_OUTSIDE
    }
    by_field = [Tokens(one.text) for one in fields]
    for one, tokens, of_field in zip(fields, by_field, matches, strict=True):
        for match in of_field:
            token = match[0]
            if token not in vault.entries:
                if is_numbered(token) or one.place.role != "assistant":  # or it is made up
                    vault.literals.add(token)
                tokens.foreign += 1
            elif token in guesses or token in vault.tokens:
                tokens.guessed.append(Span(FALLBACK_TYPE, *match.span(), BY_HAND, copy_of=token))
                tokens.foreign += 1
            else:
                tokens.own.append(match.span())
    return by_field
