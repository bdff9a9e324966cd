"""What the /v1 requests share: the scan's options, the content, and the vault with its scope."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from analyzer_service.api.body import is_batch, read_texts
from analyzer_service.api.lenient import Lenient
from analyzer_service.api.options import ScanOptions
from analyzer_service.errors import bad_request, too_large
from analyzer_service.masking.bodies.fields import Field, Message, Place, Unread, Visit, role_named
from analyzer_service.masking.bodies.walk import Walk
from analyzer_service.masking.sealing import invalid_vault

MAX_BRANCHES, MAX_FIELDS = 64, 200_000


class V1Options(ScanOptions):
    THRESHOLD_REPLACES_FLOORS: ClassVar[bool] = False


class WithContent(Lenient):
    text: str | list[str] | None = None
    """Send this or `request`."""
    request: dict[str, Any] | None = None
    """An OpenAI chat, Responses, completions or embeddings body, or an Anthropic messages body."""


class WithVault(Lenient):
    scope: str | None = None
    """The tenant and the conversation. A vault opens only under the scope it was made in."""
    vault: str | list[str] | None = None
    """From the last /v1/protect of the conversation. A list is merged."""


@dataclass(frozen=True)
class Content:
    """Plain `text`, one or a list, or a provider's body. It goes back under the same key."""

    key: str
    value: Any
    place: Place

    @classmethod
    def read(cls, body: Mapping[str, Any], key: str, source: Place, max_batch: int) -> "Content":
        if (body.get("text") is None) == (body.get(key) is None):
            raise bad_request(f"Send either text or {key}")
        if body.get(key) is None:
            texts = read_texts(body, max_batch)
            return cls("text", texts if is_batch(body) else texts[0], source)
        if not isinstance(body[key], dict):
            raise bad_request(f"{key} must be a JSON object")
        return cls.of_body(key, body[key])

    @classmethod
    def of_body(cls, key: str, body: dict[str, Any]) -> "Content":
        return cls(key, body, Place((), "assistant" if key == "response" else "user"))

    def listed(self, opens_json: bool = True) -> list[Field | Unread]:
        """The fields, and what is no text, in order."""
        items: list[Field | Unread] = []

        def note(one: Field) -> str:
            if len(items) >= MAX_FIELDS:
                raise too_large(f"A request may hold {MAX_FIELDS} strings and numbers at most")
            items.append(one)
            return one.text

        self.rewritten(note, items.append, opens_json)
        return items

    def rewritten(
        self,
        visit: Visit,
        report: Callable[[Unread], None] = lambda _: None,
        opens_json: bool = True,
    ) -> Any:
        if isinstance(self.value, dict):
            walk = Walk(visit, report, is_response=self.key == "response", opens_json=opens_json)
            return walk.body(self.value, self.place)
        if isinstance(self.value, str):
            return visit(self._field(self.value))
        return [visit(self._field(text, index)) for index, text in enumerate(self.value)]

    def _field(self, text: str, *index: int) -> Field:
        path = (*self.place.path, *index)
        return Field(text, self.place._replace(path=path, message=Message(path, self.place.role)))


def read_source(body: Mapping[str, Any], warnings: set[str]) -> Place:
    """Who wrote `text`. If that is unclear, an unknown tool did: it is trusted least."""
    source = body.get("source") or {}
    if not isinstance(source, dict) or not all(isinstance(v, str | None) for v in source.values()):
        warnings.add("source: malformed")
        source = {"role": "tool"}
    tool = source.get("tool") or ""
    role = role_named(source.get("role") or ("tool" if tool else "user"))
    return Place(("text",), role, tool if role == "tool" else None)


def read_scope(body: Mapping[str, Any]) -> str:
    """There is no safe reading of a malformed scope: without one, any tenant opens the vault."""
    scope = body.get("scope")
    if not isinstance(scope, str | None):
        raise bad_request("scope must be a string")
    return scope or ""


def read_vaults(body: Mapping[str, Any]) -> list[str]:
    given = body.get("vault")
    vaults = given if isinstance(given, list) else [] if given in (None, "", {}) else [given]
    if not all(isinstance(vault, str) for vault in vaults):
        raise invalid_vault("vault must be a string or a list of strings")
    if len(vaults) > MAX_BRANCHES:
        raise too_large(f"vault may list {MAX_BRANCHES} vaults at most")
    return vaults
