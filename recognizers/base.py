"""The one shape that the engine knows: a recognizer takes a scan and gives findings."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import NamedTuple

from presidio_analyzer import AnalysisExplanation, LocalRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import NlpArtifacts

from recognizers.document import Document
from recognizers.labels import ContextRules, Labels
from recognizers.user_regex import RegexBudget

# A value that is labelled, or written in its usual form, has to clear the default floor of 0.7.
CLEARS_FLOOR = 0.75


class Rank(IntEnum):
    """Where findings overlap, the highest rank names the union."""

    NER = auto()
    RULE = auto()
    EMAIL = auto()
    CHECKSUM = auto()
    SECRET = auto()
    WITHHELD = auto()


@dataclass(frozen=True)
class Scan:
    """One text, and all else that a rule may depend on."""

    document: Document
    context: tuple[str, ...] = ()
    context_rules: ContextRules = field(default_factory=ContextRules)
    regex_budget: RegexBudget = field(default_factory=RegexBudget)


class Reason(NamedTuple):
    """Why something was found. All findings of one pattern share one."""

    score: float
    description: str
    pattern_name: str | None = None
    pattern: str | None = None
    regex_flags: int | None = None
    validated: bool | None = None

    @classmethod
    def of_pattern(cls, name: str, regex: str, score: float, flags: int) -> "Reason":
        return cls(score, f"using pattern `{name}`", name, regex, flags)


class Finding(NamedTuple):
    """Offsets count code points of the document's clean text."""

    entity_type: str
    start: int
    end: int
    score: float
    recognizer: "Recognizer"
    reason: Reason
    label: str = ""  # the context word that raised the score

    def explanation(self) -> AnalysisExplanation:
        name, reason = self.recognizer.name, self.reason
        explanation = AnalysisExplanation(name, reason.score)
        vars(explanation).update(
            textual_explanation=f"Detected by `{name}` {reason.description}",
            pattern_name=reason.pattern_name,
            pattern=reason.pattern,
            regex_flags=reason.regex_flags,
            validation_result=reason.validated,
            supportive_context_word=self.label,
            score_context_improvement=self.score - reason.score if self.label else 0,
            score=self.score,
        )
        return explanation


class Recognizer(LocalRecognizer, ABC):
    name: str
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
        document = Document(text)
        metadata = {
            RecognizerResult.RECOGNIZER_NAME_KEY: self.name,
            RecognizerResult.RECOGNIZER_IDENTIFIER_KEY: self.id,
            RecognizerResult.IS_SCORE_ENHANCED_BY_CONTEXT_KEY: True,
        }
        return [
            RecognizerResult(
                finding.entity_type,
                *document.original_span(finding.start, finding.end),
                finding.score,
                finding.explanation(),
                dict(metadata),
            )
            for finding in self.find(Scan(document))
            if not entities or finding.entity_type in entities
        ]

    def _scored(
        self, entity_type: str, span: tuple[int, int], reason: Reason, labels: Labels, scan: Scan
    ) -> Finding:
        """The score rises if a context word stands near the span, or came with the request."""
        score, rules = reason.score, scan.context_rules
        label = score < 1 and (
            labels.near(scan.document.prose, *span, rules)
            or labels.among((*scan.context, scan.document.header_above(span[0])))
        )
        if label:
            score = max(rules.boosted(score), 0 if self.user_defined else CLEARS_FLOOR)
        return Finding(entity_type, *span, score, self, reason, label or "")
