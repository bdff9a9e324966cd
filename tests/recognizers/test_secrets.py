"""Secrets are generated here, so that the repository holds none."""

import base64
import random
import string
from urllib.parse import quote

import pytest

from recognizers.formats.vendor_tokens import PREFIXES, SHAPES
from recognizers.rules.api_key import ApiKey
from tests.helpers import unmarked
from tests.recognizers.regex_samples import sample

RULE = ApiKey()
SENTENCES = ["Nimm {} dafür.", "It fails with {}, why?", 'call("{}")', "X={}\n", "`{}`"]
ALPHABETS = [string.ascii_letters + string.digits, "0123456789abcdef"]


def random_text(rng, length=32):
    return "".join(rng.choices(rng.choice(ALPHABETS), k=length))


def assert_masked_whole(token, rng):
    text = rng.choice(SENTENCES).format(token)
    start = text.index(token)
    spans = [(span.start, span.end) for span in RULE.analyze(text, [])]
    assert (start, start + len(token)) in spans, text


@pytest.mark.parametrize("vendor", PREFIXES)
def test_tokens_with_a_prefix(vendor):
    rng = random.Random(vendor)
    for _ in range(200):
        prefix = rng.choice(PREFIXES[vendor].split())
        assert_masked_whole(prefix + random_text(rng, rng.randint(24, 90)), rng)


@pytest.mark.parametrize("vendor", SHAPES)
def test_tokens_with_a_shape(vendor):
    rng, regex = (
        random.Random(vendor),
        SHAPES[vendor].replace(r"\w", "A-Za-z0-9_").replace(r"\d", "[0-9]"),
    )
    for _ in range(200):
        token = sample(regex, rng)
        is_percent_encoded = "%" in regex
        assert_masked_whole(
            quote(token.replace("%", "0"), "") if is_percent_encoded else token, rng
        )


@pytest.mark.parametrize(
    "example",
    [
        "mysql -u root -p«Tr0ub4dor» shop",
        "curl -u deploy:«s3cr3t-Pw» localhost",
        "sshpass -p '«Kx9 wiese»' true",
        "docker login -u ci -p «Zt7rwq!p» --quiet",
        '$pw = ConvertTo-SecureString "«Birke&Bach77»" -AsPlainText',
        "Cookie: theme=dark; sessionid=«{random}»",
        "authorization: bearer «{random}»",
        'token = "«/{random}»"',
        '{{"auth": "«{login}»"}}',
        "hash «$2b$12${random}» stored",
        'SMTP_PASSWORD=«b8<Tanne!4» DB_PASSWORD=«r5"Moos7» Kennwort: «w2>Farn9»',
        '<p>password=«Birke&4711»<br>password=«Erle#2209»<a href="x">, "password=«Ulme_77»"',
        "postgres://app:«Wald7!see»@db:5432/shop",
        "hf_hub_download(repo), sk-xxxxxxxxxxxxxxxxxxxxxxxx, mkdir -p build/output",
    ],
)
def test_secrets_in_commands_headers_and_files(api, example):
    value = "".join(random.Random(example).choices(ALPHABETS[0], k=40))
    example = example.format(random=value, login=base64.b64encode(b"ci:Wald7!see").decode())
    assert api.marked(unmarked(example), entities=["API_KEY", "PASSWORD"]) == example
