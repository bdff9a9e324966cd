"""Give a marked text fresh values, so that the model learns their context and not the values."""

import random
import re
import string
from collections.abc import Callable

from faker import Faker

from models.entities import LOCATION
from models.lexicon import Lexicon, Listed
from models.training.examples import IGNORE, Example, Part, without_umlauts
from models.training.fillers import Fillers

_NAME_WORD = re.compile(r"[^\W\d_]{3,}")
_PARTICLES = {"von", "van", "der", "den", "dem", "del", "dos", "bin", "und", "ten", "ter", "zur"}
_LONG_NUMBER = re.compile(r"(?!(?:1\d|20)\d\d\b|\d*00\b)\b\d{4,}")  # neither a year nor round
_STREET = re.compile(r"\D+ \d{1,3} ?[a-z]?|\d{1,5} \D+ \D+")
_FAMOUS_SHARE = 0.15  # a patient may be called Julia Roberts
_POOL_SIZE = 300  # of each kind of valid number
_FIRST_YEAR, _LAST_YEAR = 1930, 2024


class Redrawer:
    """Redraws the values of one language's texts."""

    def __init__(
        self,
        language: str,
        fillers: Fillers,
        lexicon: Lexicon,
        rng: random.Random,
    ) -> None:
        self._fillers, self._lexicon, self._rng = fillers, lexicon, rng
        faker = Faker("de_DE" if language == "de" else ["en_US", "en_GB"])
        makers = ["iban", "credit_card_number", "ssn", "vin", "mac_address", "passport_number"]
        makers += ["rvnr", "kvnr"] if language == "de" else []
        self._valid_ids: list[str] = [
            getattr(faker, m)() for m in makers for _ in range(_POOL_SIZE)
        ]
        self._passwords = [faker.password(rng.randint(6, 20), n % 2 == 0) for n in range(2000)]
        self._makers: dict[str, Callable[[str], str]] = {
            "home": self._home,
            LOCATION: self._home,
            "id": self._id,
            "user": self._user,
            "secret": self._secret,
            "born": self._date,
            "phone": lambda phone: phone[:3] + self._alike(phone[3:], letters=False),
            "plate": self._alike,
        }

    def __call__(self, example: Example) -> Example:
        """A value that recurs in the text gets the same new value each time."""
        names: dict[str, str] = {}
        values: dict[Part, str] = {}

        def redrawn(part: Part) -> Part:
            if part.label == "person":
                return part._replace(text=self._name(part.text, names))
            if part not in values:
                make = self._makers.get(str(part.label), self._other_numbers)
                values[part] = part.text if part.label in (IGNORE, "ip") else make(part.text)
            return part._replace(text=values[part])

        return Example.of(map(redrawn, example.parts), example.topics)

    def _name(self, name: str, known: dict[str, str]) -> str:
        words = [word for word in _NAME_WORD.findall(name.lower()) if word not in _PARTICLES]
        if len(words) == 2 and self._rng.random() < _FAMOUS_SHARE:
            famous = self._rng.choice(self._fillers.famous).split()
            for word, new in zip(words, famous, strict=True):
                known.setdefault(word, new)
        for word in words:
            if word not in known:
                known[word] = self._name_word(word, words, inverted="," in name)

        def in_same_case(word: re.Match[str]) -> str:
            new = known.get(word[0].lower(), word[0])
            return new.lower() if word[0].islower() else new.upper() if word[0].isupper() else new

        return _NAME_WORD.sub(in_same_case, name)

    def _name_word(self, word: str, words: list[str], inverted: bool) -> str:
        if len(words) > 1:
            is_given = word != words[0 if inverted else -1]
        else:
            is_given = bool(self._lexicon.look_up([word])[0] & Listed.COMMON_GIVEN_NAME)
        if is_given:
            return self._fillers.given()
        return self._fillers.fill("word_as_name" if self._rng.random() < 0.1 else "surname").text

    def _home(self, place: str) -> str:
        if _STREET.fullmatch(place) and "," not in place and not re.match(r"\d{5} ", place):
            return self._fillers.street()
        if re.fullmatch(r"(?:\d{4,5} )?[^\W\d]+", place) and self._rng.random() < 0.6:
            place = place.replace(place.split()[-1], self._fillers.town())
        return self._alike(place, letters=False)

    def _id(self, number: str) -> str:
        """Faker's numbers have valid check digits, and the others seldom."""
        chance = self._rng.random()
        if chance < 0.12:
            return self._rng.choice(self._valid_ids)
        return self._alike(number, letters=chance < 0.5)

    def _user(self, user: str) -> str:
        rng = self._rng
        if rng.random() < 0.4:
            return self._alike(user, letters=False)
        given, surname, word = self._fillers.given(), self._fillers.surname(), self._fillers.word()
        parts = rng.choice([(given, surname), (given[0], surname), (word, given), (surname,)])
        name = without_umlauts(rng.choice(("", "", ".", "_", "-")).join(parts)).replace(" ", "")
        number = rng.choice(("", "", str(rng.randint(1, 99)), str(rng.randint(100, 2010))))
        return (name.lower() if rng.random() < 0.8 else name) + number

    def _secret(self, secret: str) -> str:
        rng, word = self._rng, self._fillers.word()
        if " " in secret or len(secret) > 20 or not any(map(str.isalpha, secret)):
            return self._alike(secret, letters=" " not in secret)
        if secret.isalpha():
            return word.lower() if secret.islower() else word.capitalize()
        worded = f"{word.capitalize()}{rng.randint(1, 2030)}{rng.choice(['', *'!!#?$*'])}"
        return rng.choice((worded, rng.choice(self._passwords), self._alike(secret, letters=False)))

    def _date(self, date: str) -> str:
        def redrawn(number: re.Match[str]) -> str:
            digits = number[0]
            if len(digits) == 4:
                return str(self._rng.randint(_FIRST_YEAR, _LAST_YEAR))
            low, high = (1, 12) if int(digits) <= 12 else (13, 28 if int(digits) <= 31 else 99)
            return str(self._rng.randint(low, high)).zfill(len(digits))

        return re.sub(r"\b(?:\d{4}|\d\d?)\b", redrawn, date)

    def _other_numbers(self, text: str) -> str:
        """Or digits that look random would give a personal number away."""
        return _LONG_NUMBER.sub(lambda number: self._alike(number[0]), text)

    def _alike(self, value: str, letters: bool = True) -> str:
        """Other characters in the same shape."""
        alphabets = [string.digits, *[string.ascii_uppercase, string.ascii_lowercase] * letters]
        return "".join(
            self._rng.choice(next((a for a in alphabets if character in a), character))
            for character in value
        )
