"""What the /v1 requests share: the scan's options, the content, and the vault with its scope."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from analyzer_service.api.body import is_batch, read_texts
from analyzer_service.api.lenient import Lenient
from analyzer_service.api.options import ScanOptions
from analyzer_service.errors import bad_request, too_large
from analyzer_service.masking.sealing import invalid_vault
from analyzer_service.providers.common import any_api
from analyzer_service.providers.common.data import DataWalk, Opens, is_json
from analyzer_service.providers.common.fields import (
    Field,
    Message,
    Place,
    Unread,
    Visit,
    role_named,
)
from analyzer_service.providers.common.files import Attachments
from analyzer_service.providers.common.restoring import Restorer
from analyzer_service.providers.common.shapes import Shape
from analyzer_service.providers.common.walk import Walk

MAX_BRANCHES, MAX_FIELDS = 64, 200_000


class V1Options(ScanOptions):
    THRESHOLD_REPLACES_FLOORS: ClassVar[bool] = False


class WithContent(Lenient):
    text: str | list[str] | None = None
    """Send this or `request`."""
    request: dict[str, Any] | None = None
    """The body of a request to OpenAI, Anthropic or Gemini."""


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
    shape: Shape | None = None  # if the API is known
    model: str = ""  # if the body does not name it
    masks_doubtful_names: bool = False  # even in a text about nobody
    attachments: Attachments | None = None  # without them, files are left unread
    opens: Opens = Opens.EVERYTHING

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

    def listed(self) -> list[Field | Unread]:
        """The fields, and what is no text, in order."""
        items: list[Field | Unread] = []

        def note(one: Field) -> str:
            if len(items) >= MAX_FIELDS:
                raise too_large(f"A request may hold {MAX_FIELDS} strings and numbers at most")
            items.append(one)
            return one.text

        self.rewritten(note, items.append)
        return items

    def rewritten(
        self,
        visit: Visit,
        report: Callable[[Unread], None] = lambda _: None,
        restorer: Restorer | None = None,
    ) -> Any:
        if isinstance(self.value, dict):
            guess = any_api.guess_in_response if restorer else any_api.guess_in_request
            walk = Walk(
                visit,
                report,
                self.opens,
                restorer,
                None if self.shape else guess,
                attachments=self.attachments,
            )
            shape = self.shape or any_api.shape_of(self.value, is_response=bool(restorer))
            return walk.value(self.value, shape, self.place)
        read = partial(_within_json, visit) if restorer else visit
        if isinstance(self.value, str):
            return read(self._field(self.value))
        return [read(self._field(text, index)) for index, text in enumerate(self.value)]

    def _field(self, text: str, *index: int) -> Field:
        path = (*self.place.path, *index)
        return Field(text, self.place._replace(path=path, message=Message(path, self.place.role)))


def _within_json(visit: Visit, one: Field) -> str:
    """A text that is JSON stays so, whatever the values hold."""
    if not (one.text.lstrip().startswith(("{", "[", '"')) and is_json(one.text)):
        return visit(one)
    walk = DataWalk(visit, lambda _: None, Opens.EVERYTHING)
    return str(walk.arguments(one.text, one.place._replace(escapes=0)))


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
