"""Text that only resembles a format or an encoding is read as it stands."""

import pytest

from tests.helpers import unmarked


@pytest.mark.parametrize(
    "example",
    [
        "transfer_encoding: quoted-printable\napi_key=«ABCDEF0123456789abcdef0123456789»",
        "Content-Transfer-Encoding: quoted-printable\n\nHallo\n\nIBAN=«DE89370400440532013000»",
        "INFO payment received for order=E4a9 card=«4111111111111111» ip=«84.12.33.190»",
        "Request failed for job sid=F4b2 password=«42Birke!x»",
        "port 1a:86:seen on the switch by the monitoring system today, and once again at night\n"
        "«84.12.33.190»\n«91.64.20.17»",
        "Share: \\\\fs01\\daten\nLogin: CORP\\«sa4711»",
        "base dn: dc=example,dc=org,dc=test\n «84.12.33.190»\n «91.64.20.17»",
        "M «0176 12345678» T «030 1234567» H «030 7654321»",
        "postgres://app:«super-secret-password»@db/shop",
        "DB_PASSWORD=«dragon_password»",
        '{"password": "«geheimes.passwort»"}',
        '{"password": "Enter your password"}',
        "name,contact\n«Jana Roth»,«017612345678»\n«Tom Berg»,«015112345678»\n"
        "«Ute Lang»,«08912345678»",
        "host,peer\na,«84.112.133.190»\nb,«91.164.201.117»\nc,«77.120.100.201»",
        "name,account\n«Jana Roth»,«4111111111111111»\n«Tom Berg»,«5500000000000004»",
        "The default login uses password authentication.",
        "pw = pw[:-1]\npw = pw + c",
        "interface User {\n  firstName: Maybe<string>;\n  lastName: Nullable<string>;\n}",
        "N:1 relation",
        "PID|USER|CPU|MEM|CMD|TIME",
    ],
)
def test_a_lookalike_neither_hides_a_value_nor_makes_one(rules_alone, example):
    assert rules_alone.marked(unmarked(example), profile="personal") == example
