"""Run a request's recognizers, within its budget. Thresholds and allow lists come later."""

import logging
import time
from dataclasses import dataclass, field

from analyzer_service.engine.analysis import Gap
from analyzer_service.engine.budget import Budget, Cause
from analyzer_service.engine.cache import Cache
from analyzer_service.engine.scheduler import Scheduler
from analyzer_service.engine.selection import Selection
from analyzer_service.engine.telemetry import Telemetry
from models.entities import Prediction
from recognizers.base import Finding, Scan
from recognizers.blocks import Block
from recognizers.ner import NerRecognizer

logger = logging.getLogger(__name__)


@dataclass
class Detection:
    """Offsets count code points of the clean text."""

    findings: list[Finding] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)


@dataclass(frozen=True)
class Detector:
    """Serves one request."""

    selection: Selection
    german: bool
    rules_outlast_budget: bool
    admitted: bool
    budget: Budget
    scheduler: Scheduler
    cache: Cache
    telemetry: Telemetry

    def detect(self, scan: Scan) -> Detection:
        detection = Detection()
        if not scan.document.text or scan.document.text.isspace():
            return detection
        cause = self._run_rules(scan, detection)
        if cause:
            detection.gaps.append(Gap(0, len(scan.document.text), cause, rules_ran=False))
        elif self.selection.ner:
            self._run_model(self.selection.ner, scan, detection)
        return detection

    def _run_rules(self, scan: Scan, detection: Detection) -> Cause | None:
        try:
            if not self._run_built_in_rules(scan, detection):
                return self._why_stopped()
            for rule in self.selection.user_rules:
                if not self._rules_may_run():
                    return self._why_stopped()
                detection.findings += rule.find(scan)
        except TimeoutError:
            self.telemetry.warnings.add("regex: timed out")
            return "too_large"
        except Exception:
            logger.exception("A rule failed")
            return "unavailable"
        return None

    def _run_built_in_rules(self, scan: Scan, detection: Detection) -> bool:
        """The cache holds the hits of as many rules as have run, so that a retry gets further."""
        rules = self.selection.rules
        conditions = [rule.id for rule in rules], scan.context, scan.document.strict_tables
        key = self.cache.key(scan.document.text, *conditions)
        hits: list[list[Finding]]
        hits, may_have_tables = self.cache.get(key) or ([], True)
        if not may_have_tables:
            scan.document.tables = []  # looking for them would be most of a repeated scan
        known = len(hits)
        self.telemetry.cache["hit" if known == len(rules) else "miss"] += 1
        while len(hits) < len(rules) and self._rules_may_run():
            hits.append([hit._replace(recognizer=None) for hit in rules[len(hits)].find(scan)])  # type: ignore[arg-type]
        if len(hits) > known:
            self.cache.put(key, (hits, bool(scan.document.tables)))
        for rule, of_rule in zip(rules, hits, strict=False):
            detection.findings += (hit._replace(recognizer=rule) for hit in of_rule)
        return len(hits) == len(rules)

    def _run_model(self, ner: NerRecognizer, scan: Scan, detection: Detection) -> None:
        def key(block: Block) -> bytes:
            return self.cache.key(block.text, ner.id)

        def read(block: Block) -> list[Prediction] | None:
            try:
                entities = ner.backend.find(block.text)
            except Exception:
                logger.exception("The model failed")
                return None
            self.cache.put(key(block), entities)
            return entities

        blocks = list(ner.blocks(scan.document))
        results = [self.cache.get(key(block)) for block in blocks]
        missing = [index for index, entities in enumerate(results) if entities is None]
        self.telemetry.cache.update(hit=len(blocks) - len(missing), miss=len(missing))
        self.budget.count_done(len(scan.document.text) - sum(blocks[i].size for i in missing))

        attempted, clock = set(), time.monotonic()
        jobs = (blocks[index] for index in missing if self.admitted)
        for index, result in zip(
            missing, self.scheduler.map(read, jobs, self.budget), strict=False
        ):
            results[index] = result
            attempted.add(index)
            previous, clock = clock, time.monotonic()
            self.budget.count_read(blocks[index].size, clock - previous)

        stopped = self._why_stopped()
        for index, (block, entities) in enumerate(zip(blocks, results, strict=True)):
            if entities is not None:
                detection.findings += ner.findings(block, entities, self.german)
                continue
            gap = Gap(
                block.start, block.end, "unavailable" if index in attempted else stopped, True
            )
            if detection.gaps and detection.gaps[-1][1:3] == (gap.start, gap.cause):
                gap = gap._replace(start=detection.gaps.pop().start)
            detection.gaps.append(gap)

    def _rules_may_run(self) -> bool:
        return self.rules_outlast_budget or (self.admitted and self.budget.seconds_left > 0)

    def _why_stopped(self) -> Cause:
        return "too_large" if self.admitted and not self.scheduler.is_crowded else "overloaded"
