"""Tell this vault's tokens from text that only looks like them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from analyzer_service.masking.bodies.fields import FROM_OUTSIDE, Field
from analyzer_service.masking.marks import Mark, Why
from analyzer_service.masking.tokens import FALLBACK_TYPE, grammar, is_numbered
from analyzer_service.masking.vault import Vault


@dataclass
class Tokens:
    """Those of one field."""

    own: list[tuple[int, int]] = field(default_factory=list)
    guessed: list[Mark] = field(default_factory=list)  # masked, or they would come back as values
    foreign: int = 0


def sort_tokens(fields: Sequence[Field], vault: Vault) -> list[Tokens]:
    """The vault remembers foreign tokens, so that it neither mints nor replaces them."""
    find = grammar(frozenset(vault.prefixes), numbered=True).token.finditer
    matches = [list(find(one.text)) for one in fields]
    # A guess is foreign in every role from then on: the model's echo of it is restored as typed.
    guesses = {
        match[0]
        for one, of_field in zip(fields, matches, strict=True)
        for match in of_field
        if is_numbered(match[0]) and one.place.role in FROM_OUTSIDE
    }
    by_field = [Tokens() for _ in fields]
    for one, tokens, of_field in zip(fields, by_field, matches, strict=True):
        for match in of_field:
            token = match[0]
            if token not in vault.entries:
                if is_numbered(token) or one.place.role != "assistant":  # or it is made up
                    vault.literals.add(token)
                tokens.foreign += 1
            elif token in guesses or token in vault.tokens:
                tokens.guessed.append(Mark(*match.span(), FALLBACK_TYPE, Why.MANUAL, token))
                tokens.foreign += 1
            else:
                tokens.own.append(match.span())
    return by_field
