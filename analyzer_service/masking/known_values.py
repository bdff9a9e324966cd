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
from analyzer_service.masking.history import Learnt
from analyzer_service.masking.own_tokens import BY_HAND, Tokens
from analyzer_service.masking.request_names import RequestNames
from analyzer_service.masking.vault import Vault
from analyzer_service.providers.common.fields import Field, Message
from recognizers.entity_types import FILE, PERSON
from recognizers.spans import Rank, Source, Span
from recognizers.text.blocks import MARGIN
from recognizers.text.cleaning import DecodedText
from recognizers.user_regex import RegexBudget

MANUAL = "MANUAL"
_LONGEST = 20_000  # characters, which a private key may have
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
        self.values, self._with_copies = [*by_hand], set[str]()
        self.numbers = {value: number for number, value in enumerate(by_hand)}
        for value in by_hand:
            self._by_hand.add(value, Span(MANUAL, 0, 0, BY_HAND))
        for entry in vault.entries.values() if vault.is_history else ():
            self._add(entry.value, entry.entity_type)

    def decide(
        self, turn: Sequence[Scanned], names: RequestNames
    ) -> tuple[list[list[Span]], list[Learnt]]:
        """The spans to mask in each field, and the values that are known from here on."""
        learnt: list[Learnt] = []
        by_message: dict[Message | None, list[Scanned]] = defaultdict(list)
        for number, item in enumerate(turn):
            by_message[item.field.place.message].append(item)
            found = sorted(item.analysis.found, key=precedence, reverse=True)
            learnt += self._learn(number, item, [*item.analysis.spans, *found])
        private = {message for message, items in by_message.items() if self._is_private(items)}
        analyses = [item.analysis for item in turn]
        for number, item in enumerate(turn):
            if item.field.place.message in private:
                doubtful = [span for span in item.analysis.readable if is_personal(span, True)]
                learnt += self._learn(number, item, doubtful)
                spans = sorted([*item.analysis.spans, *doubtful], key=lambda span: span.start)
                analyses[number] = replace(item.analysis, spans=spans)
        by_field = [
            [
                span
                for span in item.tokens.around([*analysis.spans, *self._copies_in(analysis)])
                if not names.covers(item.field, span)
            ]
            for item, analysis in zip(turn, analyses, strict=True)
        ]
        return by_field, learnt

    def repeat(self, turn: Sequence[Field], learnt: Iterable[Learnt]) -> None:
        """Know the values of a turn that was decided before."""
        for number, start, end, entity_type in learnt:
            self._add(turn[number].text[start:end], entity_type)

    def _is_private(self, message: list[Scanned]) -> bool:
        """Whether a message with a doubtful value, such as a town, is about a private person."""
        analyses = [item.analysis for item in message]
        return any(is_personal(span, True) for one in analyses for span in one.readable) and (
            any(one.is_about_a_person or one.gaps for one in analyses)
            or any(span.entity_type == PERSON for one in analyses for span in self._copies_in(one))
        )

    def _learn(self, number: int, item: Scanned, spans: Iterable[Span]) -> Iterator[Learnt]:
        for span in item.tokens.around(spans):
            value = item.field.text[span.start : span.end]
            if span.source is not WITHHELD and self._add(value, span.entity_type):
                yield number, span.start, span.end, span.entity_type

    def _add(self, value: str, entity_type: str) -> bool:
        has_copies = entity_type == MANUAL or (
            SHORTEST <= len(value) <= _LONGEST and entity_type != FILE
        )
        if is_new := has_copies and value not in self._with_copies:
            self._with_copies.add(value)
            self._copies.add(value, Span(entity_type, 0, 0, COPY))
            self.numbers[value] = len(self.values)
            self.values.append(value)
        return is_new

    def _copies_in(self, analysis: Analysis) -> list[Span]:
        def find(text: str, found: Sequence[Span] = ()) -> list[Span]:
            copies = self._copies.find(text, found)
            allowed = self._allow_list.filter(text, copies, self._regex_budget)
            return [*allowed, *self._by_hand.find(text)]

        if not (searched := _without_withheld_end(analysis)):
            return []
        text = DecodedText(searched)
        spans = find(text.original, analysis.spans)  # cleaning can join a value to its neighbour
        return spans if text.text == text.original else spans + text.original_spans(find(text.text))


def _without_withheld_end(analysis: Analysis) -> str:
    """To search it would outlast the budget, and change nothing."""
    last = analysis.spans[-1] if analysis.spans else None
    if last and last.source is WITHHELD and last.end == len(analysis.text):
        return analysis.text[: last.start + MARGIN if last.start else 0]
    return analysis.text
