"""Read other people's prompts from the data folder, with the labels that they can teach."""

from collections.abc import Iterator
from pathlib import Path

from models.entities import LOCATION
from models.training.corpora import is_kept_back, read_rows, without_honorific
from models.training.examples import (
    ABOUT_SOMEBODY,
    DATE,
    IGNORE,
    NO_TOPICS,
    NOT_PRIVATE,
    PERSONAL_MARKS,
    UNKNOWN_TOPICS,
    Example,
    Part,
    Span,
)
from models.training.marked import Marked

# Questions on films, books, sport and history: whoever they name is public.
QUESTIONS = (
    *("de-germandpr", "de-mintaka", "de-public-xctranslate", "de-qald"),
    *("en-mintaka", "en-nq", "en-qald", "en-strategyqa", "en-xctranslate"),
)
# Forms, logs and letters with invented values.
FORMS = ("en-pii-anon", "en-pii-contextual", "en-pii-kiji")

_THEIR_LABELS = {
    "person": "PERSON_NAME NAME DOCTOR FIRSTNAME SURNAME",
    "home": "STREET_ADDRESS STREET BUILDINGNUM ZIP",
    LOCATION: "ADDRESS CITY STATE",
    "place": "COUNTRY",
    "org": "ORGANIZATION_NAME COMPANYNAME",
    "id": """SOCIAL_SECURITY_NUMBER MEDICAL_RECORD_NUMBER HEALTH_INSURANCE_ID NPI_NUMBER EMPLOYEE_ID
        BANK_ACCOUNT_NUMBER NATIONAL_ID_NUMBER COURT_CASE_NUMBER MAC_ADDRESS DRIVER_LICENSE_NUMBER
        CREDIT_CARD_NUMBER BAR_NUMBER PASSPORT_NUMBER IBAN DOCKET_NUMBER INSURANCE_POLICY_NUMBER
        DEA_NUMBER TAX_ID POLICY_NUMBER TRANSACTION_ID CLAIM_ID CASE_NUMBER PESEL NIP ORDER_NUMBER
        SSN TAXNUM PASSPORTID CREDITCARDNUMBER IDCARDNUM NATIONALID DRIVERLICENSENUM""",
    "user": "USERNAME",
    "secret": "API_KEY PASSWORD SECURITYTOKEN",
    "born": "DATE_OF_BIRTH DATEOFBIRTH",
    "phone": "PHONE_NUMBER PHONE PHONENUMBER",
    "plate": "LICENSEPLATENUM",
    "email": "EMAIL_ADDRESS EMAIL",
    DATE: "DATE",
    NOT_PRIVATE: """TIMESTAMP MEDICATION_NAME HEALTH_CONDITION SALARY PROCEDURE_NAME JOB_TITLE AGE
        POSITION CURRENCY COMPANY DIAGNOSIS TIME MEDICATION SCHOOL SKILL PROJECT GRADE""",
}
_OUR_LABEL = {theirs: ours for ours, names in _THEIR_LABELS.items() for theirs in names.split()}


def read_questions(data: Path, name: str) -> list[Example]:
    rows = enumerate(read_rows(data / "prompts" / f"{name}.jsonl.gz"))
    texts = (row["text"] for number, row in rows if not is_kept_back(number))
    return [Example.of([Part(text, NOT_PRIVATE)], NO_TOPICS) for text in texts]


def read_forms(data: Path, name: str) -> Iterator[Marked]:
    for row in read_rows(data / "prompts" / f"{name}.jsonl.gz"):
        text = row["text"]
        spans = (
            Span(s["start"], s["end"], _label(text[s["start"] : s["end"]], s["label"]))
            for s in row["spans"]
        )
        parts = Example.from_spans(text, spans, NOT_PRIVATE).parts
        example = Example.of(new for part in parts for new in without_honorific(part))
        topics = ABOUT_SOMEBODY if example.has(*PERSONAL_MARKS) else UNKNOWN_TOPICS
        yield Marked("en", Example(example.parts, topics))


def _label(value: str, theirs: str) -> str:
    ours = _OUR_LABEL.get(theirs, IGNORE)
    return "person" if ours == "user" and value.isalpha() and value.istitle() else ours
