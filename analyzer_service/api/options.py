"""What a caller may ask of a scan. Whatever it leaves out comes from the settings."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from analyzer_service.api.ad_hoc import AdHocRecognizers
from analyzer_service.api.lenient import Lenient, MoreWords, Safest, Text
from analyzer_service.settings import Language, OnUnscanned

Threshold = Annotated[float, Field(le=1, allow_inf_nan=False)]


class WithProfile(Lenient):
    profile: Text | None = None
    """`classic`, `personal`, or one from the operator's policy file."""


class ScanOptions(WithProfile):
    THRESHOLD_REPLACES_FLOORS: ClassVar[bool] = True  # if not, only the default floor

    language: Annotated[Language | None, Safest("auto")] = None
    """`auto`, a code such as `de`, or a locale such as `de_AT`."""
    entities: list[Text] = []
    """The types to report."""
    score_threshold: Threshold | None = None
    """Replaces the floors."""
    entity_score_thresholds: dict[Text, Threshold] = {}
    """Thresholds by type. They come before `score_threshold`."""
    mandate: Annotated[bool, Safest(True)] = False
    """Always scan people and places, at a threshold of at most 0.6."""
    context: MoreWords = []
    """Words that count as standing near every value."""
    allow_list: list[Text] = []
    """Values that are not reported."""
    allow_list_match: Literal["exact", "regex"] = "exact"
    regex_flags: Annotated[int, Field(ge=0), Safest(0)] = 26
    """For an allow list of regexes."""
    ad_hoc_recognizers: AdHocRecognizers = []
    """Patterns and deny lists for this request alone."""
    de_recognizers: Annotated[bool | None, Safest(True)] = None
    """False turns the German ID types off. True adds them to any `entities` list."""
    strict_tables: Annotated[bool | None, Safest(True)] = None
    """Also mask a valid Steuer-ID or card number that stands alone in a column of numbers."""
    timeout_ms: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    """The time that the scan may take, waiting included. At most 90,000."""
    on_unscanned: Annotated[OnUnscanned | None, Safest("withhold")] = None
    """What becomes of text that was not read in time."""
    correlation_id: Text | None = None
    """Logged with the request."""
