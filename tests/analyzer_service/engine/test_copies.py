import pytest

from analyzer_service.engine.copies import Copies
from analyzer_service.masking.known_values import COPY
from recognizers.spans import Span
from tests.helpers import MARKED, unmarked


@pytest.mark.parametrize(
    ("entity_type", "value", "text"),
    [
        ("PERSON", "der", "Ist der Vertrag da? Der Termin steht."),
        ("PERSON", "Mandantin", "Mandantin und Anwalt treffen sich."),
        ("PERSON", "Sommer", "Im Sommer und im letzten heißen Sommer fehlte «Sommer» oft."),
        ("PERSON", "Koch", "Der Koch kündigt. Mail an «Koch», cc Herrn «Koch», den «Koch» kennt."),
        ("PERSON", "Will Hart", "Will you ask «Will»? He will know."),
        ("PERSON", "Max Roth", "«Max» wrote getMaxValue and max(a, b) for «MaxRoth»."),
        ("PERSON", "May", "It is due in May. Ask «May»."),
        ("PERSON", "Ilse Dörrenberg", "«Dörrenberg»s Akte, «ILSE», «doerrenberg», «idoerrenberg»"),
        ("PERSON", "Ilse Dörrenberg", "«Dorrenberg»_«Ilse»_CV.pdf, «ilse».«doerrenberg»"),
        ("PERSON", "Ilse Dörrenberg", "«IlseDörrenbergTest», die «Dörrenbergsche» Akte"),
        ("PERSON", "Anna Lang", "Die Annahme dauert lang, sagt die «Anna»."),
        ("PASSWORD", "test", "Run npm test, then log in with password=«test»"),
        ("PASSWORD", "postgres", "Install postgres, then use db://app:«postgres»@host"),
        ("PASSWORD", "1234", "Zimmer 1234, PIN: «1234»"),
        ("PASSWORD", "Tr0ub4dor", "I tried «Tr0ub4dor» twice."),
        ("MANUAL", "der", "Ist «der» Vertrag da?"),
    ],
)
def test_a_copy_is_masked_where_it_means_the_value(entity_type, value, text):
    copies, plain = Copies(), unmarked(text)
    copies.add(value, Span(entity_type, 0, 0, COPY))
    covered = {i for span in copies.find(plain) for i in range(span.start, span.end)}
    expected = {
        i - 2 * number - 1
        for number, match in enumerate(MARKED.finditer(text))
        for i in range(*match.span(1))
    }
    assert {i for i in covered if plain[i].isalnum()} == expected


@pytest.mark.parametrize("profile", ["classic", "personal"])
def test_a_weak_password_in_a_tool_result_leaves_the_system_prompt_alone(chat, profile):
    messages = [
        {"role": "system", "content": "Always run npm test."},
        {"role": "tool", "tool_call_id": "c", "content": "DB=postgres://app:test@db/app"},
    ]
    system, tool = chat.protect(request={"messages": messages}, profile=profile)["request"][
        "messages"
    ]
    assert system == messages[0]
    assert "app:<PASSWORD_1>@" in tool["content"]
