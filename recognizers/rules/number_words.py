"""Numbers as people say them. Each regex is for lower case."""

from recognizers.vocabulary import any_of

_TENS = f"{any_of('units before tens')}?{any_of('tens')}"

ZERO, DIGIT = any_of("zero"), any_of("zero", "digits")
TWO_DIGITS = f"{_TENS}|{any_of('teens')}"
# "einundzwanzigsten", "twenty-first"
_REGULAR = f"(?:{TWO_DIGITS}){any_of('ordinal endings')}"
ORDINAL = f"(?:(?:{any_of('tens')}[ -])?{any_of('ordinals')}|{_REGULAR})[nr]?"
_BELOW_100 = f"(?:{any_of('tens')}|{ZERO})[ -]{any_of('digits')}|{TWO_DIGITS}|{DIGIT}"
# "neunzehnhundertvierundsechzig", "nineteen eighty-four", "two thousand and one"
YEAR = f"{any_of('centuries')}(?:(?: ?{any_of('and')} ?|[ -])?(?:{_BELOW_100}))?"
