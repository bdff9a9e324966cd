import json
import re

import pytest

from analyzer_service.masking.vault import Vault
from tests.helpers import Conversation, tool_result
from tests.model_stub import ALTERATIONS


@pytest.fixture
def keyed(api):
    return Conversation(api, style="keyed", profile="personal")


@pytest.mark.parametrize("alteration", ALTERATIONS)
def test_an_altered_token_is_restored(keyed, alteration):
    token = keyed.masked("Frau Roth").removeprefix("Frau ")
    assert re.fullmatch(r"<LAST_NAME_\d{6}>", token)
    assert keyed.restored(f"An {ALTERATIONS[alteration](token)}.") == "An Roth."


def test_the_later_of_two_values_that_collide_gets_three_more_digits():
    vault = Vault("", "", ["PII"], token_key=b"key")
    tokens = [vault.token_for(str(number), "ID", "keyed") for number in range(4000)]
    longer = [token for token in tokens if len(token) > len("<ID_123456>")]
    assert len(set(tokens)) == 4000 and longer
    assert all(tokens.index(f"{token[:-4]}>") < tokens.index(token) for token in longer)


def test_json_from_a_tool_is_masked_in_place(keyed):
    file = '{"name": "J\\u00f6rg Roth", "steuer_id": 86095742719}'
    masked = keyed.protect(request=tool_result(file))["request"]["messages"][0]["content"]
    assert re.sub(r"<\w+>", "…", masked) == '{"name": "…\\u00f6… …", "steuer_id": …}'
    assert keyed.restored(masked) == file


def test_a_text_that_holds_json_stays_valid(chat):
    value = 'a"b\\c\nd'
    token = chat.masked(value, mask=[value])
    assert json.loads(chat.restored(json.dumps({"a": [token]}))) == {"a": [value]}
