"""Logins and handles where a syntax gives them away. Not service accounts, decorators or scopes."""

import re
from collections.abc import Iterator

from recognizers import lists
from recognizers.fields import Labelled, are_of_people, is_a_value
from recognizers.labels import LABELS
from recognizers.rule import USUAL, Check, ColumnForm, FieldForm, Rule, WordForm
from recognizers.text.clues import Stems
from recognizers.vocabulary import any_of, word_set

_HANDLE = r"(?P<value>[^\W\d_][\w-]{0,38}+(?:\.[^\W_][\w-]{0,38}+){0,2})"
_SERVICE_ACCOUNTS = word_set("service accounts")
_SERVICE = re.compile(
    f"{any_of('marks of a service')}[-_.].*|.*[-_.]{any_of('marks of a service')}"
)
_PART = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_TWO_WORDS = r"(?P<value>[^\W\d_]{2,30} [^\W\d_]{2,30})"


def _is_no_service(value: str) -> bool:
    name = value.lower()
    return len(name) > 1 and name not in _SERVICE_ACCOUNTS and not _SERVICE.fullmatch(name)


def _is_a_word(part: str) -> bool:
    """Or two of them, as in `dataclass`."""
    halves = ((part[:cut], part[cut:]) for cut in range(4, len(part) - 3))
    is_compound = any(all(half in lists.EVERYDAY_WORDS for half in pair) for pair in halves)
    return part in lists.DICTIONARY or part in lists.PRODUCTS or is_compound


def _is_no_code(value: str) -> bool:
    """`JsonProperty` and `pytest.fixture` are made of known words, and `tnguyen` is not."""
    parts = _PART.findall(value)
    has_a_name = any(
        (part in lists.COMMON_GIVEN_NAMES or part in lists.COMMON_SURNAMES)
        and part not in lists.EVERYDAY_WORDS
        and len(part) > 2
        for part in parts
    )
    is_known = map(_is_a_word, parts)
    is_an_identifier = len(parts) > 1 and value != value.lower() and value.isalpha()
    return _is_no_service(value) and (has_a_name or not (all(is_known) or is_an_identifier))


def _is_a_home(value: str) -> bool:
    return _is_no_service(value) and (value not in lists.DICTIONARY or value in lists.NAMES)


def _is_a_login(value: str) -> bool:
    """Not `nextcloud`, nor the message in "Fehler beim Login: Timeout"."""
    is_a_word = value in lists.PRODUCTS or (value.istitle() and value in lists.DICTIONARY)
    return (
        _is_no_service(value)
        and is_a_value(value)
        and not LABELS.is_just_a_label(value)
        and (value in lists.COMMON_SURNAMES or value in lists.COMMON_GIVEN_NAMES or not is_a_word)
    )


class _KeyForm(FieldForm):
    """A vague key such as `alias` counts only in a person's record."""

    def holds(self, field: Labelled) -> bool:
        return super().holds(field) and (not field.meaning.is_vague or are_of_people(field.beside))


# For each syntax, the strings at which it starts and its regex. In the first group, a name counts
# unless it is an ordinary word. In the second, it must not look like a name in code either.
_HOST = r"[\w.-]{1,60}(?::[~/]| [~/%]| \S{1,40}\][$#])|\d+\.\d+\.\d+\.\d"  # in a shell's prompt
_ACCOUNTS = {
    "home folder": (("/home/", "/users/", "\\users\\"), rf"(?:/home/|/Users/|\\Users\\){_HANDLE}"),
    "home folder with a space": (("/users", "\\users"), rf"[/\\]Users[/\\]{_TWO_WORDS}(?=[/\\])"),
    "before a host": (("@",), rf"(?<![\w./-]){_HANDLE}@(?={_HOST})"),
    "ssh": (
        ("ssh ", "sftp "),
        rf"(?:ssh|sftp)(?: -\S{{1,20}}(?: [^\s@-]\S{{0,40}})?){{0,2}} {_HANDLE}@",
    ),
    "sshd's log": ((" for ",), rf" for(?: invalid user)? {_HANDLE}(?= from [\da-f]*[.:])"),
    "ssh's log": ((" as '",), rf":\d\d\d?\d? as '{_HANDLE}'"),
    "access log": ((" - ",), rf"\d - {_HANDLE}(?= \[\d\d/)"),
}
_HANDLES = {
    # A decorator has a line to itself, or arguments; a scope has a slash.
    "mention": (
        ("@",),
        rf"@(?<![\w@./\\`'\"={{-]@)(?!(?<=\n@)\S+\n|(?<=  @)\S+\n){_HANDLE}(?![(/@=]| =)",
    ),
    "in a ticket": (("[~", "todo(", "fixme("), rf"(?:\[~|(?:TODO|FIXME)\(@?){_HANDLE}[\])]"),
    "Windows domain": (("\\",), rf"[A-Z]{{3}}\\(?<![\\/:][A-Z]{{3}}\\)(?=[a-z]){_HANDLE}(?![\\/])"),
    "option": ((" -u",), rf" -[uU] ?['\"]?{_HANDLE}(?=:| -p)"),
    "in a link": (("://",), rf"://{_HANDLE}(?=(?::[^\s/]{{0,128}})?@)"),
}


def _forms(syntaxes: dict[str, tuple[Stems, str]], check: Check) -> Iterator[WordForm]:
    for name, (stems, regex) in syntaxes.items():
        clue, lead = (f"@(?:{_HOST})", 120) if name == "before a host" else ("", 5)
        yield WordForm(name, regex, USUAL, check, clue=clue, stems=stems, lead=lead)


class Username(Rule):
    NAME = "UsernameRecognizer"
    ENTITY = "USERNAME"
    FORMS = (
        *_forms(_ACCOUNTS, _is_a_home),
        *_forms(_HANDLES, _is_no_code),
        ColumnForm("column", r"\S{2,64}", USUAL, _is_no_service, topic=ENTITY),
        _KeyForm(
            "under a key",
            r"(?:@|\w+\\)?(?P<value>[^\W\d_][\w.-]{1,39})(?::(?!/).*)?",
            USUAL,
            _is_a_login,
            topic=ENTITY,
        ),
    )
    SAMPLES = (
        "/home/«mschneider»/app, cc @«tkowal», Failed password for «hbecker» from 10.0.0.7",
        "/home/ubuntu/lib, ssh root@db, npm i @types/node, @pytest.fixture, user: postgres",
    )
