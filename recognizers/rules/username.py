"""Logins and handles where a syntax gives them away. Not service accounts, decorators or scopes.

Specimens: /home/mschneider, @priya.r, "Failed password for hbecker"
"""

import re

from recognizers import lists
from recognizers.rule import USUAL, Form
from recognizers.spelling import word_set
from recognizers.word_rule import WordForm, WordRule

_HANDLE = r"(?P<value>[^\W\d_][\w-]{0,38}+(?:\.[^\W_][\w-]{0,38}+){0,2})"
_SERVICE_ACCOUNTS = word_set("""
    root admin administrator guest nobody daemon www www-data ec2-user ubuntu centos debian pi core
    git svn postgres mysql sa oracle redis nginx apache tomcat node app jenkins runner runneradmin
    vagrant docker jovyan vscode hadoop hdfs yarn hive ansible linuxbrew travis circleci user
    benutzer username public default shared conda me you foo bar test demo name here channel
    everyone all
""")
_SERVICE = re.compile(r"(?:svc|srv|service|sa|ci)[-_.].*|.*[-_.](?:bot|svc|service|sa|ci|ro|rw)")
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


class Username(WordRule):
    NAME = "UsernameRecognizer"
    ENTITY = "USERNAME"
    WORD_FORMS = (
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
            lambda value: value.lower() not in ("all users", "default user", "your name"),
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
    )
    IN_A_COLUMN = Form("column", r"\S{2,64}", USUAL, is_no_service)
