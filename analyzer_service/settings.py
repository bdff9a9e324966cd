"""Every setting, once. The flags, the `PII_*` variables and their checks all come from here."""

import hashlib
import json
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FilePath,
    PositiveInt,
    SecretStr,
    ValidationInfo,
    field_validator,
)

from analyzer_service.cores import available_cores

# Presidio's containers read these without a prefix, and so do we.
PRESIDIO_NAMES = (
    *("port", "workers", "log_level", "regex_timeout_seconds"),
    *("analyzer_conf_file", "nlp_conf_file", "recognizer_registry_conf_file"),
)
MAX_TIMEOUT_MS = 90_000
PROFILE_NAME = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"
_LANGUAGE = r"^ *([A-Za-z]{2,20}([-_.@][A-Za-z0-9_.@-]{1,30})?)? *$"


def _as_list(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith("["):
        return json.loads(value)
    return [item.strip() for item in value.split(",") if item.strip()]


def _as_map(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith("{"):
        return json.loads(value)
    pairs = (item.partition("=") for item in _as_list(value))
    return {name.strip(): item.strip() for name, _, item in pairs}


Score = Annotated[float, Field(ge=0, le=1)]
Names = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
Language = Annotated[str, Field(pattern=_LANGUAGE)]
# No credentials, query or fragment: the client's path is added to it.
BaseUrl = Annotated[
    str, Field(pattern=r"^https?://(\[[0-9A-Fa-f:.]+\]|[\w.-]+)(:\d{1,5})?(/[^\s?#]*)?$")
]
UpstreamName = Annotated[str, Field(pattern=PROFILE_NAME)]
OffsetUnit = Literal["codepoints", "utf8", "utf16"]
OnUnscanned = Literal["withhold", "rules_only", "fail"]
TokenStyle = Literal["digest", "numbered", "linked", "keyed"]
RestoreMode = Literal["allowlisted", "all", "none"]
LogLevel = Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    host: str = "127.0.0.1"
    """The address to listen on. `*` is every address, in IPv4 and IPv6."""
    port: int = Field(default=3000, ge=1, le=65535)
    """The port to listen on."""
    ops_port: int | None = Field(default=None, ge=1, le=65535)
    """A second port for /health and /metrics alone. The main port then serves no /metrics."""
    ops_host: str | None = None
    """The address that the second port listens on. By default the same as the main port's."""
    api_key: SecretStr | None = Field(default=None, min_length=8)
    """A key that callers must send in `X-PII-Key`, as a bearer token or as a basic password."""
    playground: bool = True
    """Whether the playground is served at /."""
    cores: PositiveInt = Field(default_factory=available_cores)
    """How many cores to use. By default the container's CPU limit, or up to 4 without one."""
    workers: PositiveInt | None = None
    """How many worker processes to run. By default one for each core."""
    log_level: Annotated[LogLevel, BeforeValidator(lambda level: str(level).upper())] = "INFO"
    """The lowest level that is logged."""

    profile: str = Field(default="classic", pattern=PROFILE_NAME)
    """The profile of a request that names none. If unset, the proxy uses `personal`."""
    policy_file: FilePath | None = None
    """A YAML file with your profiles and teams. A change takes effect without a restart."""
    ner_mode: Literal["cascade", "fast"] = "cascade"
    """`cascade` runs both stages of the model. `fast` runs only the first, and errs more."""
    language: Language = "auto"
    """The language of a request that names none."""
    force_language: Language | None = None
    """Replaces every request's language, for gateways that send all text as `en`."""
    entities: Names = ()
    """The types to look for when a request names none. By default the profile's."""
    allow_list: Names = ()
    """Exact values that are never reported, besides those that a request allows."""
    entity_score_thresholds: Annotated[dict[str, Score], BeforeValidator(_as_map)] = {}
    """The lowest reported score for single types, such as `PERSON=0.5,URL=0.9`."""
    mandate: bool = False
    """Always look for people and places, and let no request mask less than these settings do."""
    de_recognizers: bool = True
    """Whether German IDs are found. If you set it to true, also beyond a request's `entities`."""
    strict_tables: bool = False
    """Also mask a valid Steuer-ID or card number that stands alone in a column of numbers."""
    offsets: OffsetUnit = "codepoints"
    """What a span's offsets count by default: `codepoints`, `utf8` or `utf16`."""

    floor_german: Score = 0.6
    """The floor for PERSON and LOCATION in German and `auto`, and under a mandate."""
    floor_other_language: Score = 0.9
    """The floor for PERSON and LOCATION in any other language."""
    floor_organization: Score = 0.85
    """The floor for ORGANIZATION."""
    floor_date_time: Score = 0.9
    """The floor for DATE_TIME."""
    floor_default: Score = 0.7
    """The floor for every other type."""

    timeout_ms: int = Field(default=25_000, ge=1, le=MAX_TIMEOUT_MS)
    """How long a scan may take, including its wait in the queue. 90,000 at most."""
    on_unscanned: OnUnscanned = "withhold"
    """What happens to unread text: `withhold`, `rules_only` or `fail`. The proxy always fails."""
    max_queue: int = Field(default=64, ge=1, le=1000)
    """The most scans that may run or wait in one worker."""
    cache_bytes: int = Field(default=16 * 1024 * 1024, ge=0)
    """The size of each worker's cache of results. 0 turns it off."""
    cache_seconds: PositiveInt = 3600
    """How long the cache keeps a result."""
    client_timeout_seconds: float = Field(default=20, gt=0, le=3600)
    """How long a client may take to send its request."""

    upstreams: Annotated[dict[UpstreamName, BaseUrl], BeforeValidator(_as_map)] = {}
    """The providers that the proxy may call, such as `openai=https://api.openai.com`."""
    upstream_timeout_seconds: float = Field(default=600, gt=0, le=3600)
    """How long a provider may be silent. A server that stops waits this long for its streams."""

    store_url: SecretStr | None = None
    """A Valkey or Redis server for the proxy's records, such as `redis://:password@host:6379`."""
    store_bytes: int = Field(default=32 * 1024 * 1024, ge=1024 * 1024)
    """How much memory the records may take without such a server. The oldest go first."""
    store_seconds: PositiveInt = 7 * 24 * 3600
    """How long the proxy keeps a record."""

    vault_keys: SecretStr | None = None
    """Keys from `pii-sidecar keygen`. The first encrypts new vaults, and any can decrypt one."""
    vault_keys_file: FilePath | None = None
    """A file with those keys, one in each line."""
    vault_seconds: PositiveInt = 30 * 24 * 3600
    """How long a vault stays valid after its last use on /v1/protect."""
    token_prefix: str = Field(default="PII", pattern=r"^[A-Za-z][A-Za-z0-9_]{0,15}$")
    """What a token of the style `digest` starts with."""
    token_style: TokenStyle = "digest"
    """The style under `classic` and profiles that extend it. If unset, the proxy's is `keyed`."""
    token_key: SecretStr | None = None
    """A key from `pii-sidecar keygen` for `keyed` tokens. By default made from the vault key."""

    max_body_bytes: PositiveInt = 16 * 1024 * 1024
    """The largest request body. For a compressed body this also limits the unpacked size."""
    max_bytes_in_flight: PositiveInt = 64 * 1024 * 1024
    """How many bytes of large request bodies a worker holds at a time. Further bodies wait."""
    body_wait_seconds: float = Field(default=60, gt=0, le=90)
    """How long a large body waits for room. After that, all its text counts as unscanned."""
    max_batch: PositiveInt = 10_000
    """The most texts in one request."""
    max_depth: int = Field(default=64, ge=8, le=200)
    """The deepest nesting of JSON."""
    max_patterns: PositiveInt = 200
    """The most ad-hoc patterns in one request. A deny list counts as one."""
    max_vault_entries: PositiveInt = 50_000
    """The most values in one vault."""
    max_vault_bytes: PositiveInt = 8 * 1024 * 1024
    """The largest vault."""
    max_redactions: PositiveInt = 100_000
    """The most values that one call replaces with tokens."""
    regex_timeout_seconds: float = Field(default=2, gt=0, le=90)
    """How long all of your own regexes together may take for each million characters."""

    analyzer_conf_file: FilePath | None = None
    """Presidio's analyzer file, with its threshold and context settings."""
    nlp_conf_file: FilePath | None = None
    """Presidio's NLP file, which names spaCy pipelines to use in place of the bundled model."""
    recognizer_registry_conf_file: FilePath | None = None
    """Presidio's registry file, which adds recognizers or turns them off."""

    @field_validator("ops_port")
    @classmethod
    def _is_another_port(cls, port: int | None, others: ValidationInfo) -> int | None:
        if port == others.data.get("port"):
            raise ValueError("it must differ from the main port")
        return port


def key_hash(key: str) -> str:
    """How the policy file names a team's key."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def variables_of(setting: str) -> list[str]:
    """The first that is set counts."""
    name = setting.upper()
    return [f"PII_{name}", name] if setting in PRESIDIO_NAMES else [f"PII_{name}"]
