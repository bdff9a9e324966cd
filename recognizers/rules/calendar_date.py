"""Calendar dates in German and English. Not "morgen", "3 days" or a time of day alone."""

from collections.abc import Iterator

from recognizers.block import Block
from recognizers.boundaries import END, START
from recognizers.labels import BIRTH, NOTHING
from recognizers.rule import Form, Rule
from recognizers.spans import Kind, Span
from recognizers.text.clues import DIGITS
from recognizers.vocabulary import any_of, words

DATE = 0.95  # the floor for dates is 0.9
PART_OF_A_DATE = 0.6  # which a label raises to 0.95

_DAY, _MONTH = r"(?:3[01]|[12]\d|0?[1-9])", r"(?:1[0-2]|0?[1-9])"
_DD, _MM = r"(?:3[01]|[12]\d|0[1-9])", r"(?:1[0-2]|0[1-9])"
_YEAR = r"(?:1[89]|20)\d\d"
MONTH_NAME = rf"(?i:{any_of('months')})(?![^\W\d_])"
_NAME_ENDINGS = "|".join({*(month[-3:] for month in words("months")), "the"})  # "March the 3rd"
_NAME_CLUE = rf"[JFMASONDjfmasondſ](?<![A-Za-z].)(?<=(?={MONTH_NAME}).)"
_NO_VERB = rf"(?!{any_of('months and verbs')}\b)"  # "these 2 may differ"
_ORDINAL = r"(?i:st|nd|rd|th)"
_TIME = r"T\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?"
# A slash ends a date only if a whole date follows, as in an ISO interval.
_START = rf"{START}(?<!\d\.)(?:(?<!\d/)|(?<=-\d\d/)|(?<=\.\d{{4}}/))(?<![Vv]ersion )(?<![\w]==)"
_END = rf"{END}(?!\.\d|/\d(?![\d.-]{{9}}))"
_PREPOSITION = rf"\b(?i:{any_of('before a date')}) "

_NUMERIC = (
    rf"{_DAY}\. ?{_MONTH}\. ?{_YEAR}|{_DD}\.{_MM}\.\d\d"  # 14.3.1987, 14.03.87
    rf"|(?:{_DAY}/{_MONTH}|{_MONTH}/{_DAY})/(?:{_YEAR}|\d\d)"  # 3/14/87
    rf"|(?<!\d-)(?:{_DAY}-{_MONTH}|{_MONTH}-{_DAY})-{_YEAR}(?!-\d)"  # 14-3-1987
    rf"|{_YEAR}([./-]){_MONTH}\1{_DAY}(?:{_TIME})?"  # ISO 8601
)
_DAY_FIRST = (
    rf"{_DAY}(?:\. ?|{_ORDINAL} (?:of )?|[ -]?(?={MONTH_NAME}\.?,?[ -]?\d{{4}})|[ -]{_NO_VERB})"
    rf"{MONTH_NAME}(?:\.?,?[ -]?{_YEAR}|-\d\d)?|{_DAY}/{MONTH_NAME}/{_YEAR}"
)
_MONTH_FIRST = (
    rf"{MONTH_NAME}\.? (?:the )?{_DAY}{_ORDINAL}?(?:, ?| ){_YEAR}"
    rf"|{MONTH_NAME}\.? (?:the )?{_DAY}{_ORDINAL}|{_NO_VERB}{MONTH_NAME}\.? {_DAY}(?![:,]\d| ?%)"
)


class CalendarDate(Rule):
    NAME = "DateRecognizer"
    ENTITY = "DATE_TIME"
    CLUE = (
        r"\d(?:[./-] ?\d| / |\d{7}"  # all in digits
        rf"|(?u:(?:\. ?|{_ORDINAL} (?:of )?|[ /-])?{MONTH_NAME})"  # before a month
        rf"|(?<=[ -].)(?ui:(?<=(?:{_NAME_ENDINGS})..)|(?<=(?:{_NAME_ENDINGS})\...)))"  # after one
    )
    STEMS = DIGITS
    REACH = 24
    FORMS = (
        Form("numeric", rf"(?=\d){_START}(?:{_NUMERIC}){_END}", DATE, clue=r"[./-] ?\d"),
        Form("day first", rf"(?=\d){_START}{_DAY_FIRST}{END}", DATE, clue=_NAME_CLUE),
        Form(
            "month first",
            rf"\b(?=[JFMASONDjfmasond])(?:{_MONTH_FIRST}){_END}",
            DATE,
            clue=_NAME_CLUE,
        ),
        Form(
            "German, short",
            rf"{_PREPOSITION}(?P<value>{_DAY}\.{_MONTH}\.(?:\d\d{_END}|(?! ?\d{{4}}|\d| Uhr)))",
            DATE,
            clue=r"\.\d\d?\.",
        ),
        Form(
            "month and year",
            rf"{_START}(?:{MONTH_NAME}\.?[ -]|{_MM}/){_YEAR}{_END}",
            PART_OF_A_DATE,
            clue=_YEAR,
        ),
        Form(
            "unusual",
            rf"(?=\d){_START}(?:{_DD}{_MM}{_YEAR}|{_YEAR}{_MM}{_DD}|{_DD}-{_DD}-\d\d(?!-)"
            rf"|{_DAY} / {_DAY} / {_YEAR}){_END}",
            PART_OF_A_DATE,
            clue=r"\d{8}|\d-\d| / ",
        ),
        Form(
            "short year",
            rf"(?=\d){_START}{_DAY}\.{_MONTH}\.\d\d{_END}",
            PART_OF_A_DATE,
            clue=r"\.\d",
        ),
    )
    SAMPLES = (
        "«14.03.1987», «14. März 1987», «March 14th, 1987», «1987-03-14T08:30:00Z»",
        "morgen um 14.30 Uhr, in 3 days, these 2 may differ, Version 1.2.2020",
    )

    def find(self, block: Block) -> Iterator[Span]:
        """A key, a column's header or the request's context may say that it is a birth date."""
        for span in super().find(block):
            field = block.field_at(span.start)
            is_of_birth = (
                BIRTH in (block.meaning_of_context | (field.meaning if field else NOTHING)).mentions
            )
            yield span._replace(kind=Kind.BIRTH_DATE if is_of_birth else Kind.DATE)
