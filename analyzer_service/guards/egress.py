"""May a URL, or a tool's arguments, go to a third party?"""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from analyzer_service.engine.detection import UNSCANNED
from analyzer_service.engine.engine import Engine
from analyzer_service.engine.policy import Floors, Policy, Selection
from analyzer_service.engine.profiles import Profile
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.masking.tokens import ECHO
from recognizers.entity_types import Trait, types_with
from recognizers.rules import RULES
from recognizers.text.cleaning import clean

BLOCKING = set(types_with(Trait.GUARDED))
MAX_CHARACTERS = 1_000_000
_MAX_LAYERS = 8
_FLOOR = 0.7
_SEPARATORS = re.compile(r"[,;|\t\n/?&#]+|(?<=[^\W\d])-(?=\d{9})|(?<=\d{9})\.0\b")
_BETWEEN_WORDS = re.compile(r"(?<=[^\W_])[\s+_-]++(?=[^\W_])")


class Egress:
    """It has rules and a floor of its own: no setting that narrows a scan opens this gate."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._rules = [
            rule for make in RULES.values() if BLOCKING & {*(rule := make()).supported_entities}
        ]

    def _policy(self, profile: Profile) -> Policy:
        """A profile can only add to the gate: its deny lists, its patterns and what it blocks."""
        registry, added = self._engine.registry, profile.types_with("block") - BLOCKING
        ner = registry.bundled_ner
        user_rules = [rule for rule in registry.user_rules if added & {*rule.supported_entities}]
        return Policy(
            selection=Selection.of(
                {name: name for name in BLOCKING | added},
                [*self._rules, *registry.rules_for(added), *user_rules, *profile.rules],
                ner if added & {*ner.supported_entities} else None,
            ),
            floors=Floors({}, _FLOOR, None, {}, _FLOOR),
            timeout_seconds=self._engine.settings.timeout_ms / 1000,
            strict_tables=True,
            reads_every_cell=True,
        )

    def blocking_types(
        self, text: str, keywords: Sequence[str], profile: Profile, telemetry: Telemetry
    ) -> set[str]:
        layers = list(_layers(text)) if len(text) <= MAX_CHARACTERS else []
        if not 0 < len(layers) <= _MAX_LAYERS:
            return {UNSCANNED}
        # Without its separators, a table exempts no column and a URL hides no part.
        apart = _SEPARATORS.sub(" ¦ ", layers[-1]).replace("+", " ")
        texts = [*dict.fromkeys([*layers, apart])]
        analyses = self._engine.analyze(texts, self._policy(profile), telemetry)
        types = {span.entity_type for analysis in analyses for span in analysis.found}
        if any(analysis.gaps for analysis in analyses):
            types.add(UNSCANNED)
        if any(map(ECHO.search, layers)):
            types.add("TOKEN")
        folded = [_folded(layer) for layer in layers]
        if any(word in one for word in filter(None, map(_folded, keywords)) for one in folded):
            types.add("KEYWORD")
        return types


def _layers(text: str) -> Iterator[str]:
    """The text, and then with one more layer of percent-encoding and JSON escapes undone."""
    for _ in range(_MAX_LAYERS + 1):
        yield text
        text, previous = clean(unquote(text, errors="surrogateescape")), text
        if text == previous:
            return


def _folded(text: str) -> str:
    return _BETWEEN_WORDS.sub(" ", clean(text).casefold()).strip()


def message_for(types: set[str]) -> str:
    """For the model that made the call."""
    if not types:
        return "Allowed."
    if types == {UNSCANNED}:
        return "Blocked: the request could not be inspected in full. Send a shorter, plainer one."
    return (
        f"Blocked: the request holds data that must not go to a third party "
        f"({', '.join(sorted(types))}). Do not send it in any other form. Go on without it."
    )
