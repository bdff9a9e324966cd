"""The built-in rules. Every subclass of `Rule` in this package that has a `NAME` is one."""

import pkgutil
from collections.abc import Callable
from functools import partial
from importlib import import_module

from recognizers.entity_types import ENTITY_TYPES
from recognizers.german_ids import GERMAN_IDS
from recognizers.rule import Rule
from recognizers.rules.german_id import GermanIdRecognizer


def _classes() -> list[type[Rule]]:
    modules = [
        import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    ]
    own = [
        rule for rule in Rule.__subclasses__() if rule.__module__ in {m.__name__ for m in modules}
    ]
    named = (rule for rule in own if hasattr(rule, "NAME"))
    order = {name: number for number, name in enumerate(ENTITY_TYPES)}
    return sorted(named, key=lambda rule: (order.get(rule.ENTITY, len(order)), rule.NAME))


RULES: dict[str, Callable[[], Rule]] = {
    **{kind.recognizer_name: partial(GermanIdRecognizer, kind) for kind in GERMAN_IDS},
    **{rule.NAME: rule for rule in _classes()},
}
