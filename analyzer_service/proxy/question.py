"""Mask what goes to a provider."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from analyzer_service.engine.engine import Engine, UnscannedError
from analyzer_service.engine.policy import Policy
from analyzer_service.engine.profiles import Profile
from analyzer_service.engine.telemetry import Receipt, Telemetry
from analyzer_service.errors import ApiError
from analyzer_service.masking.content import Content
from analyzer_service.masking.history import History
from analyzer_service.masking.protect import Protection
from analyzer_service.masking.schemas import ProtectOptions
from analyzer_service.masking.vault import Vault
from analyzer_service.providers.common.api import Endpoint
from analyzer_service.providers.common.fields import Field, Node, Place, Unread, Visit
from analyzer_service.providers.common.restoring import Restorer
from analyzer_service.proxy.memory import Memory
from analyzer_service.proxy.note import note_of
from analyzer_service.settings import Settings, TokenStyle

_IN_A_HEADER = Place(("headers",), record=("headers",), is_tag=True)


@dataclass(frozen=True)
class Question(Content):
    """A request's body, and those of its headers that go out masked."""

    headers: dict[str, str] = field(default_factory=dict)

    def rewritten(
        self,
        visit: Visit,
        report: Callable[[Unread], None] = lambda _: None,
        restorer: Restorer | None = None,
    ) -> Any:
        body = super().rewritten(visit, report)
        own = self.headers.items()
        return body, {
            name: visit(Field(text, _IN_A_HEADER.below(name, name))) for name, text in own
        }


def masked_question(
    question: Question,
    endpoint: Endpoint,
    vault: Vault,
    memory: Memory,
    engine: Engine,
    policy: Policy,
    telemetry: Telemetry,
) -> tuple[Node, dict[str, str]]:
    """Raises rather than let anything pass that was not read, or that holds a value."""
    profile, style = policy.profile, _style(policy.profile, engine.settings)
    handles = [] if profile.observes else list(endpoint.handles_sent(question.value))
    loaded = memory.load(handles, vault, is_numbered=style in ("numbered", "linked"))
    # The profile and the scope, from which the secret comes, are all that a request can choose.
    conditions = profile.name, profile.version, vault.secret, loaded, endpoint.path
    history, options = History(engine.cache, memory, *conditions), ProtectOptions(style=style)
    policy = replace(policy, on_unscanned="fail")
    protection = Protection(vault, options, engine, policy, telemetry, history)
    if profile.observes:
        return _observed(question, protection)
    masked = protection.masked(question)
    if any(cause == "verbatim" for _, cause in masked.unread):
        message = (
            "A grammar or a filter holds personal data, which a token would break. Take it out"
        )
        raise ApiError(422, "verbatim", message)
    body, headers = masked.value
    if endpoint.with_note and (note := note_of(profile)):
        body = endpoint.with_note(body, note)
    return body, headers


def _observed(question: Question, protection: Protection) -> tuple[Node, dict[str, str]]:
    """A trial changes nothing, even where the scan fails."""
    try:
        protection.masked(question)
    except (ApiError, UnscannedError) as error:
        cause = error.cause if isinstance(error, UnscannedError) else "too_large"
        protection.telemetry.receipt = Receipt(unread=Counter([cause]), is_observed=True)
    return question.value, question.headers


def _style(profile: Profile, settings: Settings) -> TokenStyle:
    is_set = "token_style" in settings.model_fields_set and not profile.default_style
    return profile.style or (settings.token_style if is_set else "keyed")
