"""The words around a value, and what they say about whose it is."""

import re
from functools import cached_property

from recognizers.boundaries import BARRIER
from recognizers.spelling import WORD, plain_words, word_set

_REACH = 120
_SENTENCE_END = re.compile(rf"(?:\w{{5}}|[)\"“”])[.!?]\s|[!?]\s|\n\s*\n|{BARRIER}")
_LAST_GAP = re.compile(r"[\W_]*$")

SALUTATIONS = word_set("""
    Herr Herrn Frau Fräulein Hr Fr Frl Familie Eheleute Dr Doktor Prof Professor Professorin Mag
    Mr Mrs Ms Miss Mx Mister Doctor Madame Monsieur Mme
""")
_GREETINGS = word_set("""
    Hallo Hi Hey Hello Dear Liebe Lieber Moin Servus Grüezi Danke Thanks
    Gruß Grüße Grüßen LG VG MfG regards sincerely cheers
""")
PARTICLES = word_set(
    "von vom van de der den dem del della di da du le la zu zum zur ten ter al el bin"
)
_DEGREES = word_set("med dent rer nat pol phil jur iur habil Dipl Ing h c")
_OURS = re.compile(r"(?:mein|unser|dein|eur)(?:e[mnrs]?)?|euer|my|our|your")
# Whoever is named by one of these roles is no public figure, ...
_PRIVATE_ROLE = re.compile(
    r"\w*(?:kolleg|mitarbeiter|mieter|patient|mandant|bewerber|praktikant|nachbar|sachbearbeiter"
    r"|arbeitnehmer|ansprechpartner|vorgesetzt|auszubildend|versichert|schuldner|klaeger|beklagt)"
    r"(?:e[nr]?|in|innen)?|kunden?|kundin|azubi|zeug(?:e|in)|namens|heisse"
    r"|(?:colleague|coworker|employee|tenant|landlord|customer|client|applicant|candidate|intern"
    r"|neighbou?r|roommate|claimant|assignee|user|nurse)s?"
)
# ... and by one of these, none if they are the writer's own.
_RELATION = re.compile(
    r"\w*(?:freund|chef|leiter|lehrer|partner|schueler|berater|trainer|arzt|aerzt|anwalt|anwaelt"
    r"|cousin|enkel)(?:e|in)?|\w*(?:mutter|vater|sohn|tochter|bruder|schwester)"
    r"|mann|oma|opa|onkel|tante|neffe|nichte|schwager|schwaegerin|kind|kumpel|ex|name"
    r"|\w*(?:friend|mother|father|daughter|brother|sister)|son|mom|mum|dad|wife|husband|aunt|uncle"
    r"|niece|nephew|kid|child|boss|manager|teacher|student|lawyer|dentist|therapist|buddy|lead"
)
_LABEL = re.compile(
    r"\w*name|von|an|cc|bcc|from|to|sender|absender|empfaenger|kontakt|contact|owner|inhaber|person"
    r"|teilnehmer|attendees?|participants?|anwesend|reporter|reviewer|author|autor|gez|by"
)
_LINKS = word_set("is ist lautet heißt named called war was und and")
_DEPARTMENT = re.compile(
    r",? \(?(?:aus de[rm]|vo[mn](?: der)?|from(?: the)?|in) (?:\w*(?:abteilung|team)|buchhaltung"
    r"|vertrieb|einkauf|lager|empfang|support|marketing|controlling|accounting|sales|finance"
    r"|payroll|legal|IT|HR)\b|,? \(?(?:geb\.|Jg\.|DOB\b|wohnhaft)| ?[<(][\w.+-]+@",
    re.IGNORECASE,
)
_ARTICLE = re.compile(
    r"d(?:er|ie|as|e[mns])|(?:k?ein|[mds]ein|ihr|unser|dies|jed|letzt|naechst|ganz)(?:e[mnrs]?)?"
    r"|[iav]m|ins|ans|beim|zu[mr]|vom|a|the|this|last|next|every|each|any|no|my|our|your|its"
)
_RELATIVE_PRONOUN = re.compile(r", d(?:er|ie|as|e[mn]) $")
_ADJECTIVE = re.compile(r"[a-zäöüß]{3,}e[mnrs]? $")


class Surroundings:
    """What stands before and after a stretch of text, within its sentence."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.value = text[start:end]
        self.left = text[max(0, start - _REACH) : start]
        self.right = text[end : end + _REACH]

    @cached_property
    def before(self) -> list[str]:
        """Plain words, the nearest first."""
        return plain_words(_SENTENCE_END.split(self.left)[-1])[::-1]

    @cached_property
    def after(self) -> list[str]:
        end = _SENTENCE_END.search(self.value[-5:] + self.right)
        return plain_words(self.right[: end.end() - len(self.value[-5:])] if end else self.right)

    @cached_property
    def previous(self) -> str:
        """The word before, if only a space stands between."""
        return self.before[0] if self.before and self.left[-2:-1].isalnum() else ""

    @cached_property
    def following(self) -> str:
        is_next = self.right[:1] in " -" and WORD.match(self.right, 1)
        return self.after[0] if self.after and is_next else ""

    def has_any(self, words: frozenset[str], reach: int = _REACH) -> bool:
        return not (words.isdisjoint(self.before[:reach]) and words.isdisjoint(self.after[:reach]))

    @property
    def follows_an_article(self) -> bool:
        """As "im Winter" and "der kalte Winter" do."""
        words = self.before[: 2 if _ADJECTIVE.search(self.left[-30:]) else 1]
        is_pronoun = _RELATIVE_PRONOUN.search(self.left[-8:])
        return bool(self.previous) and not is_pronoun and any(map(_ARTICLE.fullmatch, words))

    @cached_property
    def introduces_a_person(self) -> bool:
        """A salutation, a label or a role says that this is somebody whom the writer deals with."""
        words = [w for w in self.before[:6] if len(w) > 1 and w not in _DEGREES]
        while len(words) > 1 and words[0] in PARTICLES and words[1] in SALUTATIONS | PARTICLES:
            del words[0]
        nearest = words[0] if words else ""
        if nearest in SALUTATIONS or nearest in _GREETINGS or _PRIVATE_ROLE.fullmatch(nearest):
            return True
        gap = _LAST_GAP.search(self.left[-12:])
        if gap and {*":=>"} & {*gap[0]} and _LABEL.fullmatch(nearest):
            return True
        return (
            self.before[:2] in (["bin", "ich"], ["am", "i"], ["m", "i"])
            or _is_own_relation(words[nearest in _LINKS :][:4])
            or bool(_DEPARTMENT.match(self.right))
            or self._is_followed_by_a_relation()
        )

    def _is_followed_by_a_relation(self) -> bool:
        """ "…, my tenant", "… ist unser neuer Kollege"."""
        if self.right[:1] != "," and self.right[:2] != " (" and self.following not in ("is", "ist"):
            return False
        words = self.after[self.following in _LINKS :]
        is_ours = bool(words and _OURS.fullmatch(words[0]))
        return is_ours and any(_is_own_relation(words[:count][::-1]) for count in (2, 3))


def _is_own_relation(backwards: list[str]) -> bool:
    is_role = backwards and (
        _RELATION.fullmatch(backwards[0]) or _PRIVATE_ROLE.fullmatch(backwards[0])
    )
    return bool(is_role) and any(map(_OURS.fullmatch, backwards[1:]))
