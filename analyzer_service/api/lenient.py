"""Optional fields that fall back to their safest reading instead of failing the request.

Many gateways forward a prompt unmasked when the analyzer answers with an error.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, InstanceOf, ValidationError

Text = InstanceOf[str]  # unlike `str`, it may hold a lone surrogate
MAX_ITEMS = 100_000


@dataclass(frozen=True)
class Safest:
    """What a malformed field means, where its default would mask less."""

    value: object  # or a function of the malformed value


def _texts_in(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [str(item) for item in items[:MAX_ITEMS] if type(item) in (str, int, float)]


# Words that make a request mask more. A lone word, or a number, is taken for what was meant.
MoreWords = Annotated[list[Text], Safest(_texts_in)]


class Lenient(BaseModel):
    model_config = ConfigDict(
        strict=True, frozen=True, defer_build=True, use_attribute_docstrings=True
    )

    @classmethod
    def read(cls, body: Mapping[str, Any], warnings: set[str]) -> Self:
        """Of a list or a map, only the malformed entries are lost."""
        # Lua has one kind of table, so its gateways send an empty list as {}, and the reverse.
        fields = {k: body[k] for k in cls.model_fields if body.get(k) not in (None, {}, [])}
        oversized = [k for k, v in fields.items() if type(v) in (list, dict) and len(v) > MAX_ITEMS]
        cls._repair(fields, [(name,) for name in oversized], warnings)
        while True:
            try:
                return cls.model_validate(fields)
            except ValidationError as error:
                places = [fault["loc"] for fault in error.errors(include_input=False)]
                cls._repair(fields, places, warnings)

    @classmethod
    def _repair(
        cls, fields: dict[str, Any], places: list[tuple[Any, ...]], warnings: set[str]
    ) -> None:
        faulty: dict[str, set[object]] = {}
        for name, *inner in places:
            faulty.setdefault(name, set()).update(inner[:1])
        for name, entries in faulty.items():
            warnings.add(f"{name}: malformed")
            value = fields.pop(name)
            if isinstance(value, list) and entries & {*range(len(value))}:
                fields[name] = [item for index, item in enumerate(value) if index not in entries]
            elif isinstance(value, dict) and entries & value.keys():
                fields[name] = {key: item for key, item in value.items() if key not in entries}
            for note in cls.model_fields[name].metadata:
                if isinstance(note, Safest):
                    fields[name] = note.value(value) if callable(note.value) else note.value
