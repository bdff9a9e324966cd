"""UUIDs (RFC 9562) of versions 1 to 8."""

from recognizers.boundaries import END, START
from recognizers.rule import USUAL, Form, Rule

UUID = r"(?i:[0-9a-f]{8}-[0-9a-f]{4}-[1-8][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12})"


class Uuid(Rule):
    NAME = "UuidRecognizer"
    ENTITY = "UUID"
    CLUE = r"-[0-9A-Fa-f]{12}"
    FORMS = (Form("hyphenated", f"{START}{UUID}{END}", USUAL),)
    SAMPLES = ("«f81d4fae-7dec-11d0-a765-00a0c91e6bf6»", "00000000-0000-0000-0000-000000000000")
