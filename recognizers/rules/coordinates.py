"""A position that is exact enough to find a house, in decimal degrees or in minutes."""

from recognizers.boundaries import NUMBER_END, NUMBER_START
from recognizers.entity_types import LOCATION
from recognizers.labels import COORDINATE
from recognizers.rule import Form, LabelledForm, Rule
from recognizers.rules.street_address import ADDRESS
from recognizers.spans import Kind
from recognizers.text.clues import DIGITS

_DEGREES = rf"-?{NUMBER_START}(?:1[0-7]\d|\d\d?)[.,]\d{{4,15}}"
_SIDE = r" ?°? ?[NSEWO]\b"
_LATITUDE, _LONGITUDE = r"-?[1-8]\d\.\d{4,15}", r"-?(?:1[0-7]\d|\d\d?)\.\d{4,15}"
# Two numbers, and no part of a longer list. GeoJSON and WKT put the longitude first.
_PAIR = (
    rf"(?<![\d.-])(?<!\d, )(?<!\d,)(?:{_LATITUDE}(?:{_SIDE})?(?:, ?|%2C|!4d| / ){_LONGITUDE}"
    rf"|{_LONGITUDE}(?:, ?|(?<=\d) ){_LATITUDE}(?=\)|\s*\]|,\d+<))"
    rf"(?:{_SIDE})?(?!\d|, ?-?\d+\.\d{{4}})"
)
_MINUTES = (
    r"""(?:\b(?<!["″”'])[NSEWO] ?)?\d{1,3} ?(?:°|º|deg) ?\d\d?(?:[.,]\d{2,6}['′’]?"""
    r"""|['′’] ?\d\d?(?:[.,]\d{1,6})?(?:["″”]|'')?)(?:[NSEWO]\b| [NSEWO]\b(?! ?\d{1,3} ?°))?"""
)
_WITH_A_SIDE = rf"\b[NSEWO] ?{_DEGREES}|{_DEGREES}{_SIDE}"
_NMEA = r"\d{4}\.\d{3,6},[NS],\d{5}\.\d{3,6},[EW]"


class Coordinates(Rule):
    NAME = "CoordinatesRecognizer"
    ENTITY = LOCATION
    KIND = Kind.POSITION
    CLUE = r"\d(?:[.,]\d{3}| ?(?:°|º|deg) ?\d)"
    STEMS = DIGITS
    FORMS = (
        Form("pair", _PAIR, ADDRESS),
        Form("minutes", _MINUTES, ADDRESS),
        Form("with a side", _WITH_A_SIDE, ADDRESS),
        Form("NMEA", _NMEA, ADDRESS),
        LabelledForm(
            "labelled",
            rf"{_DEGREES}(?:[,; ]{{1,2}}{_DEGREES})?{NUMBER_END}",
            ADDRESS,
            topic=COORDINATE,
        ),
    )
    SAMPLES = (
        "bei «47.99612, 7.84937», also «47°59'46.0\"N» «7°50'57.7\"E», lat=«47.9961»",
        "weights 0.481516, 0.234242 and [1.2345, 2.3456, 3.4567], at 21° C",
    )
