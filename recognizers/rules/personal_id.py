"""Numbers that an employer, a firm or an authority has given to one person, or to their vehicle.

They have no common form, so they need a label. Order, invoice and article numbers are none.

Specimens: Personalnummer 00482913, member ID WQX448120973, FIN WVWZZZ3CZLE045871
"""

import re

from recognizers.boundaries import END, NUMBER_END, START, WORD_START
from recognizers.labels import ANSWER, label_pattern, spellings
from recognizers.rule import USUAL, Form, Rule
from recognizers.spans import Kind
from recognizers.tables.headers import NUMBERED_ROLES, PERSONAL_NUMBERS

_LABEL = WORD_START + label_pattern(*PERSONAL_NUMBERS, ending="( (#|id|code))?[ns]?")
# Between label and value: `": "`, " lautet ", " der Polizei: ", " est le "
_LINK = (
    r"\.?(?: (?:de[rs]|vom?|von|bei|of|for) [^\s\d]{1,20}(?: [^\s\d]{1,20})?)?"
    r"(?:'s| (?:ist|is|lautet|war|was|est le|to))?[ \t:=#*\"'`(>]{1,6}"
)
_AS_A_PAIR = r"""["'], ?["']value["']: ?["']"""  # {"system": "nhs-number", "value": "…"}
_OF_THINGS = spellings(
    "Bestell|Auftrag|Rechnung|Artikel|Ticket|Serien|Version|Charge|Beleg|Los|Teile?|Material|Raum",
    "Zimmer|Haus|Seiten|Zeilen|Projekt|Produkt|Angebot|Liefer|Sendung|Paket|Flug|Zug|Inventar|Typ",
    "Modell|Fehler|Vorgang|Zeichnung|Maschinen|Anlagen|Geräte|Lager|Kosten|Register|Dokument|Norm",
    "order|invoice|article|item|ticket|serial|version|part|line|batch|lot|room|flight|train|PO|SKU",
    "issue|build|request|trace|span|job|run|commit|process|task|event|error|model|product|project",
    "quote|tracking|shipment|parcel|asset|incident|change|page|port|correlation|transaction|message",
    "prime|random|whole|large|the|a|this|that|any|company|charity|container|test|bug|app|build",
)
_NUMBER_WORD = r"(?i:nummer|-?nr|[ _-](?:number|no|id)|-ID)"
_ANY_NUMBER = (
    rf"(?=[^\W\d])(?:\b(?!{_OF_THINGS}\w{{0,8}}?{_NUMBER_WORD})[^\W\d_]{{2,30}}?{_NUMBER_WORD}"
    r"|\b(?i:(?:ausweis|\w{0,20}karte|card|pass|permit|licen[cs]e) \w{2,5}(?: die| the)? (?:nummer|number))"
    r"|\b(?i:your|my|his|her|meine?|ihre?|seine?) [A-Z]{2,6})\b"
)
_ROLE = WORD_START + spellings(NUMBERED_ROLES)
_OWN_ID = r"""(?:["']: ?\{\s{0,16}["']| )(?:id|nr|no|number)["']?[:=] ?["']?| #?"""  # or nested
_GROUP = r"[A-Za-z]{0,4}\d[A-Za-z\d]{0,19}+|[A-Z]{1,4}(?![a-z])"
# After a space, only what looks like more of the number: not a year, and not a word.
_NEXT_GROUP = rf"[./-](?:{_GROUP})| (?!(?:19|20)\d\d\b|\d\d?\.\d)(?:\d{{1,10}}+|[A-Z](?![\w']))"
_VALUE = (
    rf"(?P<value>(?:[A-Za-z]{{1,4}}[/-](?=\d)|)(?:{_GROUP})(?:{_NEXT_GROUP}){{0,7}}){NUMBER_END}"
)
_NO_AMOUNT = rf"{NUMBER_END}(?! ?(?:€|EUR|Euro|USD|CHF|%))"
_DATE = re.compile(r"\d\d?([./])\d\d?\1(?:19|20)?\d\d|\d{4}-\d\d-\d\d|(?:19|20)\d\d")


def _is_a_number(value: str) -> bool:
    characters = [character for character in value if character.isalnum()]
    is_long_enough = len(characters) >= 4 and any(map(str.isdigit, characters))
    return is_long_enough and not _DATE.fullmatch(value)


def _is_a_vin(value: str) -> bool:
    return sum(map(str.isalpha, value)) >= 4 and bool(re.search("[G-Z]", value))


class PersonalId(Rule):
    NAME = "PersonalIdRecognizer"
    ENTITY = "PERSONAL_ID"
    # A digit among four characters of a number.
    CLUE = r"\d(?:[ ./-]?[A-Z\d][ ./-]?[A-Z\d]|[A-Za-z]|(?<=[A-Za-z]\d)|(?<=[A-Za-z][./-]\d)|[./-][A-Za-z])"
    REACH = 200
    FORMS = (
        Form(
            "labelled",
            rf"(?=[^\W\d]){_LABEL}(?:{_LINK}|{ANSWER}|{_AS_A_PAIR}){_VALUE}",
            USUAL,
            _is_a_number,
            clue=r"\d(?<!\d\d)(?!(?<=\s[12])[09]\d\d(?![\w./ -]?[\dA-Z]|[./-]?\w))",  # no year
        ),
        Form(
            "after a role",
            rf"(?=[^\W\d]){_ROLE}(?:{_OWN_ID})(?P<value>(?:[A-Z]{{1,3}}[/-]?)?\d{{5,12}}){_NO_AMOUNT}",
            USUAL,
            lambda value: not value.endswith("00"),
            clue=r"\d{5}",
        ),
        Form(
            "any other label",
            rf"{_ANY_NUMBER}(?:{_LINK}|{ANSWER})(?=[\w ./-]{{5}}){_VALUE}{_NO_AMOUNT}",
            USUAL,
            lambda value: _is_a_number(value) and sum(map(str.isalnum, value)) >= 6,
            kind=Kind.LIKELY_PERSONAL_NUMBER,
        ),
        Form(
            "file reference",  # without spaces: a court's, which has them, is often a citation
            rf"Aktenzeichen{_LINK}(?P<value>(?=\S{{0,12}}\d)[A-Za-z\d][\w/-]{{5,40}}+(?:\.\d+)*)",
            USUAL,
        ),
        Form(
            "vehicle identification number",  # ISO 3779 leaves out I, O and Q
            rf"{START}[A-HJ-NPR-Z1-9][A-HJ-NPR-Z\d]{{11}}\d{{5}}{END}",
            USUAL,
            _is_a_vin,
            clue=r"\d{5}",
        ),
        Form(
            "British National Insurance number",
            rf"{START}[A-CEGHJ-PR-TW-Z]{{2}}( ?)\d\d\1\d\d\1\d\d\1[A-D]{END}",
            USUAL,
            clue=r"\d ?[A-D]",
        ),
    )
    IN_A_COLUMN = Form("column", r"(?=.{0,40}\d).{1,40}", USUAL)
    reads_numbers = True  # a table's staff numbers are hidden from the other rules
