"""The receipt for what was done to a request."""

from collections import Counter
from collections.abc import Iterable, Set

from analyzer_service.engine.profiles import Profile
from analyzer_service.engine.registry import Registry, canonical
from analyzer_service.engine.telemetry import Receipt
from recognizers.entity_types import FILE

_FROM_THE_PROVIDER = ("signed_reasoning", "hosted")  # it has seen these, so they tell it nothing


def blocked_by(profile: Profile, types: Iterable[str], categories: Set[str]) -> list[str]:
    found = set(map(canonical, types))
    blocked = (name for name in profile.types_with("block") if canonical(name) in found)
    return sorted([*blocked, *categories & profile.blocked_categories])


def receipt_for(
    types: Counter[str],
    categories: Set[str],
    unread_causes: Iterable[str],
    profile: Profile,
    registry: Registry,
) -> Receipt:
    """A type that a caller has named counts as OTHER, since its name could be anything."""
    own = {FILE}.union(*(rule.supported_entities for rule in profile.rules))
    labelled = Counter[str]()
    for name, count in types.items():
        labelled[name if name in own else registry.metric_label(name)] += count
    causes = Counter(cause for cause in unread_causes if cause not in _FROM_THE_PROVIDER)
    would_block = blocked_by(profile, types, categories) if profile.observes else []
    return Receipt(labelled, sorted(categories), causes, profile.observes, would_block)
