"""Secrets are generated here, so that the repository holds none."""

import base64
import csv
import html
import io
import json
import os
import random
import shlex
import string
from urllib.parse import quote

import pytest
import yaml

from tests.helpers import unmarked

HEX, ALPHANUMERIC = "0123456789abcdef", string.ascii_letters + string.digits
ALPHABETS = {
    "h": HEX,
    "a": ALPHANUMERIC,
    "A": string.ascii_uppercase + "234567",
    "d": string.digits,
}
ALPHABETS |= {"u": ALPHANUMERIC + "-_", "b": ALPHANUMERIC + "+/"}
# How vendors write their tokens: `{a:36}` is 36 letters and digits.
TOKENS = {
    "Anthropic": "sk-ant-api03-{u:93}AA",
    "AWS": "AKIA{A:16}",
    "Azure storage": "{b:76}+ASt{b:6}==",
    "Databricks": "dapi{h:32}",
    "DigitalOcean": "dop_v1_{h:64}",
    "Discord": "M{a:25}.{u:6}.{u:38}",
    "Docker": "dckr_pat_{u:27}",
    "GitHub": "ghp_{a:36}",
    "GitHub, fine-grained": "github_pat_{a:22}_{a:59}",
    "GitLab": "glpat-{u:20}",
    "Google": "AIza{u:35}",
    "Grafana": "glsa_{a:32}_{h:8}",
    "HashiCorp Vault": "hvs.{u:90}",
    "Hugging Face": "hf_{a:34}",
    "Mailchimp": "{h:32}-us14",
    "npm": "npm_{a:36}",
    "OpenAI": "sk-proj-{u:74}T3BlbkFJ{u:74}",
    "PyPI": "pypi-AgEIcHlwaS5vcmc{u:150}",
    "SendGrid": "SG.{u:22}.{u:43}",
    "Shopify": "shpat_{h:32}",
    "Slack": "xoxb-{d:12}-{d:13}-{a:24}",
    "Slack webhook": "https://hooks.slack.com/services/T{A:8}/B{A:10}/{a:24}",
    "Stripe": "sk_live_{a:99}",
    "Telegram": "{d:10}:AA{u:33}",
    "Twilio": "SK{h:32}",
}
SENTENCES = ["Nimm {} dafür.", "It fails with {}, why?", 'call("{}")', "X={}\n", "`{}`"]


class Random:
    def __init__(self, rng, alphabet):
        self.rng, self.alphabet = rng, alphabet

    def __format__(self, length):
        return "".join(self.rng.choices(self.alphabet, k=int(length)))


@pytest.mark.parametrize("vendor", TOKENS)
def test_a_vendors_token_needs_no_label(rules_alone, vendor):
    rng = random.Random(vendor)
    for sentence in SENTENCES * 4:
        token = TOKENS[vendor].format(**{n: Random(rng, signs) for n, signs in ALPHABETS.items()})
        assert rules_alone.found(sentence.format(token)) == [("API_KEY", token)]


def as_csv(password):
    file = io.StringIO()
    csv.writer(file).writerows([["Raum", "Passwort", "Etage"], ["A", password, "2"]])
    return file.getvalue()


def doubled(sign):
    return lambda password: password.replace(sign, sign * 2)


def in_json(password):
    return json.dumps(password)[1:-1]


PRINTABLE = "".join(map(chr, range(0x20, 0x7F)))
NO_SPACE = PRINTABLE[1:]
FIRST = NO_SPACE.translate(dict.fromkeys(b"\"'`"))  # a quote there opens a string
LAST = NO_SPACE.replace("\\", "")  # and a backslash there may escape its end
# A text with a place for the password, how the syntax writes one, and which signs it allows.
SYNTAXES = {
    "JSON": ('{"user": "app", "password": "%s", "port": 5432}', in_json, PRINTABLE),
    "JSON in JSON": (
        r'{"body": "{\"password\": \"%s\", \"n\": 1}"}',
        lambda p: in_json(in_json(p)),
        PRINTABLE,
    ),
    "name and value": ('[{"Name": "/db/password", "Value": "%s"}]', in_json, PRINTABLE),
    "arguments": ('["run", "--password", "%s", "-v"]', in_json, PRINTABLE),
    "rows": ('{"values": [["Raum", "Kenncode"], ["A", "%s"]]}', in_json, PRINTABLE),
    "Docker's Env": ('{"Env": ["MODE=a", "DB_PASSWORD=%s", "PORT=1"]}', in_json, PRINTABLE),
    "Python": ("connect(host='db', password=%s, port=1)", repr, PRINTABLE),
    "YAML": (
        "db:\n  password: %s\n  port: 1",
        lambda p: yaml.dump([p], width=999)[2:-1],
        PRINTABLE,
    ),
    "Kubernetes": (
        "- name: DB_PASSWORD\n  value: %s\n- name: A",
        lambda p: yaml.dump([p], width=999)[2:-1],
        PRINTABLE,
    ),
    ".env": ("MODE=a\nDB_PASSWORD=%s\nPORT=1", str, PRINTABLE),
    ".env in JSON": (r'{"content": "MODE=a\nDB_PASSWORD=%s\nPORT=1"}', in_json, PRINTABLE),
    "INI": ("[db]\npassword = %s\nport = 1", str, PRINTABLE),
    "form": ("Benutzer: app\nPasswort: %s\nRaum: 1", str, PRINTABLE),
    "log": ("level=info password=%s status=1", str, NO_SPACE),
    "shell": ("export DB_PASSWORD=%s && ./run", shlex.quote, PRINTABLE),
    "option": ("deploy --password %s --port 1", shlex.quote, PRINTABLE),
    "mysql": ("mysql -u root -p%s lager", shlex.quote, PRINTABLE),
    "XML": ("<db><password>%s</password></db>", html.escape, PRINTABLE),
    "attribute": ('<add key="DbPassword" value="%s" />', html.escape, PRINTABLE),
    "SQL": ("CREATE USER app IDENTIFIED BY '%s';", doubled("'"), PRINTABLE),
    "ODBC": ("Server=db;Pwd={%s};Encrypt=yes", doubled("}"), PRINTABLE),
    "URL": ("postgres://app:%s@db:5432/lager", str, NO_SPACE),
    "encoded URL": ("postgres://app:%s@db:5432/lager", lambda p: quote(p, ""), PRINTABLE),
    "query": ("GET /login?user=app&password=%s&next=1", lambda p: quote(p, ""), PRINTABLE),
    ".pgpass": ("db:5432:lager:app:%s", lambda p: doubled("\\")(p).replace(":", "\\:"), PRINTABLE),
    ".netrc": ("machine db login app password %s\n", str, NO_SPACE),
    "CSV": ("Raum,Passwort,Etage\nA,%s,2\n", lambda p: as_csv(p).splitlines()[1][2:-2], PRINTABLE),
}
ROUNDS = int(os.environ.get("PASSWORD_SAMPLES", 150))


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_no_fragment_of_a_random_password_is_left(rules_alone, syntax):
    rng, (frame, write, signs), faults = random.Random(syntax), SYNTAXES[syntax], []
    before, after = frame.split("%s")
    for _ in range(ROUNDS):
        password = (
            rng.choice(FIRST)
            + format(Random(rng, signs), str(rng.randint(8, 28)))
            + rng.choice(LAST)
        )
        written = write(password)
        quotes = int(
            write is not str and written[0] == written[-1] in "'\"" and written != password
        )
        spans = rules_alone.spans(before + written + after)
        covered = {place for span in spans for place in range(span["start"], span["end"])}
        if not covered >= {*range(len(before) + quotes, len(before) + len(written) - quotes)}:
            faults.append(rules_alone.marked(before + written + after))
    assert not faults, "\n".join(map(repr, faults))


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
    value = "".join(random.Random(example).choices(ALPHANUMERIC, k=40))
    example = example.format(random=value, login=base64.b64encode(b"ci:Wald7!see").decode())
    assert api.marked(unmarked(example), entities=["API_KEY", "PASSWORD"]) == example
