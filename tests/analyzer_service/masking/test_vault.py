import json
import subprocess
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyzer_service.errors import ConfigurationError
from analyzer_service.masking.keys import new_key
from tests.helpers import COMMAND, Conversation

MAIL = "jana@example.de"
OLD, NEW = new_key(), new_key()


def refusal(api, route="/v1/protect", **body):
    reply = api.post(route, **{"text": MAIL, "scope": "tenant:1"} | body)
    assert reply.json.keys() == {"error", "code"}
    assert MAIL not in reply.text
    return reply.status_code, reply.json["code"]


def test_a_version_1_vault_opens_whole(api_with):
    """Never make this fixture anew: it stands for the vaults that users have stored."""
    stored = json.loads(Path(__file__).with_name("vault_v1.json").read_text())
    api = api_with(vault_keys=stored["key"], vault_seconds=10**10)
    chat = Conversation(api, vault=stored["vault"], scope=stored["scope"])
    for example in stored["restores"]:
        assert chat.restored(**example["request"]) == example["text"]
    assert chat.masked(stored["new_value"]) == stored["new_token"]


@given(st.data())
def test_any_change_to_a_vault_is_noticed(api, data):
    vault = Conversation(api).protect(MAIL)["vault"]
    at = data.draw(st.integers(0, len(vault)) | st.just(len(vault) - 1))
    changed = vault[:at] + data.draw(st.text("AB=-+ ü", max_size=1)) + vault[at + 1 :]
    if changed != vault:
        assert refusal(api, vault=changed) == (400, "vault_invalid")


@pytest.mark.parametrize("route", ["/v1/protect", "/v1/restore"])
def test_a_foreign_vault_is_refused(api, api_with, route):
    vault = Conversation(api).protect(MAIL)["vault"]
    for body in ({"scope": "tenant:2"}, {"scope": None}, {"vault": 0}, {"vault": [vault, None]}):
        assert refusal(api, route, **{"vault": vault} | body) == (400, "vault_invalid")
    assert refusal(api_with(vault_keys=NEW), route, vault=vault) == (400, "vault_invalid")


def test_restore_needs_a_vault(api):
    assert refusal(api, "/v1/restore") == (400, "vault_invalid")


def test_a_vault_expires_thirty_days_after_its_last_use(api, chat, monkeypatch):
    began = time.time()
    first = chat.protect(MAIL)["vault"]
    for days in (29, 58):
        monkeypatch.setattr(time, "time", lambda days=days: began + days * 86400)
        chat.protect("weiter")
    assert refusal(api, vault=first) == (400, "vault_expired")


def test_a_new_key_or_prefix_changes_no_token(api_with, tmp_path):
    chat = Conversation(api_with(vault_keys=OLD))
    token = chat.masked(MAIL)
    (tmp_path / "keys").write_text(f"\ufeff{NEW}\r\n{OLD}\r\n")
    chat.api = api_with(vault_keys_file=tmp_path / "keys", token_prefix="ACME")
    assert chat.masked(MAIL) == token
    chat.api = api_with(vault_keys=NEW, token_prefix="ACME")
    assert chat.restored(token) == MAIL
    assert chat.masked("b@example.de").startswith("[ACME-EMAIL_ADDRESS:")


def test_branches_are_merged(api):
    left, right = Conversation(api), Conversation(api)
    text = left.masked(MAIL) + right.masked("b@example.de")
    both = Conversation(api, vault=[left.fields["vault"], right.fields["vault"]])
    both.protect("weiter")
    assert both.restored(text) == MAIL + "b@example.de"


def test_branches_that_numbered_two_values_alike_conflict(api):
    values = MAIL, "b@example.de"
    vaults = [Conversation(api).protect(value, style="numbered")["vault"] for value in values]
    assert refusal(api, vault=vaults) == (409, "vault_conflict")


@pytest.mark.parametrize(
    ("setting", "code"),
    [
        ({"max_vault_entries": 1}, "vault_full"),
        ({"max_vault_bytes": 400}, "vault_full"),
        ({"max_redactions": 1}, "too_many_redactions"),
    ],
)
def test_limits(api_with, setting, code):
    assert refusal(api_with(**setting), text=f"{MAIL} b@example.de") == (413, code)


def test_keygen_makes_a_key_and_a_bad_one_is_refused_unquoted(api_with):
    key = subprocess.check_output([*COMMAND, "keygen"], text=True)
    assert Conversation(api_with(vault_keys=key)).masked(MAIL) != MAIL
    with pytest.raises(ConfigurationError, match="PII_VAULT_KEYS: key 2 is not") as refused:
        api_with(vault_keys=f"{key},hunter2")
    assert "hunter2" not in str(refused.value)
