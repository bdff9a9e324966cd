"""Which parts of a value its tokens cover. What stands between them stays readable."""

import re
from collections.abc import Collection, Iterator

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

from analyzer_service.engine.profiles import Reveal
from recognizers.entity_types import FILE
from recognizers.vocabulary import any_of

# A model has to see these to quote the value rightly, in whatever language it writes.
_QUOTING = r"""[\0-\x1f\x85\u2028\u2029'"`$]"""
# And these to write a name or a key from a JSON file anywhere else.
# A run of escapes is not cut: a token for each letter would be a cipher that is easily broken.
_CODE = "u[0-9a-fA-F]{4}"
_ESCAPE = rf"(?<!\\)(?:\\[nrt]|(?<!{_CODE})\\++(?=u0[01]){_CODE}(?!\\+u)|\\++(?!{_CODE}))"
_TAKEN_LITERALLY = ("PASSWORD", "USERNAME")  # their backslashes escape nothing
_COUNTRY = "|".join(map(str, COUNTRY_CODE_TO_REGION_CODE))
_REVEALED: dict[tuple[Reveal, str], str] = {
    ("birth_year", "DATE_TIME"): r"[.,/-]*(?<!\d)(?:19|20)\d\d(?!\d)[./-]?",
    ("country_code", "PHONE_NUMBER"): rf"^\(?(?:\+|00)(?:{_COUNTRY})\)?",
    ("country_code", "IBAN_CODE"): "^[A-Za-z]{2}",
    (
        "mail_provider",
        "EMAIL_ADDRESS",
    ): rf"@(?i:{any_of('mail providers')}(?:\.com?)?\.[a-z]{{2,3}})$",
}


def covered_parts(
    value: str, entity_type: str, shows_quoting: bool, reveal: Collection[Reveal]
) -> Iterator[tuple[int, int]]:
    gaps = [_REVEALED[key] for part in reveal if (key := (part, entity_type)) in _REVEALED]
    if shows_quoting and entity_type != FILE:
        gaps += [_QUOTING, r"\\" if entity_type in _TAKEN_LITERALLY else _ESCAPE]
    start = 0
    for gap in re.finditer(f"(?:{'|'.join(gaps)}) *", value) if gaps else ():
        if start < (end := start + len(value[start : gap.start()].rstrip(" "))):
            yield start, end
        start = gap.end()
    if start < len(value):
        yield start, len(value)
