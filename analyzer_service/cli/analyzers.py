"""What `evaluate` scores: a server's /analyze, or the same engine in this process."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import httpx2

from analyzer_service.cli.settings_options import refusing_bad_configuration
from analyzer_service.settings import MAX_TIMEOUT_MS, Settings

Results = Sequence[Sequence[Mapping[str, Any]]]  # for each text, its spans in code points


class Analyzer(Protocol):
    def types(self) -> set[str]: ...
    def analyze(self, texts: list[str], **options: Any) -> Results: ...


class Server:
    def __init__(self, url: str, api_key: str | None, profile: str | None) -> None:
        headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        self._client = httpx2.Client(
            base_url=url, headers=headers, follow_redirects=True, timeout=120
        )
        self._options = {"profile": profile, "offsets": "codepoints", "on_unscanned": "fail"}

    def types(self) -> set[str]:
        return set(self._json(self._client.get("supportedentities")))

    def analyze(self, texts: list[str], **options: Any) -> Results:
        reply = self._client.post("analyze", json={"text": texts} | self._options | options)
        if "profile:" in reply.headers.get("X-PII-Warning", "") or "X-PII-Found" in reply.headers:
            raise ValueError("The server does not mask with this profile")
        results: Results = self._json(reply)
        return results

    @staticmethod
    def _json(reply: httpx2.Response) -> Any:
        if not reply.is_success:
            raise ValueError(f"The server answered {reply.status_code}: {reply.text[:200]!r}")
        return reply.json()


class Local:
    """A profile that observes is scored by what it would mask."""

    def __init__(self, settings: Settings) -> None:
        from analyzer_service.engine.engine import Engine
        from analyzer_service.presidio.registry import load_registry

        with refusing_bad_configuration():
            self._engine = Engine(settings, load_registry(settings))

    def types(self) -> set[str]:
        return set(self._engine.registry.types)

    def analyze(self, texts: list[str], **options: Any) -> Results:
        from analyzer_service.api.options import ScanOptions
        from analyzer_service.api.policy import resolve_policy
        from analyzer_service.engine.telemetry import Telemetry

        telemetry = Telemetry()
        policy = resolve_policy(
            ScanOptions(**options, timeout_ms=MAX_TIMEOUT_MS), self._engine, telemetry
        )
        analyses = self._engine.analyze(texts, policy, telemetry)
        if telemetry.unscanned:
            raise ValueError("A text was not scanned in full")
        return [[span._asdict() for span in analysis.spans] for analysis in analyses]
