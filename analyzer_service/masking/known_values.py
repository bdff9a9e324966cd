"""The values of a conversation so far. What was masked once is masked wherever it stands."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from analyzer_service.engine.copies import SHORTEST, Copies
from analyzer_service.engine.detection import WITHHELD
from analyzer_service.engine.engine import Analysis
from analyzer_service.engine.merge import precedence
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.profiles import is_personal
from analyzer_service.masking.bodies.fields import Field, Message
from analyzer_service.masking.own_tokens import BY_HAND, Tokens
from analyzer_service.masking.vault import Vault
from recognizers.blocks import MARGIN
from recognizers.clean_text import CleanText
from recognizers.spans import PERSON, Rank, Source, Span
from recognizers.user_regex import RegexBudget

MANUAL = "MANUAL"
COPY = Source("Copy", Rank.COPY)


class Scanned(NamedTuple):
    """A field, with what the engine found in it and the tokens that it holds already."""

    field: Field
    analysis: Analysis
    tokens: Tokens


class KnownValues:
    def __init__(self, vault: Vault, by_hand: Sequence[str], policy: Policy) -> None:
        self._allow_list, self._regex_budget = policy.allow_list, RegexBudget()
        self._copies, self._by_hand = Copies(), Copies()
        for value in by_hand:
            self._by_hand.add(value, Span(MANUAL, 0, 0, BY_HAND))
        for entry in vault.entries.values():
            self._add(entry.value, entry.entity_type)

    def spans_to_mask(self, turn: Sequence[Scanned]) -> Iterator[list[Span]]:
        """For each field of a turn. Its values are known from here on."""
        by_message: dict[Message | None, list[Scanned]] = defaultdict(list)
        for item in turn:
            by_message[item.field.place.message].append(item)
            found = sorted(item.analysis.found, key=precedence, reverse=True)
            self._learn(item, [*item.analysis.spans, *found])
        private = {message for message, items in by_message.items() if self._is_private(items)}
        turn = [self._in_private(it) if it.field.place.message in private else it for it in turn]
        for _, analysis, tokens in turn:
            yield [*tokens.around([*analysis.spans, *self._copies_in(analysis)]), *tokens.guessed]

    def _is_private(self, message: list[Scanned]) -> bool:
        """Whether a message with a doubtful value, such as a town, is about a private person."""
        analyses = [item.analysis for item in message]
        return any(is_personal(span, True) for one in analyses for span in one.readable) and (
            any(one.is_about_a_person or one.gaps for one in analyses)
            or any(span.entity_type == PERSON for one in analyses for span in self._copies_in(one))
        )

    def _in_private(self, item: Scanned) -> Scanned:
        doubtful = [span for span in item.analysis.readable if is_personal(span, True)]
        self._learn(item, doubtful)
        spans = sorted([*item.analysis.spans, *doubtful], key=lambda span: span.start)
        return item._replace(analysis=replace(item.analysis, spans=spans))

    def _learn(self, item: Scanned, spans: Iterable[Span]) -> None:
        for span in item.tokens.around(spans):
            if span.source is not WITHHELD:
                self._add(item.field.text[span.start : span.end], span.entity_type)

    def _add(self, value: str, entity_type: str) -> None:
        if len(value) >= SHORTEST or entity_type == MANUAL:
            self._copies.add(value, Span(entity_type, 0, 0, COPY))

    def _copies_in(self, analysis: Analysis) -> list[Span]:
        def find(text: str, found: Sequence[Span] = ()) -> list[Span]:
            copies = self._copies.find(text, found)
            allowed = self._allow_list.filter(text, copies, self._regex_budget)
            return [*allowed, *self._by_hand.find(text)]

        text = CleanText(_without_withheld_end(analysis))
        spans = find(text.original, analysis.spans)  # cleaning can join a value to its neighbour
        return spans if text.text == text.original else spans + text.original_spans(find(text.text))


def _without_withheld_end(analysis: Analysis) -> str:
    """To search it would outlast the budget, and change nothing."""
    last = analysis.spans[-1] if analysis.spans else None
    if last and last.source is WITHHELD and last.end == len(analysis.text):
        return analysis.text[: last.start + MARGIN if last.start else 0]
    return analysis.text
