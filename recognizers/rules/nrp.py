"""Nationalities, religions and political groups, from a word list. Scanned only when asked for."""

from recognizers.boundaries import END, START
from recognizers.rule import USUAL, Form, Rule
from recognizers.vocabulary import any_of, words

_NOUNS = any_of("members of groups")
_FEMALE = "|".join(f"{noun.removesuffix('e')}in" for noun in words("members of groups"))


class Nrp(Rule):
    NAME = "NrpRecognizer"
    ENTITY = "NRP"
    CLUE = r"\w"
    FORMS = (
        Form(
            "English",
            rf"{START}(?:{any_of('groups')}|(?i:{any_of('groups in any case')}))s?{END}",
            USUAL,
        ),
        Form(
            "German adjective",
            rf"{START}(?i:{any_of('adjectives of groups')})(?:e[mnrs]?)?{END}",
            USUAL,
        ),
        Form(
            "German noun", rf"{START}(?:{_NOUNS}(?:e?n|nen|e)?|(?:{_FEMALE})(?:nen)?){END}", USUAL
        ),
    )
    SAMPLES = ("Sie ist «Türkin» und «evangelisch», he is a «Buddhist».", "polish the table")
