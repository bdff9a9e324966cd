"""The three or four digits that confirm a payment card, after their label.

Specimens: CVC 318, Prüfziffer: 905
"""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.labels import label_pattern
from recognizers.rule import USUAL, Form
from recognizers.word_rule import LabelledRule, WordForm, after_label

_CODE = rf"{NUMBER_START}\d{{3,4}}{NUMBER_END}"
_ON_THE_BACK = r"(?i:(?:on the back|hinten|auf der Rückseite)(?::| is| ist| lautet)? )?"


class CardSecurityCode(LabelledRule):
    NAME = "CardSecurityCodeRecognizer"
    ENTITY = "CREDIT_CARD"
    LABEL = label_pattern(
        "(CV[VC]2?|CV2)( code)?",
        "Pr(ü|ue)f (ziffer|nummer|zahl|code)",
        "security code|Sicherheitscode|verification (code|value)",
    )
    VALUE = Form("in a field", _CODE, USUAL)
    WORD_FORMS = (
        WordForm(
            "after a label",
            after_label(LABEL, _CODE, _ON_THE_BACK),
            USUAL,
            stems=("cv", "prüf", "pruef", "security", "sicherheitsc", "verification"),
        ),
    )
