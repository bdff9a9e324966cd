"""API keys, access tokens and session cookies: by a vendor's format, or a random labelled value.

Specimen: api_key = "q7Hs0Lw2Zr9Xc4Vb8Nm1"
"""

import base64
import re

from recognizers.boundaries import START, WORD_START
from recognizers.clues import at_one_of
from recognizers.formats.identifiers import is_identifier, is_path
from recognizers.formats.vendor_tokens import PREFIXES, SHAPES
from recognizers.labels import ASSIGNED, IS, LONGEST_LINK, spellings
from recognizers.rule import PROVEN, USUAL, Form, Rule
from recognizers.spans import Rank

_PREFIX = "|".join(map(re.escape, " ".join(PREFIXES.values()).split()))
_REST = r"[\w-]{0,2000}+"
_FURTHER_PARTS = r"(?:\.[\w-]{6,2000}+){0,3}={0,2}"  # with base64's padding
_CHECKSUM = r"(?:\.[0-9a-z]{2}(?=\.\w{9}))?"  # GitLab's version, between the token and its checksum
_PREFIXED = rf"(?a){START}(?:{_PREFIX})(?:[\w-]\.)?[\w-]{{16}}{_REST}{_CHECKSUM}{_FURTHER_PARTS}"
_SHAPED = rf"(?a){START}(?=\S{{20}})(?:{'|'.join(SHAPES.values())}){_REST}"

_LABEL = spellings(
    "(api|access|secret|private|account|client|auth|license|subscription) key",
    "(app|application|master|signing|encryption|functions|preshared) key",
    "(api|zugangs|zugriffs|lizenz) schl(ü|ue)ssel",
    "token|secret",
    "(?-i:_KEY(?<!PUBLIC_KEY))",  # any other key in the environment
)
_SECRET_KEY = spellings("secret( key)?")
_QUOTE = "[\"'`]?"
_LINK = rf"(?:{ASSIGNED}\n?|{IS}|{_QUOTE}[ >]){_QUOTE}"
_NO_CALL = r"(?![\w(\[])"  # nor a subscript
_VALUE = rf"(?P<value>[\w+/][\w+/~-]{{15,2000}}+{_FURTHER_PARTS}){_NO_CALL}"
_DJANGO = r"[a-z0-9!@#$%^&*()_=+/:-]{44,50}"  # 50, but a chance "%2f" is read as one "/"

_AUTHORIZATION = rf"(?i:authorization){ASSIGNED}{_QUOTE}(?:[A-Za-z-]{{3,16}} )?"  # and its scheme
_SCHEME = r"\b(?:(?i:bearer)|Basic) "
_BASIC = rf"(?:\b(?i:basic) |{WORD_START}(?i:auth){ASSIGNED}{_QUOTE})"  # also Docker's and npm's
_BASE64 = r"(?P<value>[A-Za-z0-9+/]{6,2000}+={0,2})"
_USER_AND_PASSWORD = re.compile(r"[\w.@$+\\-]+:\S+")
_COOKIE_NAME = spellings(
    "sess(ion)?( id)?",  # JSESSIONID, PHPSESSID, _shop_session
    r"(?<![a-z])(sid|auth)|\.aspxauth|\.cookies",
    r"(remember|logged_in)_\w{1,48}",
)
_COOKIE_VALUE = r"""(?P<value>(?a:[\w+/=%:|~-]{16,2000}+(?:\.[\w+/=%-]{1,2000}+){0,4}))(?![(\[])"""

# A random value can look like anything, so the clues are the rarer letters of what precedes it.
_IN_A_LABEL = r"(?i:key|(?<=to)ken|cret|chl(?:ü|ue)ssel)"
_IN_A_HEADER = r"(?i:bearer |basic |(?<=authori)zation)"
_IN_AUTH = r"(?i:(?<=aut)h[^\w\n])"
# A sign, a digit or a capital inside a word, and much more of that word.
_IN_A_TOKEN = r"(?:[\d_.~/=-]|[A-Z](?<=\w.))[!-~]{12}"
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}|\d+")


def _is_no_placeholder(token: str) -> bool:
    """A vendor's format needs no more proof. Only `sk-xxxx…` and `hf_hub_download` are none."""
    return len(set(token[-16:])) > 3 and not is_identifier(token)


def _looks_random(value: str) -> bool:
    """Names in code are a few long words. Placeholders repeat a character."""
    if len(set(value)) < 8 or is_path(value) or (value[0] == "_" and is_identifier(value)):
        return False
    words = _WORD.findall(value)
    in_words = sum(len(word) for word in words if word.isalpha())
    numbers = sum(map(str.isdigit, words))
    return numbers >= 3 or in_words < len(value) * (0.7 if numbers else 0.5)


def _encodes_a_login(value: str) -> bool:
    try:
        return bool(_USER_AND_PASSWORD.fullmatch(base64.b64decode(value + "==").decode()))
    except ValueError:
        return False


def _labelled(name: str, regex: str, clue: str) -> Form:
    return Form(name, regex, USUAL, _looks_random, clue=clue)


_LABEL_CLUE = at_one_of("kK\N{KELVIN SIGN}cC", _IN_A_LABEL)
_SECRET_CLUE = at_one_of("cC", "(?i:cret)")
_HEADER_CLUE = at_one_of("bBzZ", _IN_A_HEADER)
_BASIC_CLUE = at_one_of("bBhH", f"{_IN_A_HEADER}|{_IN_AUTH}")
_TOKEN_CLUE = r"[A-Z\d_.~/-][!-~]{12}"


class ApiKey(Rule):
    NAME = "ApiKeyRecognizer"
    ENTITY = "API_KEY"
    CLUE = at_one_of(
        "bchkzA-Z\N{KELVIN SIGN}0-9_.~/=-", f"{_IN_A_TOKEN}|{_IN_A_LABEL}|{_IN_A_HEADER}|{_IN_AUTH}"
    )
    REACH = LONGEST_LINK + 16
    FORMS = (
        Form("vendor's prefix", _PREFIXED, PROVEN, _is_no_placeholder, clue=_TOKEN_CLUE),
        Form("vendor's shape", _SHAPED, PROVEN, _is_no_placeholder, clue=_TOKEN_CLUE),
        Form("Django", f"django-insecure-{_DJANGO}", PROVEN),
        _labelled("labelled", f"{_LABEL}{_LINK}{_VALUE}", _LABEL_CLUE),
        _labelled(
            "with symbols",
            rf"""{_SECRET_KEY}{ASSIGNED}["'](?P<value>[^\s"'{{}}]{{20,200}})["']""",
            _SECRET_CLUE,
        ),
        Form(
            "Django, unquoted",
            rf"{_SECRET_KEY}(?:=|: | = )(?P<value>{_DJANGO})(?![^\s\"'`,;.])",
            USUAL,
            lambda value: _looks_random(value.replace("/", "")),
            clue=_SECRET_CLUE,
        ),
        _labelled("authorization", f"(?:{_SCHEME}|{_AUTHORIZATION}){_VALUE}", _HEADER_CLUE),
        _labelled("session cookie", f"{_COOKIE_NAME}={_COOKIE_VALUE}", r"=\S{16}"),
        Form("login in base64", _BASIC + _BASE64, USUAL, _encodes_a_login, clue=_BASIC_CLUE),
    )
    IN_A_COLUMN = Form("column", r"\S{16,2000}", USUAL, _looks_random)
    rank = Rank.SECRET
