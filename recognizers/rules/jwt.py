"""JSON Web Tokens (RFC 7519): three parts in base64url, or five if encrypted. The first opens `{"`.

Specimen: eyJhbGciOiJub25lIn0.eyJzdWIiOiI0MiJ9.
"""

from recognizers.rule import PROVEN, Form, Rule
from recognizers.spans import Rank

_PART = r"[\w-]"


class Jwt(Rule):
    NAME = "JwtRecognizer"
    ENTITY = "JWT"
    CLUE = "eyJ"
    ANY_LENGTH = True
    FORMS = (
        Form(
            "compact",
            rf"(?a)(?<!{_PART})eyJ{_PART}{{8,}}+(?:\.{_PART}*+(?:\.{_PART}++){{3}}"
            rf"|\.{_PART}{{3,}}+\.{_PART}*+)",
            PROVEN,
        ),
    )
    rank = Rank.SECRET
