"""The requests that a profile or a mandate refuses."""

from collections.abc import Set

from analyzer_service.engine.policy import Policy
from analyzer_service.engine.profiles import Profile
from analyzer_service.engine.telemetry import Telemetry
from analyzer_service.errors import ApiError


def refuse_unreadable(causes: Set[str], policy: Policy, is_sent_on: bool) -> None:
    """A caller of /v1/protect is told what passed, and can decide for itself."""
    if "token_ids" in causes:
        message = (
            "Token ids cannot be scanned. Send the text itself. "
            "In LangChain's OpenAIEmbeddings, set check_embedding_ctx_length=False"
        )
    elif "media" in causes:
        message = "A picture or a file is not taken here. Take it out, and send its text"
    else:
        return
    if policy.profile.observes:
        return
    if policy.mandate:
        raise ApiError(422, "media_under_mandate", message)
    if policy.profile.media == "refuse" or (is_sent_on and policy.profile.media != "pass"):
        raise ApiError(422, "media_refused", message)


def refuse_blocked(blocked: list[str], profile: Profile, telemetry: Telemetry) -> None:
    if blocked and not profile.observes:
        telemetry.blocked = blocked
        message = f"The profile {profile.name} blocks requests that hold {', '.join(blocked)}"
        raise ApiError(422, "blocked", message)
