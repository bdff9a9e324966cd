"""Bitcoin addresses, by their Base58 or Bech32 checksum, and Ethereum addresses, by their shape."""

from presidio_analyzer.predefined_recognizers import CryptoRecognizer

from recognizers.boundaries import END, START
from recognizers.rule import PROVEN, USUAL, Form, Rule
from recognizers.spans import Rank
from recognizers.text.clues import DIGITS


def _is_bitcoin(value: str) -> bool:
    return CryptoRecognizer().validate_result(value.lower() if value[0] == "B" else value)


class CryptoWallet(Rule):
    NAME = "CryptoRecognizer"
    ENTITY = "CRYPTO"
    CLUE = r"\d[0-9A-Za-z]{25}"
    STEMS = DIGITS
    REACH = 1  # an address is one word
    FORMS = (
        Form("Bitcoin", rf"{START}(?:bc1|BC1|[13])[0-9A-Za-z]{{25,87}}{END}", PROVEN, _is_bitcoin),
        Form("Ethereum", rf"{START}0x(?!0{{16}})[0-9A-Fa-f]{{40}}{END}", USUAL),
    )
    SAMPLES = ("«1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa»", "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNb")
    rank = Rank.CHECKSUM
