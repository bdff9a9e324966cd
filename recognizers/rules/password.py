"""Passwords after a label, in a command or a connection string, and their hashes. Not code.

The weaker the tie between a label and a value, the more the value has to look like a password.

Specimens: Passwort: Sommer2024!, postgres://app:s3cret@db, mysql -pS3cret
"""

import re
from collections.abc import Callable

from recognizers.boundaries import BARRIER, WORD_START
from recognizers.clues import at_one_of
from recognizers.formats.identifiers import is_path
from recognizers.labels import ASSIGNED, FOR_WHAT, IS, LONGEST_LINK, spellings
from recognizers.lists import DICTIONARY
from recognizers.rule import PROVEN, USUAL, Form, Rule
from recognizers.spans import Rank

_WORDS = spellings("pass(wor[dt]|phrase|code|wd)", "kenn(wort|code)")
_STAGE = r"_(?:PROD|DEV|TEST|STAGING|\d)"
_LABEL = (
    rf"(?:{_WORDS}(?:{_STAGE}|{spellings(' hash')})?|{WORD_START}(?i:pwd?)|_PASS"
    r"|(?:(?:db|user|admin|smtp|mail|ssh|become)_|--|require)pass)"
)
_LONGEST = 400

# It ends at the quote that opened it, and may hold others. A `\n` in it has become a line break.
_QUOTED = (
    rf"""(?:(["'`])|[„“‚])(?P<value>(?!["'`])[^\n{BARRIER}]{{3,{_LONGEST}}}?"""
    rf"""|[^\s"]{{1,60}}\n[^\s"]{{1,60}})"""
    r"""(?(1)\1|[“”‘])(?![\w#$%@])"""
)
# Punctuation at the end belongs to the sentence, but an exclamation mark to the password.
_CHARACTER = (
    r"""[^\s"'`,;.<>&]|[,.&](?=[^\s"'])(?!\w+=)|[;<](?=\d)"""
    r"""|(?<=\w)(?<!\b[bfru])["'>](?=[^\W_])"""  # it closes nothing, and is no f-string
    r"|(?<=\w)<(?=\w[^\s>]{0,64}+(?!\S))(?!\w+ [\w:-]+=)"  # it opens no tag
)
_BARE = rf"(?P<value>(?>(?:{_CHARACTER}){{3,{_LONGEST}}}))"
_IN_GROUPS = r"(?P<value>[a-z]{4}(?: [a-z]{4}){3})\b"  # an app password
_WITH_A_DIGIT = rf"""["'`]?(?=\S{{0,20}}\d)(?=\S{{6}}){_BARE}"""
_ENDS_THE_PHRASE = rf"(?=[.,;&\"']|[ \t]*(?:$|[\n{BARRIER}])| --?[a-z])"

# Ties so close that even a word is a password.
_CLOSE_TIE = rf"(?:{_LABEL}(?:=|:\**[ \t]{{0,8}}| lautet:? )|--password )"
_NOT_IN_CODE = r"(?:PASSWORD=|(?:Passwort|Kennwort): )"  # so snake_case is no variable here

# Loose ties, as in a chat.
_NEXT_TO = rf"(?:{_WORDS}{FOR_WHAT}|\b(?i:pwd?)|--pass|requirepass|\bpass:)(?::? ?\n|:? |\()"
_LOGIN_WORDS = spellings("log in|cred(ential)?s|zugang(sdaten)?|anmeldedaten")
_LOGIN = (  # "login jroth / ", "Zugangsdaten: jroth/"
    rf"\b{_LOGIN_WORDS}{FOR_WHAT}(?: (?:is|are|ist|sind|with|mit|as|als))?:? "
    r"[\w.@\\-]{2,64}(?: / |/|:)"
)

_USER_COLON = r"""[ =]?["']?[^\s:"']{1,64}:"""
# Programs, and the option after which each takes a password.
_COMMANDS = {
    r"mysql(?:dump|admin|import|check|sh)?|mariadb(?:-dump|-admin)?": r"-p(?!\d+:\d|rint|erm|ath)",
    r"7za?|unrar|rar": "-p",
    r"sshpass(?= -p)|(?:docker|podman|helm registry|oc|az|cf) login": "-p ?",
    r"mongo(?:sh|dump|restore|export|import)?(?= -| mongodb)": r"-p (?!\d+:\d)",
    r"redis-cli|valkey-cli": "-a ",
    r"ldap(?:search|add|modify|delete|whoami)": "-w ?",
    r"sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip": "-P ?",
    r"curl": f"(?:-[uU]|--user|--proxy-user){_USER_COLON}",
    r"https?(?= )": f"(?:-a|--auth){_USER_COLON}",
    r"smbclient": r"-U ?[^\s%]{1,64}%",
    r"openssl": "-pass(?:in|out)? pass:",
    r"ConvertTo-SecureString": r"(?:-String )?(?=[\"'])",
    r"net use": r"/u(?:ser)?:\S{1,64} (?![/*])",
    r"keytool": "-(?:store|key)pass ",
}
_OTHER_ARGUMENTS = r"(?:[^\n|;]|(?<=\\)\n){0,200}?"  # a backslash continues the line
_COMMAND = "|".join(
    rf"(?:{program})\b{_OTHER_ARGUMENTS}\s{option}" for program, option in _COMMANDS.items()
)
_SHELL_WORD = (
    r"""(["'])?(?P<value>(?(1)[^\n]{3,128}?(?=\1)"""
    r"""|(?!-)(?>(?:[^\s"'`;|,.]|[,.](?=\S)){3,128})))"""
)
_AUTH = r"""\bauth(?: ?= ?|: )["'][\w.@-]{2,64}:"""
_SQL = r"(?i:identified (?:with \w{1,30} )?by) "

_URL_USER = r"://[^\s:/@]{0,64}(?:@[\w.-]{1,64})?:"  # the user may be an e-mail address
_URL_PASSWORD = r"(?P<value>[^\s/]{1,128})@"
_CONNECTION_STRING = re.compile(_URL_USER + _URL_PASSWORD)

_CRYPT = r"\$(?:1|2[abxy]?|[567]|g?y|apr1|argon2(?:id?|d)|scrypt|pbkdf2(?:-sha\d{1,3})?|[PH])\$"
_FRAMEWORK = r"(?:pbkdf2_sha\d{1,3}|SCRAM-SHA-256|(?:pbkdf2|scrypt):[\w:]{1,20})\$"
_LDAP = r"\{(?:S?SHA(?:256|512)?|S?MD5)\}"
_PARAMETERS = r"(?:(?:[a-z]{1,6}=\d{1,9}[,$]){1,5}|\d{1,9}:)?"  # "v=19$m=65536,t=3,p=4$"
_HASH = rf"(?:{_CRYPT}|{_FRAMEWORK}|{_LDAP}){_PARAMETERS}[\w./+=$]{{20,300}}+(?::[\w+/]{{43}}=)?"

_PLACEHOLDER = re.compile(
    r"[$%]?[{(<\[].*|\$[A-Za-z_]+(?:_\w+)?|%\w|(.)\1*|\W+"  # a variable, or ****
    r"|.*(?:\{\w*\}|%s).*|(?:your|my|the|dein|ihr)[ _-]\D*"  # a template, or your_password
    r"|\D* passwor[dt]\D*|passwor[dt] \D*"  # a message about a password
    r"|(?:new_?|old_?)?(?:pass(?:wor[dt]|wd)?|pwd)|none|null|nil|true|false|undefined|redacted",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"[\w.]+[(\[][^!#]*"  # a call or subscript
    r"|[A-Za-z_]+(?:\.[A-Za-z_]\w*)+\)*"  # an attribute
    r"|[A-Za-z]*(?:_[A-Za-z]+)+\)*|[a-z]+(?:[A-Z][a-z]+)+"  # snake_case, camelCase
    r"|(?:Convert\w+|Get|Read|New)-[A-Z][A-Za-z]+"  # PowerShell
    r"|[A-Za-z]+[):\]}]+"  # the last argument
    r"|(?i:str|string|bytes|text|int|bool|any|optional|required|varchar|secretstr|yes)"
)
_PLAIN_WORD = re.compile(r"[^\W\d_][a-zäöüß]*(?:-[^\W\d_]+)*[!?:)]*")
# What else has a digit where passwords are talked about.
_TERM = re.compile(
    r"(?i:sha|md|argon|pbkdf|aes|base|utf|oauth|fido|win(?:dows)?|office|python|iso|rfc|v)-?\d.*"
    r"|[A-Z]{2,10}-\d+\W?"  # a ticket
    r"|\d+-?[^\W\d_]+|\d+(?:[.:/-]\d+)+"  # "12-stellig", a date
    r"|.*(?:://|@\w+\.\w).*"  # a link, an e-mail address
)


def is_in_a_connection_string(text: str, position: int) -> bool:
    """Whether the position lies in the password of `scheme://user:password@host`."""
    scheme = text.rfind("://", max(0, position - _LONGEST), position)
    found = _CONNECTION_STRING.match(text, scheme) if scheme >= 0 else None
    return bool(found and found.start("value") <= position < found.end("value"))


def _is_a_value(value: str) -> bool:
    return not _PLACEHOLDER.fullmatch(value) and value == value.strip()


def _is_no_code(value: str) -> bool:
    return _is_a_value(value) and not _CODE.fullmatch(value) and not is_path(value)


def _is_no_word(value: str) -> bool:
    return _is_no_code(value) and not _PLAIN_WORD.fullmatch(value)


def _is_no_sentence(value: str) -> bool:
    return sum(word in DICTIONARY for word in value.split()) < 2


def _is_no_term(value: str) -> bool:
    return _is_no_word(value) and not _TERM.fullmatch(value)


def _has_letters_too(value: str) -> bool:
    return _is_no_term(value) and any(map(str.isalpha, value))


_IN_A_LABEL = rf"{_WORDS}|(?i:(?<=[_e-])pass|pass:|pwd?\b)"
_IN_A_LOGIN = r"(?i:(?<=lo)g[ ._-]{0,3}in|(?<=\bc)red[se]|(?<=zu)gang|(?<=anmel)dedaten)"
_IN_AN_OPTION = r"(?<=\s)-[-a-zPU]|-SecureS|/u(?:ser)?:"
_IN_A_HASH = r"\$\S{19}|\{S?[SM][HD]"
_IN_AUTH = r"(?<=aut)h(?: ?=|:)"
_IN_SQL = r"(?i:fied [bw])"
_LABEL_CLUE = at_one_of("pPkK\N{KELVIN SIGN}", _IN_A_LABEL)


def _labelled(name: str, regex: str, check: Callable[[str], bool]) -> Form:
    return Form(name, regex, USUAL, check, clue=_LABEL_CLUE)


class Password(Rule):
    NAME = "PasswordRecognizer"
    ENTITY = "PASSWORD"
    CLUE = at_one_of(
        "pPkK\N{KELVIN SIGN}gGfFrRdDh:${/-",
        f"{_IN_A_LABEL}|{_IN_A_LOGIN}|{_IN_SQL}|{_IN_AUTH}|{_IN_AN_OPTION}|{_IN_A_HASH}"
        f"|{_URL_USER}",
    )
    STEMS = (
        *("pass", "pw", "kenn", "gin", "g ", "g.", "g_", "g-", "red", "gang"),
        *("dedaten", "fied", "h=", "h =", "h:", "-", "$", "{", "://", "/u"),
    )
    REACH = LONGEST_LINK + _LONGEST + 32
    FORMS = (
        Form("hash", _HASH, PROVEN, clue=_IN_A_HASH),
        _labelled("quoted", f"{_LABEL}(?:{ASSIGNED}|{IS}){_QUOTED}", _is_a_value),
        _labelled("in groups", f"{_LABEL}(?:{ASSIGNED}|{IS}){_IN_GROUPS}", _is_no_sentence),
        _labelled("after a label", f"{_LABEL}(?:{ASSIGNED}|{IS}){_BARE}", _is_no_word),
        _labelled("a word", f"{_CLOSE_TIE}{_BARE}{_ENDS_THE_PHRASE}", _is_no_code),
        _labelled(
            "words with underscores",
            rf"{_NOT_IN_CODE}(?P<value>[A-Za-z]\w*_\w+)(?=\.?(?:\s|$))",
            _is_a_value,
        ),
        _labelled("element", rf"<{_WORDS}>(?P<value>[^<\n]{{3,128}})</", _is_a_value),
        _labelled(
            "quoted argument", rf"""{_WORDS}[ (]["'](?P<value>[^\s"']{{6,128}})["']""", _is_no_word
        ),
        _labelled("next to a label", _NEXT_TO + _WITH_A_DIGIT, _is_no_term),
        Form("after a login", _LOGIN + _WITH_A_DIGIT, USUAL, _has_letters_too),
        Form("command", rf"\b(?:{_COMMAND}){_SHELL_WORD}", USUAL, _is_a_value, clue=_IN_AN_OPTION),
        Form("user and password", _AUTH + _BARE, USUAL, _is_no_term, clue=_IN_AUTH),
        Form("SQL", _SQL + _QUOTED, USUAL, _is_a_value, clue=at_one_of("fF", _IN_SQL)),
        Form("connection string", _CONNECTION_STRING.pattern, USUAL, _is_a_value),
    )
    IN_A_COLUMN = Form("column", r"\S{4,128}", USUAL, _is_no_word)
    rank = Rank.SECRET
