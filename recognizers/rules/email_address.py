"""E-mail addresses whose domain has a public suffix, or one that is usual in private networks.

Specimen: jana.roth@example.de
"""

from collections.abc import Iterator

from recognizers.domains import has_known_suffix
from recognizers.rule import PLAUSIBLE, PROVEN, Form, Rule
from recognizers.rules.password import is_in_a_connection_string
from recognizers.spans import Rank, Span

# RFC 5322 also allows =, /, |, { and more, but in a prompt those separate a key from an address.
_LOCAL = r"(?<!\w)\w(?>(?:[\w+%-]|['&](?=\w)|\.(?!\.)){0,127})"
_NO_CALL = r"(?:(?<=\.(?:de|at|ch|eu|uk))|(?<=\.(?:com|org|net))|(?!\())"  # `a@b.dot(c)`
_ADDRESS = (
    rf"{_LOCAL}@(?:[^\W_][\w-]{{0,62}}+\.){{1,8}}[^\W\d_]{{2,24}}+(?:--\w{{1,59}})?{_NO_CALL}"
)


def _is_address(value: str) -> bool:
    return "@" in value and has_known_suffix(value.rpartition("@")[2])


class EmailAddress(Rule):
    NAME = "EmailRecognizer"
    ENTITY = "EMAIL_ADDRESS"
    CLUE = "@"
    REACH = 1  # an address is one word
    FORMS = (
        Form("known suffix", _ADDRESS, PROVEN, _is_address, may_overshoot=True),
        Form("other suffix", rf"{_ADDRESS}(?!\w)", PLAUSIBLE),
    )
    CONTEXT = ("email", "e mail", "mail", "mailto", "contact", "kontakt")
    rank = Rank.EMAIL

    def _matches(self, text: str) -> Iterator[Span]:
        """A password and the host after it only look like an address."""
        spans = super()._matches(text)
        return (span for span in spans if not is_in_a_connection_string(text, span.start))
