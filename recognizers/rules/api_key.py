"""API keys, access tokens and session cookies: by a vendor's format, or a random labelled value."""

import base64
import re
from pathlib import Path

import yaml

from recognizers.boundaries import START
from recognizers.labels import BESIDE
from recognizers.rule import PROVEN, USUAL, Form, LabelledForm, Rule
from recognizers.rules.secrets import SecretForm
from recognizers.text.shapes import is_identifier, is_path

VENDORS = yaml.load(Path(__file__).with_name("vendor_tokens.yaml").read_bytes(), yaml.CBaseLoader)

_PREFIX = "|".join(re.escape(prefix) for own in VENDORS["prefixes"].values() for prefix in own)
_REST = r"[\w-]{0,2000}+"
_FURTHER_PARTS = r"(?:\.[\w-]{6,2000}+){0,3}={0,2}"  # with base64's padding
_CHECKSUM = r"(?:\.[0-9a-z]{2}(?=\.\w{9}))?"  # GitLab's version, between the token and its checksum
_PREFIXED = rf"(?a){START}(?:{_PREFIX})(?:[\w-]\.)?[\w-]{{16}}{_REST}{_CHECKSUM}{_FURTHER_PARTS}"
_SHAPED = rf"(?a){START}(?=\S{{20}})(?:{'|'.join(VENDORS['shapes'].values())}){_REST}"
_DJANGO = r"django-insecure-[a-z0-9!@#$%^&*()_=+/:-]{44,50}"  # 50, but a "%2f" is read as one "/"

_VALUE = rf"(?<![\w+/])[\w+/][\w+/~-]{{15,2000}}+{_FURTHER_PARTS}(?![\w(\[])"  # and no call
_COOKIE = r"(?a:[\w+/=%:|~-]{16,2000}+(?:\.[\w+/=%-]{1,2000}+){0,4})(?![(\[])"
_BASE64 = r"[A-Za-z0-9+/]{6,2000}+={0,2}"
_HEADER, _SESSION = "API_KEY/authorization", "API_KEY/cookie"
_SCHEME = rf"{BESIDE}(?:[A-Za-z-]{{3,16}} )?"
_USER_AND_PASSWORD = re.compile(r"[\w.@$+\\-]+:\S+")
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


def _is_a_key(value: str) -> bool:
    return len(value) >= 16 and not re.search(r"\s|://", value) and _looks_random(value)


class ApiKey(Rule):
    NAME = "ApiKeyRecognizer"
    ENTITY = "API_KEY"
    # A sign, a digit or a capital inside a word, and much more of that word.
    CLUE = r"[A-Z\d_.~/=-](?:(?<![A-Z])|(?<=\w.))[!-~]{12}"
    FORMS = (
        Form("vendor's prefix", _PREFIXED, PROVEN, _is_no_placeholder),
        Form("vendor's shape", _SHAPED, PROVEN, _is_no_placeholder),
        Form("Django", _DJANGO, PROVEN),
        SecretForm("under a key", ".+", USUAL, _is_a_key, topic=ENTITY),
        LabelledForm("labelled", _VALUE, USUAL, _looks_random, topic=ENTITY),
        LabelledForm("authorization", _VALUE, USUAL, _looks_random, topic=_HEADER, link=_SCHEME),
        LabelledForm("login", _BASE64, USUAL, _encodes_a_login, topic=_HEADER, link=_SCHEME),
        LabelledForm("stored login", _BASE64, USUAL, _encodes_a_login, topic="PASSWORD/login"),
        LabelledForm(
            "session cookie",
            _COOKIE,
            USUAL,
            _looks_random,
            topic=_SESSION,
            link=r"(?:_[0-9a-f]{8,48})?=",
            only_in_prose=True,
        ),
    )
    SAMPLES = (
        'api_key = "«q7Hs0Lw2Zr9Xc4Vb8Nm1»", Authorization: Basic «Y2k6V2FsZDchc2Vl»',
        "api_key = load_key_from_environment(), token = YOUR_ACCESS_TOKEN_HERE",
        "sk-learn-compatible-estimator-api, commit 9f86d081884c7d659a2feaa0c55ad015",
    )
    reads_numbers = True
