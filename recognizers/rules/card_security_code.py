"""The three or four digits that confirm a payment card, after their label.

Specimens: CVC 318, Prüfziffer: 905
"""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.clues import at_words
from recognizers.labelled_rule import LabelledRule, after_label
from recognizers.labels import LONGEST_LINK, label_pattern
from recognizers.rule import USUAL, Form

_CODE = rf"{NUMBER_START}\d{{3,4}}{NUMBER_END}"
_ON_THE_BACK = r"(?i:(?:on the back|hinten|auf der Rückseite)(?::| is| ist| lautet)? )?"


class CardSecurityCode(LabelledRule):
    NAME = "CardSecurityCodeRecognizer"
    ENTITY = "CREDIT_CARD"
    CLUE = at_words("cvv", "cvc", "cv2", "prüf", "pruef", "security", "sicherheitsc", "verificat")
    REACH = LONGEST_LINK + 112
    LABEL = label_pattern(
        "(CV[VC]2?|CV2)( code)?",
        "(Karten )?Pr(ü|ue)f (ziffer|nummer|zahl|code)",
        "security code|Sicherheitscode|card verification (code|value)",
    )
    VALUE = Form("in a field", _CODE, USUAL)
    FORMS = (Form("after a label", after_label(LABEL, _CODE, _ON_THE_BACK), USUAL),)
