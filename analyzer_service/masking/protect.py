"""Replace the values in a request with tokens."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import tee
from typing import Any

from analyzer_service.engine.engine import Analysis, Engine
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.receipt import blocked_by, receipt_for
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.masking.attachments import AttachedFiles
from analyzer_service.masking.content import Content
from analyzer_service.masking.conversation import turns_of
from analyzer_service.masking.encoded_files import analyze_with_files
from analyzer_service.masking.history import Decided, History, Past
from analyzer_service.masking.known_values import MANUAL, KnownValues, Scanned
from analyzer_service.masking.linked import NamePart
from analyzer_service.masking.masker import Masker
from analyzer_service.masking.own_tokens import sort_tokens
from analyzer_service.masking.refusals import refuse_blocked, refuse_unreadable
from analyzer_service.masking.request_names import RequestNames
from analyzer_service.masking.schemas import ProtectOptions, within_limits
from analyzer_service.masking.tokens import token_type
from analyzer_service.masking.vault import Vault
from analyzer_service.providers.common.data import Opens
from analyzer_service.providers.common.fields import FROM_OUTSIDE, Field, Place, Unread
from analyzer_service.providers.common.restoring import Replacement, replaced
from recognizers.entity_types import FILE
from recognizers.spans import Kind

# What masking takes of the time budget, on one core of a server
_SECONDS_PER_FIELD, _SECONDS_PER_VALUE = 80e-6, 200e-6


@dataclass(frozen=True)
class Masked:
    """A request with tokens in place of its values, and what was done to it."""

    value: Any
    detected: Counter[str]
    unmasked: Counter[str]
    sensitive: list[str]  # the special categories that it reveals of a private person
    foreign_tokens: int
    unread: list[Unread]
    analyses: list[tuple[Place, Analysis]]  # their spans are all that was masked, copies included


@dataclass
class Protection:
    """The masking of one request. New values are added to the vault."""

    vault: Vault
    options: ProtectOptions
    engine: Engine
    policy: Policy
    telemetry: Telemetry
    history: History | None = None  # only the proxy has one

    def masked(self, content: Content) -> Masked:
        profile, masker = self.policy.profile, self._masker()
        is_read = profile.media in ("text", "redact")
        files = (
            AttachedFiles(self.engine.reader, self.engine.cache, self.policy) if is_read else None
        )
        opens = Opens.ARGUMENTS if masker.shows_quoting else content.opens
        content = replace(content, opens=opens, attachments=files)
        items = content.listed()
        fields = [item for item in items if isinstance(item, Field)]
        causes = {item.cause for item in items if isinstance(item, Unread)}
        refuse_unreadable(causes, self.policy, is_sent_on=self.history is not None)

        is_stable = self.history or profile.has_stable_history
        turns = turns_of([one.place for one in fields]) if is_stable else [[*range(len(fields))]]
        # Under a mandate, a caller could unmask a name by calling a tool so.
        names = RequestNames(*((None,) if self.policy.mandate else (content.value, content.model)))
        past = Past()
        if self.history:
            past = self.history.recall(fields, turns, names.model, sorted(names.tools))
        analyses = self._analyses(fields, turns, past, names, content.masks_doubtful_names)
        sensitive = set[str]().union(
            *(a.sensitive for a in analyses), *(t.sensitive for t in past.turns)
        )
        found = (span.entity_type for analysis in analyses for span in analysis.found)
        refuse_blocked(blocked_by(profile, found, sensitive), profile, self.telemetry)

        stand_ins, foreign = self._stand_ins(fields, turns, analyses, past, names, masker)
        value, places, unread = _rewritten(content, stand_ins, files)
        by_place = list(zip(places, analyses, strict=True))
        unread += (Unread(place, gap.kind) for place, one in by_place for gap in one.gaps)
        self.telemetry.receipt = receipt_for(
            masker.detected, sensitive, [one.cause for one in unread], profile, self.engine.registry
        )
        counts = masker.detected, masker.unmasked
        return Masked(value, *counts, sorted(sensitive), foreign, unread, by_place)

    def _masker(self) -> Masker:
        options, profile, settings = self.options, self.policy.profile, self.engine.settings
        style = options.style or profile.style or profile.default_style or settings.token_style
        if options.unmask and self.policy.mandate:
            self.telemetry.warnings.add("unmask: denied under the mandate")
        wanted = [] if self.policy.mandate else options.unmask
        unmask = within_limits("unmask", wanted, self.telemetry.warnings)
        is_in_place = self.history is not None or style == "keyed"
        by_hand = within_limits("mask", options.mask, self.telemetry.warnings)
        known = KnownValues(self.vault, by_hand, self.policy)
        return Masker(
            self.vault, known, style, unmask, settings.max_redactions, is_in_place, profile.reveal
        )

    def _analyses(
        self,
        fields: Sequence[Field],
        turns: Sequence[Sequence[int]],
        past: Past,
        names: RequestNames,
        masks_doubtful_names: bool,
    ) -> list[Analysis]:
        """One for each field. What is known is not read, nor what ran at the provider."""
        skipped = {*past.as_written}.union(*turns[: len(past.turns)])
        skipped |= {number for number, one in enumerate(fields) if one.place.is_hosted}
        if self.options.skip_system_messages and not self.policy.mandate:
            skipped |= {n for n, one in enumerate(fields) if one.place.role not in FROM_OUTSIDE}
        budget = self.policy.timeout_seconds
        seconds = max(budget / 2, budget - len(fields) * _SECONDS_PER_FIELD)
        policy = replace(self.policy, timeout_seconds=seconds, seconds_per_value=_SECONDS_PER_VALUE)
        analyses = analyze_with_files(fields, skipped, self.engine, policy, self.telemetry)
        for number, (field, analysis) in enumerate(zip(fields, analyses, strict=True)):
            for spans in (analysis.spans, analysis.found, analysis.readable):
                spans[:] = [span for span in spans if not names.covers(field, span)]
            if masks_doubtful_names:
                kinds = (span.kind for span in analysis.readable)
                analysis.is_about_a_person |= Kind.PERHAPS_PRIVATE_PERSON in kinds
            analysis.spans[:0] = past.restored.get(number, ())
        return analyses

    def _stand_ins(
        self,
        fields: Sequence[Field],
        turns: Sequence[Sequence[int]],
        analyses: list[Analysis],
        past: Past,
        names: RequestNames,
        masker: Masker,
    ) -> tuple[dict[int, list[Replacement]], int]:
        """By field, and the count of foreign tokens. A grammar that holds a value gets none."""
        types = self.vault.numbered_types()
        types |= frozenset() if masker.style == "digest" else _token_types(self.policy)
        stand_ins, foreign = {}, 0
        for count, turn in enumerate(turns):
            own = [fields[number] for number in turn]
            tokens = sort_tokens(own, self.vault, types)
            foreign += sum(of_field.foreign for of_field in tokens)
            if count < len(past.turns):
                decided = past.turns[count]
                masker.known.repeat(own, decided.learnt)
                by_field = [*map(masker.covers_again, own, decided.by_field, tokens)]
            else:
                scanned = [*map(Scanned, own, map(analyses.__getitem__, turn), tokens)]
                found, learnt = masker.known.decide(scanned, names)
                for number, spans, of_field in zip(turn, found, tokens, strict=True):
                    analyses[number].spans = spans + of_field.guessed
                by_field = [masker.covers(fields[n], analyses[n].spans) for n in turn]
            kept = []
            for number, covers in zip(turn, by_field, strict=True):
                covers, again = tee(covers)
                may_stay = fields[number].place.is_verbatim and not (
                    self.policy.mandate or analyses[number].gaps
                )
                if number in past.as_written:
                    stand_ins[number] = masker.as_written(past.as_written[number])
                elif not (may_stay and next(covers, None)):
                    stand_ins[number] = masker.stand_ins(fields[number], covers)
                kept.append([*again])
            if self.history and count >= len(past.turns):
                sensitive = frozenset[str]().union(*(analyses[n].sensitive for n in turn))
                self.history.remember(count, Decided(learnt, kept, sensitive))
        return stand_ins, foreign


def _rewritten(
    content: Content, stand_ins: dict[int, list[Replacement]], files: AttachedFiles | None
) -> tuple[Any, list[Place], list[Unread]]:
    """Also the fields' places as they are afterwards, since a path may hold a masked key."""
    places, unread = list[Place](), list[Unread]()

    def put_in(item: Field) -> str:
        if (own := stand_ins.get(len(places))) is None:
            unread.append(Unread(item.place, "verbatim"))
        places.append(item.place)
        if files:
            files.stand_ins = own
        return replaced(item.text, own) if own else item.text

    return content.rewritten(put_in, unread.append), places, unread


def _token_types(policy: Policy) -> frozenset[str]:
    """What the numbered tokens of this conversation can say, now or in a later turn."""
    selection = policy.selection
    of_users = (name for rule in selection.user_rules for name in rule.supported_entities)
    names = [*selection.names.values(), *of_users, *NamePart, MANUAL, FILE]
    return frozenset(map(token_type, names))
