"""Numbers as people say them, in German and English. Each regex is for lower case."""

_GERMAN_UNIT = "ein|zwei|zwo|drei|vier|fünf|sechs|sieben|acht|neun"
_GERMAN_TEEN = "zehn|elf|zwölf|(?:drei|vier|fünf|sech|sieb|acht|neun)zehn"
_GERMAN_TENS = rf"(?:(?:{_GERMAN_UNIT})und)?(?:dreißig|(?:zwan|vier|fünf|sech|sieb|acht|neun)zig)"
_ENGLISH_UNIT = "one|two|three|four|five|six|seven|eight|nine"
_ENGLISH_TEEN = "ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
_ENGLISH_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"

ZERO = "null|zero|oh|nought"
DIGIT = f"{ZERO}|eins|{_GERMAN_UNIT.removeprefix('ein|')}|{_ENGLISH_UNIT}"
TWO_DIGITS = f"{_GERMAN_TENS}|{_GERMAN_TEEN}|{_ENGLISH_TEEN}|{_ENGLISH_TENS}"

# "einundzwanzigsten", "twenty-first"
ORDINAL = (
    rf"(?:ers|drit|sieb|ach|{_GERMAN_UNIT}|{_GERMAN_TEEN}|{_GERMAN_TENS}s)te[nr]?"
    r"|(?:(?:twenty|thirty)[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin)th)"
    rf"|(?:{_ENGLISH_TEEN}|twelf|twentie|thirtie)th"
)
_BELOW_100 = rf"(?:{_ENGLISH_TENS}|oh)[ -](?:{_ENGLISH_UNIT})|{TWO_DIGITS}|{DIGIT}"
# "neunzehnhundertvierundsechzig", "nineteen eighty-four", "two thousand and one"
YEAR = (
    r"(?:neunzehn ?hundert|zweitausend|nineteen(?: hundred)?|twenty|two thousand)"
    rf"(?:(?: and | ?und ?|[ -])?(?:{_BELOW_100}))?"
)
