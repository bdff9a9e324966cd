"""Whether a name is a private person's, a public figure's, a product's, or no name at all."""

import re
from collections.abc import Container, Iterator, Sequence

from recognizers import lists
from recognizers.kinds.surroundings import PARTICLES, Surroundings
from recognizers.lists import COMMON_GIVEN_NAMES, COMMON_SURNAMES, DICTIONARY, NAMES, PRODUCTS
from recognizers.spans import Kind, Span
from recognizers.spelling import plain_words, word_set

# Matters that nobody takes up with a public figure, ...
_PRIVATE_MATTERS = word_set("""
    Abmahnung abmahnen Kündigung kündigen gekündigt kündigt Arbeitszeugnis Zwischenzeugnis Bewerbung
    Krankmeldung krankgeschrieben krankgemeldet Urlaubsantrag Resturlaub Elternzeit Probezeit
    Mahnung Gehaltserhöhung Gehaltsabrechnung Überstunden Mietvertrag Arbeitsvertrag Kaution
    Nebenkosten Personalnummer Kundennummer Personalakte Mitarbeitergespräch Vorstellungsgespräch
    Rückruf payslip timesheet onboarding offboarding appraisal overdue voicemail rsvp PTO
""")
# ... and everyday dealings, among which a doubtful name is a private one.
_DEALINGS = word_set("""
    heute morgen gestern vorhin Montag Dienstag Mittwoch Donnerstag Freitag Uhr Woche Termin Meeting
    Urlaub krank spät beschwert Geburtstag Geschenk Abschiedsgeschenk Gehalt Rechnung Miete Schicht
    Büro anrufen angerufen Anruf Mail Mails Email Nachricht SMS Telefonnummer Adresse Kontakt
    einladen Einladung Ticket Kollege Kollegin Chef sollte today tomorrow yesterday tonight Monday
    Tuesday Wednesday Thursday Friday week appointment standup vacation sick birthday salary invoice
    rent shift emails phone contact owes assigned colleague boss
""")
_ORDERS = word_set("""
    ruf rufe schreib schreibe schick schicke sende antworte erinnere überweise frag sag
    call text message send reply remind transfer pay ask tell invite ping assign hire fire thank cc
""")
# What public figures are talked about for.
_PUBLIC_MATTERS = word_set("""
    Stil Zitat Zitate Werk Werke Gedicht Gedichte Roman Drama Oper Sinfonie Musik Lied Film Buch
    Bücher Gemälde Theorie Philosophie Ethik Lehre Politik Regierung Wahl Rede Krieg Revolution
    Geschichte Jahrhundert Biografie Referat Aufsatz Physik Mathematik laut erfand entdeckte
    regierte style quote quotes works poem poems novel play opera symphony music song songs album
    movie book books painting theory philosophy ethics politics policy government election speech
    war history century biography essay physics mathematics according invented discovered ruled
""")
_OLD_YEAR = re.compile(r"1[0-8]\d\d|19[0-4]\d")
_LANDSCAPES = word_set("lake river mount fort cape gulf bay valley island islands")
_OFFICES = word_set("""
    Präsident Präsidentin Bundespräsident Kanzler Kanzlerin Bundeskanzler Bundeskanzlerin Papst Zar
    Kaiser Kaiserin König Königin Kurfürst Pharao Sultan Apostel Prophet Evangelist Sankt heilige
    heiligen President Chancellor Pope Tsar Emperor Empress King Queen Pharaoh Apostle Saint St
    Senator
""")
_REGNAL_NUMBER = re.compile(r"[^\W\d_]+ (?:[IVX]{2,5}\b|[IVX]\.? (?:of|von)\b)")
_QUESTION_WORDS = word_set("""
    wer wen wem wessen was wann wo woher wohin warum weshalb wieso wie welche welcher welches
    welchen welchem wofür womit wodurch worauf worin woran wovon wozu erkläre vergleiche who whom
    whose what when where why how which explain compare
""")
_THE_WRITER = word_set("""
    ich wir uns mein meine meinem meinen meiner unser unsere unserem unseren unserer I we my our
""")

# What is named after people. Any name may stand before these, ...
_NAMED_THINGS = re.compile(
    r"(?:syndrom|theorem|lymphom|sarkom|sarcom|algorithm|paradox|krankheit|disease|disorder|reflex"
    r"|thyr[eo]+iditis|palsy|dystroph|an[ae]+mi|ataxi|virus|viren|catheter|katheter|maneuver|manoever"
    r"|equation|gleichung|conjecture|lemma|inequality|coefficient|koeffizient|konstante|polynom"
    r"|correction|korrektur|cyst|zyste|correlation|korrelation|kappa|distance|distanz|zahl|sensor|motor|rohr|diode"
    r"|gothic|sans|serif|grotesk)\w{0,3}"
)
# ... but only a famous one before these.
_PERHAPS_NAMED_THINGS = re.compile(
    r"(?:sign|zeichen|test|score|scale|skala|criteria|infection|infektion|tumou?r|cell|zelle|fracture"
    r"|razor|forces|method|verfahren|law|gesetz|principle|prinzip|effect|effekt|matrix|series|reihe|formula|formel"
    r"|distribution|verteilung|transform|transformation|identity|constant|model|modell|diagram|cycle"
    r"|curve|kurve|index|filter|theory|theorie|prize|preis|award|medal|plan|doctrine|doktrin|act"
    r"|university|universitaet|institute?|stadium|stadion|museum|center|centre|airport)[sn]?"
)
# "-Levin syndrome", "'s hereditary dystrophy", "'s t-test", "-Verfahren"
_BEFORE_THE_THING = re.compile(
    r"(?:[-–][A-Z]\w+(?=[-– ]\w))*?(?P<possessive>['’]s?)?"
    r"(?: [a-z]{3,}(?:al|ic|ary|ria|ous|ar)){0,2}?(?: [a-zA-Z](?=-)| five)?"
    rf"[- ](?P<thing>(?i:{_NAMED_THINGS.pattern}|{_PERHAPS_NAMED_THINGS.pattern}))\b"
)
_NAMING = (["morbus"], ["des", "satz"], ["von", "satz"], ["von", "lemma"], ["la", "a"])
_DRUG = re.compile(
    r"\w{2,}(?:pril|olol|statin|sartan|[mc][iy][cl]l?in|a[zc]ole?|dipine?|formin|profen|fenac|[az]epam"
    r"|oxetine?|thiazide?|semide?|parin|mab|tinib|vir|dopa|dopar|pram|codone?|[io]sone|olone?|xaban)"
)

_DOSE = re.compile(r" \d[\d.,/]* ?(?:mg|µg|mcg|ml|IE|IU)\b")

_TECHNICAL_THINGS = word_set("""
    job jobs pipeline pipelines build builds cluster server topic topics broker consumer producer
    node plugin plugins agent code script Skript API SDK CLI app package Paket library module Modul
    version config framework template theme container image instance Instanz database Datenbank
    project Projekt gem optimizer compiler syntax sonnet opus haiku model Modell logs docs
""")
_TECHNICAL_WORDS = _TECHNICAL_THINGS | word_set("""
    install installed installieren installiert deploy deployment deployen migrate migration
    migrieren configure konfigurieren upgrade update running runs läuft nutzen nutze using
    programming language Programmiersprache backend frontend error Fehler CI LLM KI AI font
    Schriftart software tool
""")
_USING = word_set("in auf using use nutze nutzen install learn lerne lernen vs versus statt")
_DEALING_WITH = word_set("mit von bei an für with by for")
_SPEAKING = word_set("""
    sagt sagte meint meinte schreibt schrieb fragt fragte möchte will hat kommt
    said says wrote asked asks thinks thought told wants mentioned suggested
""")
_TO_A_MODEL = ("You are", "Du bist")  # as a system prompt begins
_LIST_SO_FAR = re.compile(
    r"(?:(?:[A-ZÄÖÜ][\w.-]{0,24} ){0,3}[A-ZÄÖÜ][\w-]{1,24}(?:,| und| and) ){1,4}$"
)
_ENDS_A_LABEL = re.compile(r"\.-(?:Nr|ID)\b")  # "Pat.-Nr."
_VERSION = re.compile(r" v?\d+\.\d")


def kinds_of_people(text: str, spans: Sequence[Span]) -> Iterator[Kind]:
    """A public figure's surname means that figure throughout the text, and so for a product."""
    places = [Surroundings(text, span.start, span.end) for span in spans]
    kinds = [_kind(place) for place in places]
    figures: dict[str, Kind] = {
        words[-1]: kind
        for place, kind in zip(places, kinds, strict=True)
        if kind in (Kind.PUBLIC_FIGURE, Kind.LIKELY_PUBLIC_FIGURE)
        and len(words := plain_words(place.value)) > 1
    }
    figures |= {
        word: kind
        for place, kind in zip(places, kinds, strict=True)
        if kind is Kind.EPONYM
        for word in _spellings(place)
        if word not in COMMON_GIVEN_NAMES and word not in COMMON_SURNAMES
    }
    products = {p.value for p, kind in zip(places, kinds, strict=True) if kind is Kind.PRODUCT}
    seen = set(kinds)
    for place, kind in zip(places, kinds, strict=True):
        spellings = _spellings(place) if kind is Kind.PRIVATE_PERSON else []
        if spellings and not is_dealt_with(place):
            is_famous = _is_in(lists.LIKELY_FAMOUS, spellings) or _is_in(
                lists.PERHAPS_FAMOUS, spellings
            )
            is_shared = (
                is_a_name(place.value)
                and not _is_in(lists.LIKELY_FAMOUS, spellings)
                and spellings[0].split()[-1] in COMMON_SURNAMES
            )
            if surname := next((name for name in spellings if name in figures), None):
                kind = figures[surname]
            elif place.value in products and place.following not in _SPEAKING:
                kind = Kind.LIKELY_PRODUCT
            elif (
                (is_famous and (Kind.PUBLIC_FIGURE in seen or (_asks(place) and not is_shared)))
                or (Kind.EPONYM in seen and _is_in(lists.EPONYMS, spellings))
                or (figures and _asks(place) and _is_listed_with(place, figures))
            ):
                kind = Kind.LIKELY_PUBLIC_FIGURE
        yield kind


def _is_listed_with(place: Surroundings, figures: Container[str]) -> bool:
    """A rare full name, in a list that a public figure opens: "Compare A, B and C"."""
    words = plain_words(place.value)
    listed = _LIST_SO_FAR.search(place.left)
    is_rare = len(words) > 1 and words[-1] not in COMMON_SURNAMES
    return is_rare and bool(listed and any(word in figures for word in plain_words(listed[0])))


def is_a_name(value: str) -> bool:
    """A common given name, and then a surname or a word that is in no dictionary."""
    words = [word for word in plain_words(value) if word not in PARTICLES]
    return (
        len(words) > 1
        and words[0] in COMMON_GIVEN_NAMES
        and words[0] not in lists.EVERYDAY_WORDS
        and words[-1].isalpha()
        and (words[-1] in COMMON_SURNAMES or words[-1] not in DICTIONARY)
        and " ".join(words) not in lists.FAMOUS
        and value not in lists.FAMOUS
    )


def is_a_handle(handle: str) -> bool:
    """`t.oberle`, `akumar2` and `schmidtj` are, and `web-server` is not."""
    words = re.findall(r"[^\W\d_]+", handle)
    if any(len(word) > 2 and (word in DICTIONARY or word in PRODUCTS) for word in words):
        return len(words) == 2 and len(words[0]) == 1 and words[1] in lists.COMMON_SURNAMES
    longest = max(words, key=len)
    stems = (longest, longest[1:], longest[:-1])
    return any(len(stem) > 3 and stem in lists.COMMON_SURNAMES for stem in stems)


def is_dealt_with(place: Surroundings) -> bool:
    is_ordered = not _ORDERS.isdisjoint(place.before[:3]) and not place.has_any(_PUBLIC_MATTERS)
    return is_ordered or place.has_any(_DEALINGS) or place.has_any(_PRIVATE_MATTERS)


def _kind(place: Surroundings) -> Kind:
    spellings = _spellings(place)
    if not spellings:
        return Kind.PRIVATE_PERSON
    if names_a_thing(place):
        return Kind.EPONYM
    if _is_in_a_resource_name(place) or _ENDS_A_LABEL.match(place.right):
        return Kind.ORDINARY_WORD
    if place.introduces_a_person:
        return Kind.KNOWN_TO_THE_WRITER
    is_a_common_name = any(n in COMMON_GIVEN_NAMES or n in COMMON_SURNAMES for n in spellings)
    if _is_ordinary(place, spellings[0], is_a_common_name):
        return Kind.ORDINARY_WORD
    if kind := as_product(place):
        return kind
    if place.has_any(_PRIVATE_MATTERS):
        return Kind.KNOWN_TO_THE_WRITER
    if famous := [name for name in (*spellings, *_longer_names(place)) if name in lists.FAMOUS]:
        is_full_name = any(" " in name for name in famous)
        return (
            Kind.PUBLIC_FIGURE if is_full_name or not is_dealt_with(place) else Kind.PRIVATE_PERSON
        )
    words = spellings[0].split()
    is_a_town = place.previous in ("in", "nach") and spellings[0] in lists.LARGE_TOWNS
    if is_a_town or (len(words) > 1 and words[0] in _LANDSCAPES):
        return Kind.PLACE
    is_likely = (
        (_is_in(lists.LIKELY_FAMOUS, spellings) and _is_in_public(place, words))
        or (len(words) > 2 and f"{words[0]} {words[2]}" in lists.FAMOUS)  # with a middle name
        or _is_in(lists.EPONYMS, spellings)
        or (_is_in(lists.COUNTRIES, spellings) and not is_a_common_name)
        or not _OFFICES.isdisjoint([place.previous, *words[:-1]])
        or _REGNAL_NUMBER.match(place.value + place.right)
    )
    return (
        Kind.LIKELY_PUBLIC_FIGURE if is_likely and not is_dealt_with(place) else Kind.PRIVATE_PERSON
    )


def _is_in_public(place: Surroundings, words: list[str]) -> bool:
    """A rare full name speaks for itself. Any other needs a sentence about public matters."""
    return (
        (len(words) > 1 and words[-1] not in COMMON_SURNAMES)
        or place.has_any(_PUBLIC_MATTERS)
        or any(map(_OLD_YEAR.fullmatch, (*place.before, *place.after)))
    )


def _spellings(place: Surroundings) -> list[str]:
    """As written, and without a genitive's ending, middle initials, or a title."""
    words = plain_words(place.value)
    words = words[:-1] if words[-1:] == ["s"] else words
    short = [*words[:1], *(word for word in words[1:] if len(word) > 1)]
    names = [" ".join(words), " ".join(short)] if words else []
    if len(words) > 1 and (words[0] in PARTICLES or words[0] in _OFFICES or words[0] == "sir"):
        names.append(" ".join(words[1:]))
    if words and words[-1] not in COMMON_GIVEN_NAMES and words[-1] not in COMMON_SURNAMES:
        names += [name.removesuffix("s") for name in names]
    return list(dict.fromkeys(names))


def _longer_names(place: Surroundings) -> Iterator[str]:
    """The model may have marked only a part of "Alexander the Great"."""
    for before, after in ((0, 1), (0, 2), (1, 0), (2, 0), (1, 1)):
        if len(place.previous if before else place.following) > 1:
            yield " ".join([*place.before[:before][::-1], place.value, *place.after[:after]])


def _is_in(word_list: lists.WordList, spellings: Sequence[str]) -> bool:
    return any(spelling in word_list for spelling in spellings)


def _asks(place: Surroundings) -> bool:
    """Whether the sentence is a question about the world, in which the writer has no part."""
    words = [*place.before, *place.after]
    return not _QUESTION_WORDS.isdisjoint(words) and _THE_WRITER.isdisjoint(words)


def names_a_thing(place: Surroundings) -> bool:
    """Whether it is a drug, or a disease, a method or the like that is named after somebody."""
    spellings = _spellings(place)
    if not spellings or place.previous in ("herr", "herrn", "frau", "mr", "mrs", "ms"):
        return False
    name = spellings[0]
    if name.startswith("morbus ") or _is_in(lists.EPONYMS, list(_longer_names(place))):
        return True
    if _is_a_speciality([*name.split(), place.following]):
        return True
    link = _BEFORE_THE_THING.match(place.right)
    is_possessive = bool(link and link["possessive"]) or place.value[-2:] in ("'s", "’s")
    following = plain_words(link["thing"]) if link else []
    last = name.rpartition(" ")[2]
    # "Crohn's disease" is a disease, but "Jana's disease" is Jana's.
    is_anybodys = name.partition(" ")[0] in COMMON_GIVEN_NAMES or name in COMMON_SURNAMES
    is_known = _is_in(lists.EPONYMS, spellings) or _is_in(lists.LIKELY_FAMOUS, spellings)
    if any(map(_NAMED_THINGS.fullmatch, following[:1])) or (
        " " in name and _NAMED_THINGS.fullmatch(last) and last not in NAMES
    ):
        return is_known or not (is_possessive and is_anybodys)
    if any(place.before[: len(words)] == words for words in _NAMING):
        return place.before[0] == "morbus" or is_known or _is_in(lists.PERHAPS_FAMOUS, spellings)
    if any(map(_PERHAPS_NAMED_THINGS.fullmatch, following[:1])):
        is_rare = _is_in(lists.PERHAPS_FAMOUS, spellings) and not is_anybodys
        is_title = place.follows_an_article and not is_possessive and " " not in name
        is_a_law = following[0] in ("law", "razor", "forces") and name not in COMMON_GIVEN_NAMES
        return (
            is_known or is_rare or is_a_law or (is_title and following[0] not in ("plan", "test"))
        )
    is_drug = (_DRUG.fullmatch(name) or _DOSE.match(place.right)) and name not in NAMES
    is_alone = _is_in(lists.EPONYMS, spellings) and not is_anybodys
    return bool(is_drug) or (is_alone and not place.introduces_a_person)


def _is_a_speciality(words: list[str]) -> bool:
    """As "Wiener Schnitzel" is: a town's adjective, and a noun that is nobody's name."""
    town = words[0].removesuffix("er")
    is_of_a_town = town != words[0] and (town in lists.LARGE_TOWNS or town in lists.COUNTRIES)
    is_a_thing = words[1] in DICTIONARY and words[1] not in lists.EVERYDAY_WORDS
    is_a_street = words[1] in ("strasse", "str", "allee", "weg", "platz", "ring", "gasse")
    is_a_name = words[1] in COMMON_SURNAMES or words[1] in COMMON_GIVEN_NAMES
    return is_of_a_town and is_a_thing and not (is_a_street or is_a_name)


def _is_in_a_resource_name(place: Surroundings) -> bool:
    """As "billing" is in `Name: billing-worker-0`."""
    words = place.value, place.following
    is_joined = place.value.islower() and place.right.startswith("-")
    return is_joined and all(
        word in DICTIONARY and word not in COMMON_GIVEN_NAMES and word not in COMMON_SURNAMES
        for word in words
    )


def _is_ordinary(place: Surroundings, name: str, is_a_common_name: bool) -> bool:
    words = name.split()
    if name in PARTICLES and place.value.islower():
        return True
    if is_a_common_name or not all(word in DICTIONARY for word in words):
        return False
    if any(word in COMMON_GIVEN_NAMES for word in words):
        return False
    is_a_noun = len(words) == 1 and place.follows_an_article
    return is_a_noun or place.value.islower() or not any(word in NAMES for word in words)


def as_product(place: Surroundings) -> Kind | None:
    """The more people have a product's name, the more it takes to read it as the product."""
    name = next((name for name in _spellings(place) if name in PRODUCTS), None)
    if name is None:
        words = plain_words(place.value)  # "Grafana Loki"
        is_edition = words and words[0] not in NAMES and all(word in PRODUCTS for word in words)
        return Kind.PRODUCT if is_edition else None
    if name not in NAMES or place.following in _TECHNICAL_THINGS or _VERSION.match(place.right):
        return Kind.PRODUCT
    if any(f"{words} {place.value}" in place.left + place.value for words in _TO_A_MODEL):
        return Kind.PRODUCT
    if place.following in _SPEAKING or place.previous in _ORDERS or place.has_any(_PRIVATE_MATTERS):
        return None
    others = sum(map(_is_only_a_product, (*place.before, *place.after)))
    is_technical = others or place.has_any(_TECHNICAL_WORDS)
    if name not in COMMON_GIVEN_NAMES:
        if is_technical:
            return Kind.PRODUCT
        is_counted = place.previous in ("a", "an", "ein", "einen", "einem")
        is_plausible = name not in COMMON_SURNAMES or is_counted or _asks(place)
        return Kind.LIKELY_PRODUCT if is_plausible and not is_dealt_with(place) else None
    if place.previous in _USING and (is_technical or place.previous != "auf"):
        return Kind.PRODUCT
    if place.following in _USING and any(word in PRODUCTS for word in place.after[1:2]):
        return Kind.LIKELY_PRODUCT
    is_beside = any(map(_is_only_a_product, (*place.before[:2], *place.after[:2])))
    is_an_object = place.before and place.previous not in _DEALING_WITH
    if is_an_object and others > 2:  # as in a list of skills
        return Kind.PRODUCT
    return Kind.LIKELY_PRODUCT if is_an_object and (others > 1 or is_beside) else None


def _is_only_a_product(word: str) -> bool:
    return word in PRODUCTS and word not in COMMON_GIVEN_NAMES and word not in lists.EVERYDAY_WORDS
