"""The built-in rules, one module each. To add one, write its module and list it here."""

from collections.abc import Callable
from functools import partial

from recognizers.base import Recognizer
from recognizers.german_ids import GERMAN_IDS
from recognizers.rules.api_key import ApiKey
from recognizers.rules.at_svnr import AtSvnr
from recognizers.rules.birth_date import BirthDate
from recognizers.rules.calendar_date import CalendarDate
from recognizers.rules.card_security_code import CardSecurityCode
from recognizers.rules.ch_ahv import ChAhv
from recognizers.rules.coordinates import Coordinates
from recognizers.rules.credit_card import CreditCard
from recognizers.rules.crypto_wallet import CryptoWallet
from recognizers.rules.device_name import DeviceName
from recognizers.rules.email_address import EmailAddress
from recognizers.rules.german_id import GermanIdRecognizer
from recognizers.rules.iban import Iban
from recognizers.rules.ip_address import IpAddress
from recognizers.rules.jwt import Jwt
from recognizers.rules.license_plate import LicensePlate
from recognizers.rules.mac_address import MacAddress
from recognizers.rules.medical_license import MedicalLicense
from recognizers.rules.names import Names
from recognizers.rules.nrp import Nrp
from recognizers.rules.passport import Passport
from recognizers.rules.password import Password
from recognizers.rules.personal_id import PersonalId
from recognizers.rules.phone_number import PhoneNumber
from recognizers.rules.pin import Pin
from recognizers.rules.private_key import PrivateKey
from recognizers.rules.seed_phrase import SeedPhrase
from recognizers.rules.street_address import StreetAddress
from recognizers.rules.uk_nhs import UkNhs
from recognizers.rules.url import Url
from recognizers.rules.us_bank_account import UsBankAccount
from recognizers.rules.us_driver_license import UsDriverLicense
from recognizers.rules.us_itin import UsItin
from recognizers.rules.us_passport import UsPassport
from recognizers.rules.us_ssn import UsSsn
from recognizers.rules.username import Username
from recognizers.rules.uuid import Uuid

# Where two rules give one value the same rank and score, the earlier names it.
_CLASSES = (
    PrivateKey,
    Jwt,
    ApiKey,
    Password,
    Pin,
    SeedPhrase,
    CreditCard,
    CardSecurityCode,
    ChAhv,
    AtSvnr,
    Iban,
    CryptoWallet,
    EmailAddress,
    Url,
    IpAddress,
    MacAddress,
    Uuid,
    CalendarDate,
    BirthDate,
    UsSsn,
    UsItin,
    UsPassport,
    Passport,
    MedicalLicense,
    UsDriverLicense,
    UkNhs,
    PhoneNumber,
    UsBankAccount,
    StreetAddress,
    Coordinates,
    Names,
    DeviceName,
    PersonalId,
    Username,
    LicensePlate,
    Nrp,
)

RULES: dict[str, Callable[[], Recognizer]] = {
    **{kind.recognizer_name: partial(GermanIdRecognizer, kind) for kind in GERMAN_IDS},
    **{rule.NAME: rule for rule in _CLASSES},
}
