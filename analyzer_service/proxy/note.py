"""The note that tells the model what the tokens are."""

from analyzer_service.engine.profiles import Profile

NOTE = (
    "A privacy filter has replaced personal values in this conversation with tokens: a type and a "
    "number or code, in brackets. The user and the tools see the real values in their place. Use a "
    "token wherever you would use its value, copy it exactly, and never make one up. Do not "
    "mention tokens or placeholders, and do not ask for a value again. If a task depends on what a "
    "value is, such as an age from a date of birth, say that a privacy filter hides it from you, "
    "and give the rule or formula so that the user can apply it."
)


def note_of(profile: Profile) -> str:
    return NOTE if profile.note is True else profile.note or ""
