"""Logins and handles where a syntax gives them away. Not service accounts, decorators or scopes."""

import re

from recognizers import lists
from recognizers.fields import Labelled, are_of_people, is_a_value
from recognizers.labels import LABELS
from recognizers.rule import USUAL, ColumnForm, FieldForm, Rule, WordForm
from recognizers.vocabulary import any_of, word_set

_HANDLE = r"(?P<value>[^\W\d_][\w-]{0,38}+(?:\.[^\W_][\w-]{0,38}+){0,2})"
_SERVICE_ACCOUNTS = word_set("service accounts")
_SERVICE = re.compile(
    f"{any_of('marks of a service')}[-_.].*|.*[-_.]{any_of('marks of a service')}"
)
_PART = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_COMMANDS = "curl|wget|mysql\\w*|psql|mongo\\w*|login|sudo|htpasswd"


def is_no_service(value: str) -> bool:
    name = value.lower()
    return len(name) > 1 and name not in _SERVICE_ACCOUNTS and not _SERVICE.fullmatch(name)


def _is_a_word(part: str) -> bool:
    """Or two of them, as in `dataclass`."""
    halves = ((part[:cut], part[cut:]) for cut in range(4, len(part) - 3))
    is_compound = any(all(half in lists.EVERYDAY_WORDS for half in pair) for pair in halves)
    return part in lists.DICTIONARY or part in lists.PRODUCTS or is_compound


def is_no_code(value: str) -> bool:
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
    return is_no_service(value) and (has_a_name or not (all(is_known) or is_an_identifier))


def _is_a_home(value: str) -> bool:
    return is_no_service(value) and (value not in lists.DICTIONARY or value in lists.NAMES)


def _is_a_login(value: str) -> bool:
    """Not `nextcloud`, nor the message in "Fehler beim Login: Timeout"."""
    is_a_word = value in lists.PRODUCTS or (value.istitle() and value in lists.DICTIONARY)
    return (
        is_no_service(value)
        and is_a_value(value)
        and "USERNAME" not in LABELS.named_by(value).topics
        and (value in lists.COMMON_SURNAMES or value in lists.COMMON_GIVEN_NAMES or not is_a_word)
    )


class _KeyForm(FieldForm):
    """A vague key such as `alias` counts only in a person's record. `Names` reads the others."""

    def holds(self, field: Labelled) -> bool:
        return super().holds(field) and (not field.meaning.is_vague or are_of_people(field.beside))


class Username(Rule):
    NAME = "UsernameRecognizer"
    ENTITY = "USERNAME"
    FORMS = (
        WordForm(
            "home folder",
            rf"(?:/home/|/Users/|\\Users\\{{1,2}}){_HANDLE}",
            USUAL,
            _is_a_home,
            stems=("/home/", "/users/", "\\users\\"),
        ),
        WordForm(
            "home folder with a space",
            r"[/\\]Users(?:/|\\{1,2})(?P<value>[^\W\d_]{2,30} [^\W\d_]{2,30})(?=[/\\])",
            USUAL,
            is_no_service,
            stems=("/users", "\\users"),
        ),
        WordForm(
            "before a host",  # in a shell's prompt, or for ssh and scp
            rf"(?<![\w./-]){_HANDLE}@"
            rf"(?=[\w.-]{{1,60}}(?::[~/]| [~/%]| \S{{1,40}}\][$#])|\d+\.\d+\.\d+\.\d)",
            USUAL,
            _is_a_home,
            stems=("@",),
            lead=120,
        ),
        WordForm(
            "ssh",
            rf"(?:ssh|sftp)(?: -\S{{1,20}}(?: [^\s@-]\S{{0,60}})?){{0,4}} {_HANDLE}@",
            USUAL,
            _is_a_home,
            stems=("ssh ", "sftp "),
        ),
        WordForm(
            "mention",  # a decorator has a line to itself, or arguments; a scope has a slash
            rf"@(?<![\w@./\\`'\"={{-]@)(?!(?<=\n@)\S+\n|(?<=  @)\S+\n){_HANDLE}(?![(/@=]| =)",
            USUAL,
            is_no_code,
            stems=("@",),
        ),
        WordForm(
            "in a ticket or a comment",
            rf"(?:\[~|(?:TODO|FIXME|NOTE)\(@?){_HANDLE}[\])]",
            USUAL,
            is_no_code,
            stems=("[~", "todo(", "fixme(", "note("),
        ),
        WordForm(
            "Windows domain",
            rf"[A-Z]{{3}}\\(?<![\\/:][A-Z]{{3}}\\)(?=[a-z]){_HANDLE}(?![\\/])",
            USUAL,
            is_no_code,
            stems=("\\",),
            lead=3,
        ),
        WordForm(
            "in a link",
            rf"://{_HANDLE}(?=(?::[^\s/]{{0,128}})?@)",
            USUAL,
            is_no_code,
            stems=("://",),
        ),
        WordForm(
            "option",
            rf"(?:{_COMMANDS})(?: \S{{1,80}}){{0,6}}? -[uU] ?['\"]?{_HANDLE}",
            USUAL,
            is_no_code,
            stems=("curl ", "wget ", "mysql", "psql ", "mongo", "login ", "sudo ", "htpasswd "),
        ),
        WordForm(
            "log line",
            rf"(?:(?:password|publickey|keyboard-interactive\S{{0,4}}) for(?: invalid user)?|\d -)"
            rf" {_HANDLE}(?= from \d| \[\d\d/)",
            USUAL,
            _is_a_home,
            stems=("password for", "publickey for", "keyboard-", " - "),
            lead=1,
        ),
        WordForm(
            "ssh's log",
            rf"Authenticating to \S{{1,80}} as '{_HANDLE}'",
            USUAL,
            _is_a_home,
            stems=("authenticating",),
        ),
        WordForm(
            "an account's command, or a fork",
            rf"(?:passwd|user(?:add|del)|su -|request #\d{{1,7}} from) {_HANDLE}",
            USUAL,
            is_no_code,
            stems=("passwd ", "useradd ", "userdel ", "su - ", "request #"),
        ),
        ColumnForm("column", r"\S{2,64}", USUAL, is_no_service, topic=ENTITY),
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
