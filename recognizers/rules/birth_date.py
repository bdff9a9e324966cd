"""Dates of birth and death in spellings that count as a date only beside a label such as "born"."""

from recognizers.boundaries import END, START
from recognizers.labels import BESIDE, BIRTH
from recognizers.rule import ColumnForm, FieldForm, LabelledForm, Rule
from recognizers.rules import number_words
from recognizers.rules.calendar_date import DATE, MONTH_NAME
from recognizers.spans import Kind
from recognizers.vocabulary import any_of

_DAY, _YEAR = r"(?:3[01]|[12]\d|0?[1-9])", r"(?:19|20)\d\d"
_ANY_YEAR = rf"(?:{_YEAR}|['’]?\d\d|{number_words.YEAR})"
_DAY_IN_WORDS = rf"(?:{number_words.ORDINAL})"
_ANY_DAY = rf"(?:{_DAY}(?:st|nd|rd|th|er|\.)?|{_DAY_IN_WORDS})"
_GAP = r"(?: ?[./-] ?|, ?| )"

_SPELLINGS = (
    rf"{_YEAR}{_GAP}{_DAY}{_GAP}{_DAY}",  # 1948, 3, 9
    rf"{_DAY}{_GAP}{_DAY}{_GAP}(?:{_YEAR}|\d\d)",  # 23 11 1979
    r"[0-3]\d[0-3]\d(?:19|20)?\d\d|(?:19|20)?\d\d[01]\d[0-3]\d",  # 231179, 19791123
    rf"(?:the )?{_ANY_DAY}(?: of |[ /-])?{MONTH_NAME}(?:\.?,?[ /-]?{_ANY_YEAR})?",  # 12MAR74
    rf"{MONTH_NAME}\.? (?:the )?{_ANY_DAY}(?:,? {_ANY_YEAR})?",  # June twenty-first, 1985
    rf"{_ANY_DAY} (?:de )?[^\W\d_]{{3,12}}\.? (?:de )?{_YEAR}",  # a month in any language
    rf"{_DAY_IN_WORDS} {_DAY_IN_WORDS}(?: {_ANY_YEAR})?",  # zwölften dritten vierundsechzig
    rf"{_DAY}\.{_DAY}\.(?!\d)",  # 4.7.
    rf"(?:{MONTH_NAME}\.? |{_DAY}[./])?{_YEAR}|['’]\d\d",  # a year, perhaps with its month
)
_DATE = rf"{START}(?<!\d[./-])(?i:{'|'.join(_SPELLINGS)}){END}(?![./-]\d)"
_CONSTRUCTOR = r"(?:(?:new )?[\w.]{0,16}(?i:date|datetime)(?:\.of)?\()?"  # born=date(1948, 3, 9)
_LINK = rf"{BESIDE}(?i:{any_of('on a date')} )?{_CONSTRUCTOR}"
_THEN_A_LABEL = r"(?: in [\w-]{2,24})? "
_ANY_SPELLING = r"(?=.*\d\d)(?:[\d./ ,:+A-Z-]|(?<=[A-Z])[a-zä]{2,8}+){4,32}"
_IN_A_SENTENCE = Kind.ANYBODYS_BIRTH_DATE


class BirthDate(Rule):
    NAME = "BirthDateRecognizer"
    ENTITY = "DATE_TIME"
    KIND = Kind.BIRTH_DATE
    FORMS = (
        ColumnForm("column", r".*\d.*", DATE, topic=ENTITY),
        FieldForm("under a key", _ANY_SPELLING, DATE, topic=BIRTH),
        LabelledForm("after a label", _DATE, DATE, kind=_IN_A_SENTENCE, topic=BIRTH, link=_LINK),
        LabelledForm(
            "before a label",
            _DATE,
            DATE,
            kind=_IN_A_SENTENCE,
            topic="DATE_TIME/after birth",
            link=_THEN_A_LABEL,
            precedes=True,
        ),
    )
    SAMPLES = (
        "DOB «12MAR74», née le «3 février 1991», am «zwölften März 1964» geboren",
        "Gebäude 1984, Angebot 231179, im Jahr 1984, Los 23 11 1979",
    )
