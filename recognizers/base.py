"""The one shape that the engine knows: a recognizer takes a scan and gives findings."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto

from presidio_analyzer import AnalysisExplanation, LocalRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import NlpArtifacts

from recognizers.clean_text import CleanText
from recognizers.context import ContextRules, Labels

# A value that is labelled, or written in its usual form, has to clear the default floor of 0.7.
CLEARS_FLOOR = 0.75


class Rank(IntEnum):
    """Where findings overlap, the highest rank names the union."""

    NER = auto()
    RULE = auto()
    EMAIL = auto()
    CHECKSUM = auto()


@dataclass(frozen=True)
class Scan:
    """One text, and all else that detection may depend on."""

    text: CleanText
    german: bool = True
    context: tuple[str, ...] = ()
    context_rules: ContextRules = ContextRules()
    regex_deadline: float = math.inf  # on the monotonic clock


@dataclass(frozen=True, slots=True)
class Finding:
    """Offsets count code points of the original text."""

    entity_type: str
    start: int
    end: int
    score: float
    recognizer: "Recognizer"
    explanation: AnalysisExplanation


class Recognizer(LocalRecognizer, ABC):
    rank = Rank.RULE
    user_defined = False

    @abstractmethod
    def find(self, scan: Scan) -> Iterator[Finding]: ...

    def load(self) -> None:
        """Stock's hook. Our constructors leave it nothing to do."""

    def analyze(
        self, text: str, entities: list[str], nlp_artifacts: NlpArtifacts | None = None
    ) -> list[RecognizerResult]:
        """The way in for a stock `AnalyzerEngine`."""
        return [
            RecognizerResult(
                finding.entity_type,
                finding.start,
                finding.end,
                finding.score,
                finding.explanation,
                {
                    RecognizerResult.RECOGNIZER_NAME_KEY: self.name,
                    RecognizerResult.RECOGNIZER_IDENTIFIER_KEY: self.id,
                    RecognizerResult.IS_SCORE_ENHANCED_BY_CONTEXT_KEY: True,
                },
            )
            for finding in self.find(Scan(CleanText(text)))
            if not entities or finding.entity_type in entities
        ]

    def _finding(
        self, entity_type: str, span: tuple[int, int], explanation: AnalysisExplanation
    ) -> Finding:
        return Finding(entity_type, *span, explanation.score, self, explanation)

    def _credit_label(
        self, why: AnalysisExplanation, labels: Labels, scan: Scan, text: str, span: tuple[int, int]
    ) -> None:
        """Raise the score if a context word stands near the span, or came with the request."""
        if why.score >= 1:
            return
        rules = scan.context_rules
        if word := labels.near(text, *span, rules) or labels.among(scan.context):
            why.set_supportive_context_word(word)
            least = 0 if self.user_defined else CLEARS_FLOOR
            why.set_improved_score(max(rules.boosted(why.score), least))
