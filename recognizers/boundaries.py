"""Where a value may start and end."""

# No letter or digit may touch a value. Unlike with \b, an underscore may.
START, END = r"(?<![^\W_])", r"(?![^\W_])"
# Nor may a number be part of a decimal number, a version or a hyphenated code.
NUMBER_START = rf"{START}(?<!\d[.-])(?<!\b0,)(?<!\+)"
NUMBER_END = rf"{END}(?![.-]\d)(?!,\d\d?(?![\d,]))(?! ?(?:€|Euro\b|[Dd]ollars?\b))"

# A label ends at anything but a letter, and where the case changes: `customerTaxId`.
_CASE_CHANGE = r"(?-i:(?<=[a-z])(?=[A-Z]))"
WORD_START = rf"(?:(?<![^\W\d_])|{_CASE_CHANGE})"
WORD_END = rf"(?:(?![^\W\d_])|{_CASE_CHANGE})"

# Stands in for what no match may cross: a table's delimiters, and the numbers that it keeps.
BARRIER = "\x1f"
