"""What sort of its type a value is: a birth date or a deadline, an address or a country.

A kind is only a finding. A profile decides what happens to it.
"""

import re
from collections.abc import Iterator, Sequence

from recognizers.kinds import internet
from recognizers.kinds.dates import kind_of_date
from recognizers.kinds.people import is_a_name, kinds_of_people
from recognizers.kinds.places import kind_of_place
from recognizers.kinds.surroundings import Surroundings
from recognizers.spans import LOCATION, NAME_TYPES, PERSON, Kind, Span

_BESIDE = re.compile(r"[ ,;(|\t]{1,3}")
_ABOUT_A_LIFE = re.compile(r"[^.!?\n]{0,60}|[^\n]{0,12}")  # between a name and its date of birth
_PUBLIC = (Kind.PUBLIC_FIGURE, Kind.LIKELY_PUBLIC_FIGURE)


def with_kinds(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    """Each span with its kind, in order. A public link is followed by its personal parts."""
    ordered = sorted(spans, key=lambda span: (span.start, -span.end))
    names = [span for span in ordered if span.entity_type == PERSON and not span.kind]
    kinds_of_names = kinds_of_people(text, names)
    last_name: Span | None = None
    public: Span | None = None
    for span in ordered:
        value = text[span.start : span.end]
        kind = span.kind or (
            next(kinds_of_names) if span.entity_type == PERSON else _kind(text, span, last_name)
        )
        # The model also sees names inside links and addresses that are nobody's.
        is_inside = public and span.end <= public.end and span.entity_type in (*NAME_TYPES, "URL")
        if public and is_inside and not (span.kind or is_a_name(value)):
            kind = public.kind
        span = span._replace(kind=kind)
        yield span
        if span.entity_type == PERSON:
            last_name = span
        elif kind in (Kind.PUBLIC_LINK, Kind.NOBODYS_ADDRESS) and not is_inside:
            public = span
            part = span._replace(kind=Kind.PART_OF_A_LINK)
            for start, end in internet.personal_parts(value) if kind == Kind.PUBLIC_LINK else ():
                yield part.at(span.start + start, span.start + end)


def _kind(text: str, span: Span, last_name: Span | None) -> Kind:
    value = text[span.start : span.end]
    match span.entity_type:
        case "URL":
            return internet.kind_of_link(value)
        case "IP_ADDRESS":
            return internet.kind_of_ip_address(value)
        case "EMAIL_ADDRESS":
            return internet.kind_of_email_address(value)
        case "DATE_TIME":
            return _kind_of_date(text, span, last_name)
        case entity_type if entity_type == LOCATION:
            return kind_of_place(Surroundings(text, span.start, span.end))
    return Kind.PERSONAL_VALUE


def _kind_of_date(text: str, span: Span, name: Span | None) -> Kind:
    def follows_name(gap: re.Pattern[str]) -> bool:
        return bool(name and gap.fullmatch(text, name.end, span.start))

    place = Surroundings(text, span.start, span.end)
    kind = kind_of_date(place, follows_name(_BESIDE))
    is_history = name and name.kind in _PUBLIC and follows_name(_ABOUT_A_LIFE)
    is_own = not {"ich", "i", "my", "mein", "meine"}.isdisjoint(place.before)
    return Kind.LIKELY_BIRTH_DATE if kind == Kind.BIRTH_DATE and is_history and not is_own else kind
