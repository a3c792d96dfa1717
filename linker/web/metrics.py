"""The figures at /metrics. No label holds anything that a caller chose."""

import os
from bisect import bisect_right
from collections import Counter as Tally
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from flask import Response
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from werkzeug.exceptions import ServiceUnavailable

from linker.api import Linker
from linker.documents.model import Link
from linker.web.settings import METRICS_VARIABLE
from sparql.errors import DoserError

SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
CONFIDENCE_STEPS = (0.5, 0.9)
ANSWERS = ("low", "medium", "high", "nil")


class Metrics:
    """With $PROMETHEUS_MULTIPROC_DIR set before this module is imported, processes share their figures."""

    def __init__(self) -> None:
        registry = self._registry = CollectorRegistry()
        self.in_progress = Gauge(
            "doser_requests_in_progress",
            "Requests being answered",
            registry=registry,
            multiprocess_mode="livesum",
        )
        self._requests = Counter(
            "doser_requests", "Requests", ["method", "route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "doser_request_duration_seconds",
            "Time until a reply is ready",
            ["route"],
            buckets=SECONDS,
            registry=registry,
        )
        self._documents = Counter("doser_linked_documents", "Texts and tables linked", registry=registry)
        mentions = Counter(
            "doser_mentions", "Mentions, by confidence or as NIL", ["answer"], registry=registry
        )
        self._mentions = {answer: mentions.labels(answer) for answer in ANSWERS}
        self.worker_exits = Counter("doser_worker_exits", "Workers that ended", registry=registry)

    def count_request(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def count_document(self, links: Iterable[Link]) -> None:
        self._documents.inc()
        for answer, count in Tally(map(_answer, links)).items():
            self._mentions[answer].inc(count)

    def report(self, current_linker: Callable[[], Linker]) -> Response:
        counted = MultiProcessCollector(None) if METRICS_VARIABLE in os.environ else self._registry  # type: ignore[no-untyped-call]
        body = generate_latest(counted) + generate_latest(_LinkerState(current_linker))
        return Response(body, content_type="text/plain; version=0.0.4; charset=utf-8")


def _answer(link: Link) -> str:
    return "nil" if link.entity is None else ANSWERS[bisect_right(CONFIDENCE_STEPS, link.confidence)]


@dataclass(frozen=True)
class _LinkerState(Collector):
    """Read from the folder at each scrape, so it is the same from every worker."""

    current_linker: Callable[[], Linker]

    def collect(self) -> Iterator[Metric]:
        try:
            linker = self.current_linker()
            entities, stored = linker.summary.entities, linker.results.count()
        except ServiceUnavailable, DoserError:
            linker = None
        yield GaugeMetricFamily("doser_linker_up", "Whether the linker's folder opens", linker is not None)
        if linker is not None:
            yield GaugeMetricFamily("doser_entities", "Entities that can be linked to", entities)
            yield GaugeMetricFamily("doser_stored_documents", "Stored texts and tables", stored)
