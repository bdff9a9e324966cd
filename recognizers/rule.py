"""A built-in rule is data: the forms in which a value is written, and samples of them."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import KW_ONLY, dataclass
from operator import attrgetter

from recognizers.base import Recognizer
from recognizers.block import Block
from recognizers.document import Document
from recognizers.entity_types import SECRET_TYPES
from recognizers.fields import Labelled
from recognizers.labels import BESIDE, Label
from recognizers.spans import Rank, Reason, Span
from recognizers.structure.values import Notation
from recognizers.text.clues import Index, Stems
from recognizers.user_regex import RegexBudget

# Scores. With a label, each of them clears the floor.
PROVEN, USUAL, PLAUSIBLE, BARE = 1.0, 0.85, 0.4, 0.05

Place = tuple[int, int]
Check = Callable[[str], object]
_LONGEST_LEAD = 120
_LAST_GROUP = re.compile(r"[\W_]+[^\W_]+\W*$")


def digits(value: str) -> str:
    return "".join(filter(str.isdigit, value))


@dataclass(eq=False)
class Form:
    """One way to write a value. If the regex has a group `value`, only that is reported."""

    name: str
    regex: str
    score: float
    check: Check | None = None
    may_overshoot: bool = False  # the regex can take in what follows, so try with fewer groups
    clue: str = ""  # a quicker regex that matches wherever this one does
    kind: str = ""  # if all its values are of one

    def __post_init__(self) -> None:
        # Not on first use, or a request in each worker would wait up to 20 ms for it.
        self.compiled, self._compiled_clue = re.compile(self.regex), re.compile(self.clue)
        reason = Reason.of_pattern(self.name, self.regex, self.score, self.compiled.flags)
        self.reason = reason._replace(validated=True) if self.check else reason

    def spans(self, text: str, position: int, limit: int) -> Iterator[Place]:
        if self.clue and not self._compiled_clue.search(text, position, limit):
            return
        while match := self.compiled.search(text, position, limit):
            start, end = self.accepted(match)
            if start < end:
                yield start, end
            position = max(start + 1, end)

    def accepted(self, match: re.Match[str]) -> Place:
        """The part of a match that passes the check. It is empty if none does."""
        start, end = match.span("value" if "value" in match.re.groupindex else 0)
        while self.check and not self.check(value := match.string[start:end]):
            last_group = _LAST_GROUP.search(value) if self.may_overshoot else None
            if not last_group or not last_group.start():
                return start, start
            end = start + last_group.start()
        return start, end

    def find(self, block: Block) -> Iterator[tuple[Place, str]]:
        """Each value with its label, for a form that knows by itself where to look."""
        return iter(())


@dataclass(eq=False)
class WordForm(Form):
    """A form that is tried only where one of its stems stands, and its clue matches."""

    stems: Stems = ()
    lead: int = 0  # how far before the stem a match may start

    def find(self, block: Block) -> Iterator[tuple[Place, str]]:
        position = 0
        for clue in block.index.matches(self._compiled_clue, self.stems):
            position = max(position, clue.start() - self.lead)
            while position <= clue.start():
                match = self.compiled.match(block.text, position)
                position += 1
                if match and (place := self.accepted(match))[0] < place[1]:
                    position = place[1]
                    yield place, ""


@dataclass(eq=False)
class FieldForm(Form):
    """A form for the whole of a value whose key or header names the topic."""

    _: KW_ONLY
    topic: str

    def holds(self, field: Labelled) -> bool:
        return self.topic in field.meaning.topics and not field.is_code

    def find(self, block: Block) -> Iterator[tuple[Place, str]]:
        for field in filter(self.holds, block.fields_about(self.topic)):
            match = self.compiled.fullmatch(block.source.text, field.start, field.end)
            if match and (place := self.accepted(match))[0] < place[1]:
                yield place, ""


@dataclass(eq=False)
class ColumnForm(FieldForm):
    """A form for the whole of a cell whose column is masked as this type."""

    def holds(self, field: Labelled) -> bool:
        return field.masked_as == self.topic


@dataclass(eq=False)
class LabelledForm(Form):
    """A form that counts after a label in a sentence, under a key, or with `context`."""

    _: KW_ONLY
    topic: str
    link: str = BESIDE  # regex: what may stand between the label and the value
    precedes: bool = False  # the value comes first, then the link, then the label
    only_in_prose: bool = False
    rivals: Set[str] = frozenset()  # a nearer label of one of these topics takes the value

    def __post_init__(self) -> None:
        super().__post_init__()
        value = self.regex if "(?P<value>" in self.regex else f"(?P<value>{self.regex})"
        self._linked = re.compile(rf"{value}{self.link}\Z" if self.precedes else self.link + value)

    def find(self, block: Block) -> Iterator[tuple[Place, str]]:
        text, labels = block.text, block.labels_about(self.topic)
        for label in (label for label in labels if self.topic in label.meaning.topics):
            match = (
                self._before(text, label) if self.precedes else self._linked.match(text, label.end)
            )
            if match and (place := self.accepted(match))[0] < place[1]:
                between = (other for other in block.labels if label.end <= other.start < place[0])
                if not (self.rivals and any(o.meaning.topics & self.rivals for o in between)):
                    yield place, text[label.start : label.end].lower()
        if self.only_in_prose or self.precedes:
            return
        for field in block.fields_about(self.topic):
            if self.topic in field.meaning.topics:
                # Without delimiters, the rest of the line may be about something else.
                is_delimited = field.notation is Notation.DELIMITED
                places = self.spans(text, field.start, field.end)
                yield from (
                    (p, field.key.lower()) for p in places if is_delimited or p[0] == field.start
                )
        if self.topic in block.meaning_of_context.topics:
            yield from (
                (place, block.context[0].lower()) for place in self.spans(text, 0, len(text))
            )

    def _before(self, text: str, label: Label) -> re.Match[str] | None:
        return self._linked.search(text, max(0, label.start - _LONGEST_LEAD), label.start)


class Rule(Recognizer):
    NAME: str  # where it stands in for one of Presidio's, that one's name
    ENTITY: str
    KIND: str = ""  # if all its values are of one
    CLUE: str = ""  # a quick regex that matches in or beside every value of a plain `Form`
    STEMS: Stems = ()  # if given, the clue is tried only where one of them starts
    REACH: int = 48  # how far a value and its label extend from there, whole words aside
    ANY_LENGTH: bool = False  # its values may outgrow a block, so it reads whole texts
    FORMS: Sequence[Form] = ()  # best first
    CONTEXT: Sequence[str] = ()  # words that raise a score, beside those of the vocabulary
    SAMPLES: Sequence[str] = ()  # texts in which it finds what is marked «so», and nothing else

    def __init__(self, supported_language: str = "en") -> None:
        super().__init__([self.ENTITY], self.NAME, supported_language)
        self._clue, self._topic = re.compile(self.CLUE, re.ASCII), self.ENTITY
        self._plain_forms = [form for form in self.FORMS if type(form) is Form]
        self._finding_forms = [
            (form, form.topic if isinstance(form, FieldForm | LabelledForm) else None)
            for form in self.FORMS
            if type(form) is not Form
        ]
        self.add_context(self.CONTEXT)
        if self.ENTITY in SECRET_TYPES:
            self.rank = Rank.SECRET

    def find(self, block: Block) -> Iterator[Span]:
        for span in () if self.ANY_LENGTH else self._matches(block.index):
            yield self._boosted(span, block)
        for form, topic in self._finding_forms:
            for place, label in form.find(block) if not topic or topic in block.topics else ():
                span = self._span(form, place)
                yield (
                    self._boosted(span, block) if span.score < USUAL else span._replace(label=label)
                )

    def search(self, document: Document, budget: RegexBudget) -> list[Span]:
        if not self.ANY_LENGTH:
            return []
        return sorted(self._matches(Index(document.text)), key=attrgetter("start"))

    def _matches(self, index: Index) -> Iterator[Span]:
        for stretch in self._stretches(index) if self._plain_forms else ():
            seen = set()
            for form in self._plain_forms:
                for place in form.spans(index.text, *stretch):
                    if place not in seen:
                        seen.add(place)
                        yield self._span(form, place)

    def _span(self, form: Form, place: Place) -> Span:
        entity_type, kind = self.supported_entities[0], form.kind or self.KIND
        return Span(entity_type, *place, self, form.score, form.reason, "", kind)

    def _stretches(self, index: Index) -> Sequence[Place]:
        everything = [(0, len(index.text))]
        return index.around(self._clue, self.REACH, self.STEMS) if self.CLUE else everything
