"""Tell this vault's tokens from text that only looks like them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from analyzer_service.engine.detection import WITHHELD
from analyzer_service.masking.grammar import grammar
from analyzer_service.masking.tokens import FALLBACK_TYPE, is_keyed, is_numbered
from analyzer_service.masking.vault import Vault
from analyzer_service.providers.common.fields import FROM_OUTSIDE, Field
from recognizers.spans import Rank, Source, Span

BY_HAND = Source("Manual", Rank.MANUAL)
_WORDS = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
_LONG_NUMBER = re.compile(r"\d{5}$")  # a column of IDs such as `person_40001` would fill the vault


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


def sort_tokens(fields: Sequence[Field], vault: Vault, types: frozenset[str]) -> list[Tokens]:
    """The vault remembers foreign tokens, so that it neither mints nor replaces them.

    `types` are those of the numbered tokens that it has or may get.
    """
    find = grammar(frozenset(vault.prefixes), types | {FALLBACK_TYPE}).find
    in_text = {text: [*find(text)] for text in {one.text for one in fields}}  # keys recur
    matches = [in_text[one.text] for one in fields]
    # A guess is foreign in every role from then on: the model's echo of it is restored as typed.
    guesses = {
        found.written
        for one, of_field in zip(fields, matches, strict=True)
        for found in of_field
        if is_numbered(found.written) and one.place.role in FROM_OUTSIDE and not one.place.is_hosted
        if not (one.place.role == "tool" and found.written in vault.shown)  # it only repeats it
    }
    by_field = [Tokens(one.text) for one in fields]
    for one, tokens, of_field in zip(fields, by_field, matches, strict=True):
        is_models = one.place.is_the_providers
        for start, end, token, core in of_field:
            if core:
                is_known = vault.entry_like(core)
                if is_known and (is_models or one.place.is_name) and core not in vault.literals:
                    tokens.own.append((start, end))
                elif is_known or not _LONG_NUMBER.search(core):
                    vault.add_literal(core)
            elif token not in vault.entries:
                if not is_models or (is_numbered(token) and not is_keyed(token)):  # else unknown
                    vault.add_literal(token)
                tokens.foreign += 1
            elif token in guesses or token in vault.tokens:
                tokens.guessed.append(Span(FALLBACK_TYPE, start, end, BY_HAND, copy_of=token))
                tokens.foreign += 1
            else:
                tokens.own.append((start, end))
                if is_models and one.place.tool is not None and is_keyed(token):
                    vault.shown.add(token)
    return by_field
