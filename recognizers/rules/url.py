"""Web addresses. Without a scheme, `name.suffix` is more often code or a file than a host."""

from tldextract import TLDExtract

from recognizers.rule import USUAL, Form, Rule
from recognizers.vocabulary import any_of, words

# With its defaults, tldextract would download the public suffix list and cache it on disk.
_split = TLDExtract(suffix_list_urls=(), cache_dir=None, extra_suffixes=words("private suffixes"))

_CHARACTER = r"[^\s<>\"'`\\|^{}()\[\]“”„‘’«»]"
_BRACKETED = rf"\({_CHARACTER}{{0,200}}+\)|\[{_CHARACTER}{{0,50}}+\]"
# Punctuation belongs to the address only if more of the address follows.
_PLAIN = r"[^\s<>\"'`\\|^{}()\[\]“”„‘’«».,;:!?*…]"
_REST = rf"(?>(?:{_PLAIN}++|[.:!?*,]{{1,3}}(?={_PLAIN})|;(?=\w{{1,20}}=)|{_BRACKETED})+)"
_PATH = rf"(?::\d{{2,5}})?(?:(?=/|\?\w){_REST})?"
# Not in an e-mail address, a path, an import or an attribute; not called or assigned to.
_HOST_START = r"(?<![\w@$/\\-])(?<![\w)\]]\.)(?<!import )(?<!package )(?<!self\.)(?!self\.|this\.)"
_LABELS = r"(?:[^\W_][\w-]{0,62}+\.){1,8}"
_HOST_END = r"(?![\w@(\[-]|\.\w| ?=[^>]| import\b)"
_COMMON_SUFFIXES = any_of("common suffixes")
_FILE_EXTENSIONS = any_of("file extensions")


def has_known_suffix(host: str) -> bool:
    parts = _split(host)
    return bool(parts.suffix) and (bool(parts.domain) or "." in parts.suffix)


def _has_host(value: str) -> bool:
    return has_known_suffix(value.partition("/")[0])


class Url(Rule):
    NAME = "UrlRecognizer"
    ENTITY = "URL"
    CLUE = r"[.:](?://|[^\s.\d][^\s.\d])"
    STEMS = (".", ":")
    REACH = 32  # an address is one word, but what follows its suffix can rule it out
    FORMS = (
        Form("with scheme", rf"(?i:https?|s?ftp|wss?)://{_REST}", USUAL, clue="://"),
        Form(
            "www",
            rf"(?<![\w@/-])(?i:www)\d?\.{_LABELS}[^\W\d_]{{2,24}}{_PATH}",
            USUAL,
            clue="[wW]{3}",
        ),
        Form(
            "common suffix",
            rf"{_HOST_START}(?=[\w-]{{2}}){_LABELS}(?:{_COMMON_SUFFIXES}){_HOST_END}{_PATH}",
            USUAL,
            clue=rf"\.(?:{_COMMON_SUFFIXES})\b",
        ),
        Form(
            "host and path",
            rf"{_HOST_START}{_LABELS}(?!(?:{_FILE_EXTENSIONS})/)[a-z]{{2,4}}(?=/\w){_PATH}",
            USUAL,
            _has_host,
            clue=r"\.[a-z]{2,4}/",
        ),
        Form(
            "other suffix",
            rf"{_HOST_START}{_LABELS}(?!(?:{_FILE_EXTENSIONS})\b)[a-z]{{2,24}}{_HOST_END}{_PATH}",
            0.3,
            _has_host,
        ),
    )
    SAMPLES = (
        "«https://example.org/a_(b)?x=1». Oder («www.example.de»), «example.com»!",
        "os.path.join, main.py, self.app, README.md, user.id, import java.io",
    )
