"""Text to measure with: generated, or cut from a folder of real text."""

import gzip
import json
import random
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import count
from pathlib import Path

from faker import Faker

_SENTENCES = {
    "de": """\
{name} hat den Entwurf am {date} geprüft und um zwei Änderungen gebeten.
Die Lieferung nach {city} verzögert sich, weil das Lager {number} Bestellungen nachholen muss.
Bitte fasse die wichtigsten Punkte zusammen und nenne die offenen Fragen.
Im letzten Quartal stieg der Umsatz um {number} Euro, während die Kosten kaum gesunken sind.
Wir haben die Anforderungen mit dem Team besprochen und warten nun auf eine Entscheidung.
Rückfragen gehen an {mail}, am besten noch vor dem Wochenende.
Nach dem Neustart trat der Fehler nicht mehr auf, die Ursache ist aber weiter unklar.
Der Vertrag verlängert sich um ein Jahr, wenn ihn keine Seite rechtzeitig kündigt.
Für die Schulung brauchen wir einen Raum, einen Projektor und genug Zeit für Übungen.
Ob sich der Aufwand lohnt, hängt vor allem davon ab, wie oft die Funktion genutzt wird.""",
    "en": """\
{name} went through the draft on {date} and asked for two changes.
The shipment to {city} is late because the warehouse has {number} orders to catch up on.
Please summarise the main points and list the questions that are still open.
Revenue rose by {number} dollars last quarter, while costs hardly moved at all.
We discussed the requirements with the team and are now waiting for a decision.
Send any questions to {mail}, ideally before the weekend.
The error went away after a restart, but nobody knows what caused it.
The contract runs for another year unless either side cancels it in time.
For the training we need a room, a projector and enough time for exercises.
Whether it is worth the effort depends mostly on how often the feature is used.""",
}
LANGUAGES = tuple(_SENTENCES)


class Prose:
    """Gives each stretch of text once, so that no cache has seen it."""

    def __init__(self, language: str, folder: Path | None = None, seed: int = 0) -> None:
        self.language = language
        self._paragraphs = _real(language, folder) if folder else _generated(language, seed)

    def take(self, size: int) -> str:
        taken, length = [], 0
        for paragraph in self._paragraphs:
            taken.append(paragraph)
            length += len(paragraph) + 2
            if length >= size + 2:
                return "\n\n".join(taken)[:size]
        raise SystemExit(f"There is too little text in files named {self.language}*")


def _generated(language: str, seed: int) -> Iterator[str]:
    fake, chance = Faker({"de": "de_DE", "en": "en_US"}[language]), random.Random(seed)
    fake.seed_instance(seed)
    for number in count(seed % 10**6):
        sentences = " ".join(chance.sample(_SENTENCES[language].splitlines(), 5))
        fillers = {"name": fake.name(), "city": fake.city(), "mail": fake.email()}
        yield f"({number}) " + sentences.format(
            **fillers, date=fake.date(end_datetime=datetime(2026, 1, 1)), number=number
        )


def _real(language: str, folder: Path) -> Iterator[str]:
    """Files named de* and en*: plain text, or JSON lines with a `text`, also gzipped."""
    paragraphs = []
    for file in sorted(folder.glob(f"{language}*")):
        with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as f:
            is_json = ".jsonl" in file.suffixes
            paragraphs += (
                [json.loads(row)["text"] for row in f] if is_json else f.read().split("\n\n")
            )
    distinct = list(dict.fromkeys(filter(str.strip, paragraphs)))
    random.Random(0).shuffle(distinct)
    return iter(distinct)


def table(rows: int, seed: int = 0) -> str:
    chance = random.Random(seed)
    names = ["Jana Roth", "Emre Yılmaz", "Piotr Nowak", "Marie Weiß", "Linh Tran"]
    lines = (
        f"{chance.choice(names)};{chance.randrange(10**10, 10**11)};"
        f"{chance.randrange(30_000, 90_000)},00;{chance.randrange(1990, 2026)}"
        for _ in range(rows)
    )
    return "\n".join(["Name;Steuer-ID;Gehalt;Eintritt", *lines])


def names(amount: int, seed: int = 0) -> list[str]:
    """Distinct full names."""
    fake = Faker("de_DE")
    fake.seed_instance(seed)
    found: dict[str, None] = {}
    while len(found) < amount:
        found[f"{fake.first_name()} {fake.last_name()}"] = None
    return list(found)


def customers(size: int) -> str:
    """A JSON array of people, as a tool would return it."""
    fake, rows, length = Faker("de_DE"), [], 0
    fake.seed_instance(size)
    while length < size:
        person = {"name": fake.name(), "email": fake.email(), "city": fake.city()}
        rows.append({"id": len(rows), **person, "amount": len(rows) * 3.5, "note": fake.sentence()})
        length += len(json.dumps(rows[-1])) + 2
    return json.dumps(rows)


def source_code(size: int) -> str:
    """From Python's own library."""
    files = sorted(Path(random.__file__).parent.glob("*.py"))
    return "".join(file.read_text(encoding="utf-8") for file in files)[:size]


def _repeated(unit: str) -> Callable[[int], str]:
    """Random digits are strewn in, or every block after the first would come from the cache."""

    def make(size: int) -> str:
        run = unit * (500 // len(unit))
        return "".join(run + str(random.randrange(10**4)) for _ in range(size // 499))[:size]

    return make


SHAPES: dict[str, Callable[[int], str]] = {
    "prose": lambda size: Prose("de", seed=size).take(size),
    "table": lambda size: table(size // 37, size),
    "one line": lambda size: Prose("en", seed=size).take(size).replace("\n", " "),
    "dots": _repeated("."),
    "digits": _repeated("1234567890"),
    "brackets": _repeated("[({<"),
    "e-mail addresses": lambda size: " ".join(
        f"u{size + n:09}@example.de" for n in range(size // 22)
    ),
}
