"""A PIN or a like code of four to eight digits, after its label. Not "pin 13" of a circuit.

Specimens: PIN 4821, die Geheimzahl meiner Karte ist 0937
"""

from recognizers.boundaries import NUMBER_END, NUMBER_START, WORD_START
from recognizers.labels import label_pattern
from recognizers.rule import USUAL, Form
from recognizers.spans import Rank
from recognizers.word_rule import LabelledRule, WordForm, after_label

_CODE = rf"{NUMBER_START}(?:\d{{4,8}}|\d{{3}} \d{{3}}|\d(?:[ -]\d){{3,5}}){NUMBER_END}"
_OPENED = (  # by a code
    *("Tür", "Zugangs", "Entsperr", "Alarm", "Tresor", "Schlüsselbox"),
    *("door", "access", "unlock", "gate", "lockbox", "garage", "keypad"),
)
_WHOSE = r"(?:(?:de[rs]|meine[rs]|ihrer|seiner) [\w-]{1,24}(?::| ist| war| lautet)? )?"


class Pin(LabelledRule):
    NAME = "PinRecognizer"
    ENTITY = "PASSWORD"
    LABEL = WORD_START + label_pattern(
        "(PIN|PUK)( code)?|Geheim(zahl|nummer)",
        f"({'|'.join(_OPENED)}) code",
        ending="( #)?",
    )
    VALUE = Form("in a field", _CODE, USUAL)
    WORD_FORMS = (
        WordForm(
            "after a label",
            after_label(LABEL, _CODE, _WHOSE),
            USUAL,
            stems=("pin", "puk", "geheim", *_OPENED),
        ),
    )
    rank = Rank.SECRET
