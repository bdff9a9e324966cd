"""Where a value may start and end."""

from recognizers.vocabulary import any_of

# No letter or digit may touch a value. Unlike with \b, an underscore may.
START, END = r"(?<![^\W_])", r"(?![^\W_])"
# Nor may a number be part of a decimal number, a version or a hyphenated code.
NUMBER_START = rf"{START}(?<!\d[.-])(?<!\b0,)(?<!\+)"
NUMBER_END = rf"{END}(?![.-]\d)(?!,\d\d?(?![\d,]))(?! ?(?:€|{any_of('currencies')}\b))"

# Stands in for what no match may cross: a table's delimiters, and the numbers that it keeps.
BARRIER = "\x1f"
