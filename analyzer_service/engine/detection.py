"""Run a request's recognizers block by block, within its budget. The policy is applied later."""

import logging
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field

from analyzer_service.engine.cache import Cache
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.scheduler import Cause, Scheduler, Ticket
from analyzer_service.engine.telemetry import Telemetry
from models.entities import Reading
from recognizers.base import Recognizer
from recognizers.block import Block
from recognizers.document import Document
from recognizers.labels import ContextRules
from recognizers.model import NerRecognizer
from recognizers.spans import Rank, Reason, Source, Span
from recognizers.user_regex import RegexBudget

UNSCANNED = "UNSCANNED"
# The sources of a gap: its text is withheld, or it passes with what the rules found in it.
WITHHELD, RULES_ONLY = Source("Withheld", Rank.WITHHELD), Source("RulesOnly", Rank.WITHHELD)
_GRACE_SECONDS = 0.1  # in which a request that is out of time may still use the cache
_SECONDS_PER_SPAN = 15e-6  # to merge and send it
_SECONDS_FOR_COPIES = 70e-6  # of one value

logger = logging.getLogger(__name__)


@dataclass
class Detection:
    """What was found in one text. Offsets count code points of the clean text."""

    document: Document
    spans: list[Span] = field(default_factory=list)
    gaps: list[Span] = field(default_factory=list)  # stretches that were not read in full
    topics: set[str] = field(default_factory=set)  # of the blocks that the model has read
    end: int = 0  # how far the blocks have come


class _StoppedError(Exception):
    """Nothing more of this text can be read."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause


@dataclass
class Detector:
    """The detection for one request, which may hold many texts."""

    policy: Policy
    context_rules: ContextRules
    regex_budget: RegexBudget
    ticket: Ticket
    scheduler: Scheduler
    cache: Cache
    telemetry: Telemetry
    _late: Cause | None = None  # set once the budget is spent
    _grace_end: float = 0
    _is_known: bool = False  # whether the current text was read to its end before
    _turn_began: float = 0

    def __post_init__(self) -> None:
        self._rules = self.policy.selection.rules
        self._rule_ids = " ".join(rule.id for rule in self._rules)
        self._is_rules_only = self.policy.on_unscanned == "rules_only"

    def detect(self, text: str) -> Detection | Span:
        """The result is a single gap if the reading could not even begin."""
        key = self.cache.key(text, "has layout")
        has_layout = self.cache.get(key)
        self._is_known = has_layout is not None
        try:
            self._take_turn()
            # Looking for tables would be most of a repeated scan.
            document = Document(
                text, self.policy.strict_tables, self._take_turn, has_layout is not False
            )
        except _StoppedError as stop:
            return gap(0, len(text), stop.cause)
        detection = Detection(document)
        try:
            if document.text.strip():
                self._read(detection)
                self.cache.put(key, document.has_layout)
        except _StoppedError as stop:
            detection.gaps.append(gap(detection.end, len(document.text), stop.cause))
        return detection

    def _read(self, detection: Detection) -> None:
        document, policy = detection.document, self.policy
        matches = list(self._search(document))
        predicting: deque[tuple[Block, Future[Reading]]] = deque()
        try:
            for block in document.blocks(policy.context, self.context_rules, policy.decided_types):
                known = len(detection.spans)
                if self._run_rules(block, matches, detection) and policy.selection.ner:
                    if future := self._start_model(policy.selection.ner, block, detection):
                        predicting.append((block, future))
                    # A long text has a block on every core, and never more.
                    if len(predicting) >= self.scheduler.cores:
                        self._finish_model(*predicting.popleft(), detection)
                detection.end = block.start + block.size  # a passage comes before its block
                owed = self._seconds_for(detection.spans[known:], block)
                self.ticket.count_done(block.size, owed)
                if detection.end < len(document.text):
                    self._take_turn()
        finally:
            for block, future in predicting:
                self._finish_model(block, future, detection)

    def _seconds_for(self, spans: list[Span], block: Block) -> float:
        """What they will take of the budget once the reading has stopped."""
        values = {span.start for span in filter(self.policy.floors.are_cleared_by, spans)}
        has_copies = self.policy.finds_copies and not block.cells  # a table leaves little to search
        each = self.policy.seconds_per_value + has_copies * _SECONDS_FOR_COPIES
        return len(spans) * _SECONDS_PER_SPAN + len(values) * each

    def _take_turn(self) -> None:
        """Once the budget is spent, only the cache is used, and the rules under `rules_only`."""
        if not self._late and not self.scheduler.wait_for_turn(self.ticket):
            self._run_out_of_time()
        if self._late and self._is_rules_only:
            self.scheduler.wait_for_turn(self.ticket, past_deadline=True)
        elif self._late and (not self._is_known or time.monotonic() > self._grace_end):
            raise _StoppedError(self._late)
        self._turn_began = time.monotonic()

    def _run_out_of_time(self) -> Cause:
        if not self._late:
            self._late = self.scheduler.why_late(self.ticket)
            self._grace_end = time.monotonic() + _GRACE_SECONDS
        return self._late

    def _search(self, document: Document) -> Iterator[tuple[Recognizer, list[Span]]]:
        """The matches of those rules that read a whole text at once."""
        for rule in (*self._rules, *self.policy.selection.user_rules):
            if rule.user_defined:
                self._take_turn()
                if not self._is_rules_only:
                    seconds = self.ticket.seconds_left + _GRACE_SECONDS
                    self.regex_budget.seconds = min(self.regex_budget.seconds, seconds)
            try:
                matches = rule.search(document, self.regex_budget)
            except TimeoutError:
                self.telemetry.warnings.add("regex: timed out")
                raise _StoppedError("too_large") from None
            except Exception:
                logger.exception("A rule failed")
                raise _StoppedError("unavailable") from None
            if matches:
                yield rule, matches

    def _run_rules(
        self, block: Block, matches: list[tuple[Recognizer, list[Span]]], detection: Detection
    ) -> bool:
        key = self.cache.key(*block.content, self._rule_ids)
        rows = self.cache.get(key)
        self.telemetry.cache["miss" if rows is None else "hit"] += 1
        if rows is None and self._late and not self._is_rules_only:
            detection.gaps.append(gap(block.start, block.end, self._late))
            return False
        try:
            if rows is None:
                rules = enumerate(self._rules)
                rows = [(n, *s[:3], *s[4:]) for n, rule in rules for s in rule.find(block)]
                self.cache.put(key, rows)
                if not self.policy.selection.ner:
                    self.ticket.count_pace(block.size, time.monotonic() - self._turn_began)
        except Exception:
            logger.exception("A rule failed")
            detection.gaps.append(gap(block.start, block.end, "unavailable"))
            return False
        spans = [Span(*row[1:4], self._rules[row[0]], *row[4:]) for row in rows]  # type: ignore[call-arg]
        spans += (span for rule, of_rule in matches for span in rule.labelled(of_rule, block))
        detection.spans += block.own(spans)
        return True

    def _start_model(
        self, ner: NerRecognizer, block: Block, detection: Detection
    ) -> Future[Reading] | None:
        """None if the cache has the answer, or if there is no time for one."""
        text = ner.input_of(block)
        key = self.cache.key(text, ner.id)

        def predict() -> Reading:
            reading = ner.predict(text)
            self.cache.put(key, reading)  # even if this request no longer waits for it
            return reading

        reading = self.cache.get(key)
        self.telemetry.cache["miss" if reading is None else "hit"] += 1
        if reading is not None:
            self._add(ner, block, reading, detection)
        elif self._late:
            detection.gaps.append(self._unread_by_model(block, self._late))
        else:
            return self.scheduler.model_pool.submit(predict)
        return None

    def _finish_model(self, block: Block, future: Future[Reading], detection: Detection) -> None:
        with suppress(TimeoutError):
            future.exception(self.ticket.seconds_left)
        if not future.done():
            future.cancel()
            detection.gaps.append(self._unread_by_model(block, self._run_out_of_time()))
        elif error := future.exception():
            logger.error("The model failed", exc_info=error)
            detection.gaps.append(self._unread_by_model(block, "unavailable"))
        elif ner := self.policy.selection.ner:
            self._add(ner, block, future.result(), detection)
            self.ticket.count_pace(block.size, time.monotonic() - self._turn_began)

    def _add(
        self, ner: NerRecognizer, block: Block, reading: Reading, detection: Detection
    ) -> None:
        detection.spans += ner.spans(block, reading.entities, self.policy.german)
        detection.topics |= reading.topics

    def _unread_by_model(self, block: Block, cause: Cause) -> Span:
        return gap(block.start, block.end, cause, RULES_ONLY if self._is_rules_only else WITHHELD)


def gap(start: int, end: int, cause: Cause, source: Source = WITHHELD) -> Span:
    return Span(
        UNSCANNED, start, end, source, reason=Reason(1.0, f"as unread: {cause}"), kind=cause
    )
