"""Passwords and their hashes. The weaker a label, the more the value has to look like one."""

import re
from collections.abc import Callable

from recognizers.boundaries import BARRIER
from recognizers.fields import Labelled
from recognizers.labels import STATED
from recognizers.rule import PROVEN, USUAL, Form, LabelledForm, Rule
from recognizers.rules.secrets import SecretForm, is_a_placeholder, is_a_word, is_code
from recognizers.text.shapes import is_identifier
from recognizers.vocabulary import any_of

# In a sentence, punctuation at the end is the sentence's, but an exclamation mark the password's.
_BARE = (
    rf"""(?<![\w$%{{<\[])(?>(?:[^\s"'`,;.<>&{BARRIER}]|[,;.&](?=[^\s"'])(?!\w+=)"""
    r"""|(?<=\w)(?<!\b[bfru])["'<>](?=[^\W_])(?![a-z]+[ >])){3,400})"""
)
_QUOTED = rf"""(?:(?P<quote>["'`])|[„“‚])(?P<value>[^\n"'`]\S[^\n{BARRIER}]{{1,200}}?)"""
_QUOTED += r"(?(quote)(?P=quote)|[“”‘])(?![\w#$%@])"
_WITH_A_DIGIT = rf"(?=\S{{0,20}}\d)(?=\S{{6}}){_BARE}"
_IN_A_SENTENCE = rf"(?=.? [^\W\d]){STATED}"  # the others are fields
_AFTER_A_USER = (  # "login jroth / ", "Zugangsdaten: jroth/", `auth="jroth:`
    rf"""(?:{STATED}| (?:{any_of("with")} )?)["']?[\w.@\\-]{{2,64}}(?: / |/|:)"""
)

_CRYPT = r"\$(?:1|2[abxy]?|[567]|g?y|apr1|argon2(?:id?|d)|scrypt|pbkdf2(?:-sha\d{1,3})?|[PH])\$"
_FRAMEWORK = r"(?:pbkdf2_sha\d{1,3}|SCRAM-SHA-256|(?:pbkdf2|scrypt):[\w:]{1,20})\$"
_LDAP = r"\{(?:S?SHA(?:256|512)?|S?MD5)\}"
_PARAMETERS = r"(?:(?:[a-z]{1,6}=\d{1,9}[,$]){1,5}|\d{1,9}:)?"  # "v=19$m=65536,t=3,p=4$"
_HASH = rf"(?:{_CRYPT}|{_FRAMEWORK}|{_LDAP}){_PARAMETERS}[\w./+=$]{{20,300}}+(?::[\w+/]{{43}}=)?"

# What else has a digit where passwords are talked about.
_TERM = re.compile(
    rf"(?i:{any_of('standards')})-?\d.*|[A-Z]{{2,10}}-\d+\W?"  # or a ticket
    r"|\d+-?[^\W\d_]+|\d+(?:[.:/T-]\d+)+Z?"  # "12-stellig", a date
    r"|.*(?:://|@\w+\.\w).*|\w+=.*"  # a link, an e-mail address, the next pair
)


def _is_no_word(value: str) -> bool:
    is_a_name_in_code = is_identifier(value) and not re.search(r"\d", value)
    return not (is_a_placeholder(value) or is_code(value) or is_a_word(value) or is_a_name_in_code)


def _is_no_term(value: str) -> bool:
    return _is_no_word(value) and not _TERM.fullmatch(value)


def _has_letters_too(value: str) -> bool:
    return _is_no_term(value) and any(map(str.isalpha, value))


def _is_mixed(value: str) -> bool:
    """As `Birke7!` and `hunter2` are, and `db-creds-2` is not."""
    has_digits = bool(re.search(r"\d", value)) and (value.isalnum() or not value.islower())
    return (
        len(value) > 5
        and _has_letters_too(value)
        and not re.match(r".* |[a-z_]+\.[a-z_]+\.", value)
        and (has_digits or bool(re.search("[!#$%^&]", value)))
    )


class _NamedForm(SecretForm):
    def holds(self, field: Labelled) -> bool:
        return super().holds(field) and (bool(field.masked_as) or not field.meaning.is_vague)


class _HintedForm(SecretForm):
    def holds(self, field: Labelled) -> bool:
        return self.topic in field.meaning.topics | field.meaning.hints


def _in_a_sentence(
    name: str, regex: str, check: Callable[[str], bool], link: str = _IN_A_SENTENCE
) -> Form:
    return LabelledForm(name, regex, USUAL, check, topic="PASSWORD", link=link, only_in_prose=True)


class Password(Rule):
    NAME = "PasswordRecognizer"
    ENTITY = "PASSWORD"
    CLUE = r"\$\S{19}|\{S?[SM][HD]"
    STEMS = ("$", "{")
    FORMS = (
        Form("hash", _HASH, PROVEN),
        _NamedForm("under a key", ".+", USUAL, topic=ENTITY),
        _HintedForm("under a vague key", ".+", USUAL, _is_mixed, topic=ENTITY),
        _in_a_sentence("quoted", _QUOTED, lambda value: not is_a_placeholder(value)),
        _in_a_sentence("after a label", _BARE, _is_no_word),
        LabelledForm("next to a label", _WITH_A_DIGIT, USUAL, _is_no_term, topic=ENTITY),
        LabelledForm(
            "after a user",
            _WITH_A_DIGIT,
            USUAL,
            _has_letters_too,
            topic="PASSWORD/login",
            link=_AFTER_A_USER,
            only_in_prose=True,
        ),
    )
    SAMPLES = (
        "Das Kennwort für den Router ist «x7#kPq», danke",
        "postgres://app:«s3cr@t»@db/shop, mysql -p«Tr0ub4dor» shop",
        "password=«xfX0%sq;P@7n»",
        "Mein Passwort ist abgelaufen. Passwort: bitte ändern",
        'password = request.form["password"]; PASSWORD=${DB_PASSWORD}; password: ********',
    )
    reads_numbers = True  # a password's `;` may have been taken for a table's
