"""The built-in rules, one module each. To add one, write its module and list it here."""

from recognizers.rule import Rule
from recognizers.rules.calendar_date import CalendarDate
from recognizers.rules.credit_card import CreditCard
from recognizers.rules.crypto_wallet import CryptoWallet
from recognizers.rules.email_address import EmailAddress
from recognizers.rules.iban import Iban
from recognizers.rules.ip_address import IpAddress
from recognizers.rules.mac_address import MacAddress
from recognizers.rules.medical_license import MedicalLicense
from recognizers.rules.phone_number import PhoneNumber
from recognizers.rules.uk_nhs import UkNhs
from recognizers.rules.url import Url
from recognizers.rules.us_bank_account import UsBankAccount
from recognizers.rules.us_driver_license import UsDriverLicense
from recognizers.rules.us_itin import UsItin
from recognizers.rules.us_passport import UsPassport
from recognizers.rules.us_ssn import UsSsn
from recognizers.rules.uuid import Uuid

# Where two rules give one value the same rank and score, the earlier names it.
RULES: tuple[type[Rule], ...] = (
    CreditCard,
    Iban,
    CryptoWallet,
    EmailAddress,
    Url,
    IpAddress,
    MacAddress,
    Uuid,
    CalendarDate,
    UsSsn,
    UsItin,
    UsPassport,
    MedicalLicense,
    UsDriverLicense,
    UkNhs,
    PhoneNumber,
    UsBankAccount,
)
