"""A request's language only chooses floors and a back end. Every recognizer runs in all of them."""

import re

LANGUAGE_PATTERN = r"^ *([A-Za-z]{2,20}([-_.@][A-Za-z0-9_.@-]{1,30})?)? *$"
AUTO = "auto"
_CODES = {
    **dict.fromkeys(("deu", "ger", "german", "deutsch", "gsw"), "de"),
    **dict.fromkeys(("eng", "english"), "en"),
    "": AUTO,
}


def language_code(language: str) -> str:
    """`de_AT` and `German` both give `de`."""
    code = re.split("[-_.@]", language.strip().lower())[0]
    return _CODES.get(code, code)


def has_german_floor(code: str) -> bool:
    return code in (AUTO, "de")
