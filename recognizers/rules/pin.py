"""A PIN or a like code of four to eight digits, after its label. Not "pin 13" of a circuit.

Specimens: PIN 4821, die Geheimzahl meiner Karte ist 0937
"""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.clues import at_words
from recognizers.labelled_rule import LabelledRule, after_label
from recognizers.labels import LONGEST_LINK, label_pattern
from recognizers.rule import USUAL, Form
from recognizers.spans import Rank

_CODE = rf"{NUMBER_START}(?:\d{{4,8}}|\d{{3}} \d{{3}}|\d(?:[ -]\d){{3,5}}){NUMBER_END}"
_WHOSE = r"(?:(?:de[rs]|meine[rs]|ihrer|seiner) [\w-]{1,24}(?::| ist| war| lautet)? )?"


class Pin(LabelledRule):
    NAME = "PinRecognizer"
    ENTITY = "PASSWORD"
    CLUE = at_words("pin", "puk", "geheim", "code")
    REACH = LONGEST_LINK + 112
    LABEL = label_pattern(
        "(Karten|Handy|SIM)?(PIN|PUK)( code)?|Geheim(zahl|nummer)",
        "(Tür|Zugangs|Entsperr|Alarm|Tresor|door|access|unlock|alarm|gate) code",
        ending="( #)?",
    )
    VALUE = Form("in a field", _CODE, USUAL)
    FORMS = (Form("after a label", after_label(LABEL, _CODE, _WHOSE), USUAL),)
    rank = Rank.SECRET
