"""Dates of birth and death in spellings that count as a date only beside a label such as "born".

Specimens: DOB 12MAR74, née le 3 février 1991, Jahrgang 1984, am zwölften März 1964 geboren
"""

from recognizers.boundaries import END, START, WORD_END, WORD_START
from recognizers.formats import number_words
from recognizers.labels import spellings
from recognizers.rule import Form
from recognizers.rules.calendar_date import DATE, MONTH_NAME
from recognizers.spans import Kind
from recognizers.word_rule import LabelledRule, WordForm, after_label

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
_PREPOSITION = r"(?i:(?:am|on|in|im Jahre?|im|le|den) )?"
_CONSTRUCTOR = r"(?:(?:new )?[\w.]{0,16}(?i:date|datetime)(?:\.of)?\()?"  # born=date(1948, 3, 9)
_WORDS = spellings(
    "geb(oren)?|geb dat(um)?|Geburts(datum|tag|jahr)|Jahrgang|Jh?g",
    "born|birth( (date|day|year|dt))?|DOB|bday|naissance|nascita|nacimiento",
    "verst(orben)?|gestorben|died",
)
_PHRASES = r"(?i:d\.o\.b|née? (?:le|en)|nat[oa] il|nacid[oa] el)"
_BEFORE_A_LABEL = rf"(?P<value>{_DATE})(?: in [\w-]{{2,24}})? (?:geboren|Geburtstag)\b"


class BirthDate(LabelledRule):
    NAME = "BirthDateRecognizer"
    ENTITY = "DATE_TIME"
    LABEL = f"{WORD_START}(?:{_WORDS}|{_PHRASES}){WORD_END}"
    VALUE = Form("in a field", _DATE, DATE)
    IN_A_COLUMN = Form("column", r".+", DATE)
    KIND = Kind.BIRTH_DATE
    WORD_FORMS = (
        WordForm(
            "after a label",
            after_label(LABEL, _DATE, _PREPOSITION + _CONSTRUCTOR),
            DATE,
            kind=Kind.ANYBODYS_BIRTH_DATE,
            stems=(
                *("geb", "jahrgang", "jg", "jhg", "born", "birth", "dob", "d.o.b", "bday"),
                *(
                    "verst",
                    "gestorben",
                    "died",
                    "né",
                    "naissance",
                    "nascita",
                    "naci",
                    "nato il",
                    "nata il",
                ),
            ),
        ),
        WordForm(
            "before a label",
            _BEFORE_A_LABEL,
            DATE,
            kind=Kind.ANYBODYS_BIRTH_DATE,
            stems=(" geboren", " geburtstag"),
            lead=112,
        ),
    )
