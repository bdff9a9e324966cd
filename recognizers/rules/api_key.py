"""API keys and access tokens: by a vendor's prefix, or by a label and a value that looks random.

Specimen: api_key = "q7Hs0Lw2Zr9Xc4Vb8Nm1"
"""

import re

from recognizers.clues import at_one_of
from recognizers.labels import ASSIGNED, IS, LONGEST_LINK, spellings
from recognizers.rule import PROVEN, USUAL, Form, Rule
from recognizers.spans import Rank

_PREFIXES = {
    "OpenAI, Anthropic, OpenRouter": r"sk-",
    "Stripe": r"[sr]k_(?:live|test)_|whsec_",
    "GitHub": r"gh[pousr]_|github_pat_",
    "GitLab": r"gl(?:pat|dt|rt|ptt)-",
    "Slack": r"xox[abeprs]-|xapp-",
    "Google": r"AIza|ya29\.|GOCSPX-",
    "Hugging Face, Groq, xAI, Replicate, Perplexity": r"hf_|gsk_|xai-|r8_|pplx-",
    "npm, PyPI, Docker": r"npm_|pypi-|dckr_pat_",
    "SendGrid": r"SG\.[\w-]{22}\.",
    "Vault, DigitalOcean, Shopify, Atlassian, Databricks": r"hvs\.|do[opr]_v1_|shpat_|ATATT|dapi",
}
_VENDOR = "|".join(_PREFIXES.values())
_LABEL = spellings(
    "(api|access|secret|private|account|client|auth|license|subscription) key",
    "(api|zugangs|zugriffs) schl(ü|ue)ssel",
    "token|secret",
    "(?-i:_KEY(?<!PUBLIC_KEY))",  # any other key in the environment
)
_ASSIGNED = rf"""(?:{ASSIGNED}\n?|{IS}|["'`]?[ >])["'`]?"""
_VALUE = (
    r"(?P<value>[A-Za-z0-9+][\w+/~-]{15,2000}+"
    r"(?:\.[\w-]{6,2000}+){0,3}={0,2})"  # further parts, and base64's padding
    r"(?![\w(\[])"  # no call or subscript
)
_SECRET_KEY = spellings("secret( key)?")
_DJANGO = r"[a-z0-9!@#$%^&*()_=+-]{44,50}"  # 50, but a chance "%40" is read as one character
# A random value can look like anything, so the clues are the rarer letters of what precedes it.
_IN_A_LABEL = r"(?i:key|(?<=to)ken|cret|chl(?:ü|ue)ssel)|[Bb]earer |Basic "
_IN_A_PREFIX = r"[_.-][\w-]{16}|A(?:Iza|TATT|[KS]IA)|d(?:api|jango-)"
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}|\d+")


def _looks_random(value: str) -> bool:
    """Names in code are a few long words. Placeholders repeat a character."""
    if len(set(value)) < 8:
        return False
    words = _WORD.findall(value)
    in_words = sum(len(word) for word in words if word.isalpha())
    numbers = sum(map(str.isdigit, words))
    return numbers >= 3 or in_words < len(value) * (0.7 if numbers else 0.5)


class ApiKey(Rule):
    NAME = "ApiKeyRecognizer"
    ENTITY = "API_KEY"
    CLUE = at_one_of("kK\N{KELVIN SIGN}cCABbd_.-", f"{_IN_A_LABEL}|{_IN_A_PREFIX}")
    REACH = LONGEST_LINK + 16
    FORMS = (
        Form("vendor", rf"(?a)(?<![^\W_])(?:{_VENDOR})[\w-]{{16,2000}}+", PROVEN, _looks_random),
        Form("AWS", r"(?<![^\W_])A[KS]IA[A-Z0-9]{16}(?![^\W_])", PROVEN),
        Form("Django", f"django-insecure-{_DJANGO}", PROVEN),
        Form("labelled", f"{_LABEL}{_ASSIGNED}{_VALUE}", USUAL, _looks_random),
        Form(
            "with symbols",
            rf"""{_SECRET_KEY}{ASSIGNED}["'](?P<value>[^\s"'{{}}]{{20,200}})["']""",
            USUAL,
            _looks_random,
        ),
        Form(
            "Django, unquoted",
            rf"{_SECRET_KEY}(?:=|: | = )(?P<value>{_DJANGO})(?![^\s\"'`,;.])",
            USUAL,
            _looks_random,
        ),
        Form("authorization", rf"\b(?:[Bb]earer|Basic) {_VALUE}", USUAL, _looks_random),
    )
    IN_A_COLUMN = Form("column", r"\S{16,2000}", USUAL, _looks_random)
    rank = Rank.SECRET
