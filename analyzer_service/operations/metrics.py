"""Prometheus metrics. Every label's values are ours, so that no caller can multiply them."""

import os
from collections.abc import Iterable
from itertools import product
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from analyzer_service.engine.scheduler import Cause
from analyzer_service.engine.telemetry import Receipt, Telemetry
from analyzer_service.proxy import upstream
from analyzer_service.server.shared_metrics import FOLDER_VARIABLE

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30, 90)
_CAUSES = get_args(Cause)
_VAULT_ERRORS = ("vault_invalid", "vault_expired", "vault_conflict", "vault_full")


class Metrics:
    def __init__(self, upstreams: Iterable[str]) -> None:
        self._registry = own = CollectorRegistry()

        def counter(name: str, description: str, *labels: str) -> Counter:
            return Counter(f"pii_{name}", description, labels, registry=own)

        self._requests = counter("requests", "Requests answered.", "route", "status")
        self._seconds = Histogram(
            "pii_request_seconds", "Time to answer.", ["route"], registry=own, buckets=_SECONDS
        )
        self._characters = counter("characters", "Characters sent to be scanned.")
        self._spans = counter("spans", "Spans found. Ad-hoc types count as OTHER.", "type")
        self._cache = counter("cache_lookups", "Cache lookups.", "result")
        self._unscanned = counter("unscanned_characters", "Characters left unread.", "cause")
        self._warnings = counter("warnings", "Warnings sent, by what they name.", "field")
        self._forced = counter("floor_forced_by_mandate", "Requests that a mandate changed.")
        self._off = counter("floor_off_by_language", "Requests under the non-German floor.")
        self._off_spans = counter("floor_off_by_language_spans", "Spans lost to that floor.")
        self._vault_errors = counter("vault_errors", "Vaults refused.", "code")
        self._profiles = counter("profile_requests", "Requests, by their profile.", "profile")
        self._blocked = counter("blocked", "Requests that were blocked.", "profile", "type")
        self._upstream_errors = counter("upstream_errors", "Failed calls.", "upstream", "cause")
        self._store_errors = counter("store_errors", "Requests for which the store failed.")
        self._unknown_tokens = counter("unknown_tokens", "Tokens in answers that had no value.")
        by_team = "team", "profile"
        self._teams = counter("team_requests", "Requests, by who sent them.", *by_team)
        self._masked = counter("masked", "Values masked.", *by_team, "type")
        self._found = counter("found", "Values found while observing.", *by_team, "type")
        self._sensitive = counter(
            "sensitive", "Requests with a special category.", *by_team, "category"
        )
        self._unread = counter("unread", "Parts withheld or passed unread.", *by_team, "cause")
        self.broken_policy = Gauge(
            "pii_policy_file_broken",
            "Whether the policy file fails to load.",
            registry=own,
            multiprocess_mode="livemostrecent",
        )
        self.queue = Gauge(
            "pii_queue", "Scans running or waiting.", registry=own, multiprocess_mode="livesum"
        )
        # An alert sees no increase in a series that starts above zero.
        for metric, labels in ((self._unscanned, _CAUSES), (self._vault_errors, _VAULT_ERRORS)):
            for label in labels:
                metric.labels(label)
        for pair in product(upstreams, upstream.CAUSES):
            self._upstream_errors.labels(*pair)

    def count(self, route: str, status: int, seconds: float, telemetry: Telemetry) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)
        self._characters.inc(telemetry.characters)
        self._store_errors.inc(telemetry.store_failed)
        self._unknown_tokens.inc(telemetry.unknown_tokens)
        by_label = (
            (self._spans, telemetry.spans),
            (self._cache, telemetry.cache),
            (self._unscanned, telemetry.unscanned),
        )
        for metric, counts in by_label:
            for label, amount in counts.items():
                metric.labels(label).inc(amount)
        for warning in telemetry.warnings:
            self._warnings.labels(warning.partition(":")[0]).inc()
        if telemetry.profile:
            self._profiles.labels(telemetry.profile).inc()
            self._count_by_team(telemetry)
        for entity_type in telemetry.blocked:
            self._blocked.labels(telemetry.profile, entity_type).inc()
        if telemetry.floor_forced_by_mandate:
            self._forced.inc()
        if telemetry.floor_off_by_language is not None:
            self._off.inc()
            self._off_spans.inc(telemetry.floor_off_by_language)
        if telemetry.upstream_error:
            self._upstream_errors.labels(*telemetry.upstream_error).inc()
        if telemetry.error in _VAULT_ERRORS:
            self._vault_errors.labels(telemetry.error).inc()

    def _count_by_team(self, telemetry: Telemetry) -> None:
        receipt = telemetry.receipt or Receipt(telemetry.reported)
        labels = telemetry.team or "", telemetry.profile
        self._teams.labels(*labels).inc()
        by_label = (
            (self._found if receipt.is_observed else self._masked, receipt.types),
            (self._sensitive, dict.fromkeys(receipt.sensitive, 1)),
            (self._unread, receipt.unread),
        )
        for metric, counts in by_label:
            for label, amount in counts.items():
                metric.labels(*labels, label).inc(amount)

    def exposition(self) -> bytes:
        if FOLDER_VARIABLE not in os.environ:
            return generate_latest(self._registry)
        return generate_latest(MultiProcessCollector(None))  # type: ignore[no-untyped-call]
