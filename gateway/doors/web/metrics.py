"""The processes' statuses as Prometheus metrics. docs/administration.md lists them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import inf

from aiohttp import web
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from proto.messages.processes import Status
from proto.process.timings import BOUNDS

_Family = CounterMetricFamily | GaugeMetricFamily

_LABELS = "process", "site"
_BUCKETS = ["+Inf" if bound == inf else str(bound) for bound in BOUNDS]
_METRICS: dict[str, tuple[str, Callable[[Status], float]]] = {
    "uptime_seconds": ("Time since the process started.", lambda s: round(s.uptime, 1)),
    "restarts_total": ("Times that the process was started again.", lambda s: s.restarts),
    "messages_total": ("Messages handled.", lambda s: s.handled),
    "backlog": ("Messages sent and not yet acknowledged.", lambda s: s.backlog),
    "shards": ("Shards held.", lambda s: len(s.shards)),
    "connections": ("Players' open connections.", lambda s: s.connections),
    "cpu_seconds_total": ("Processor time used.", lambda s: round(s.cpu, 3)),
    "peak_memory_bytes": ("The most resident memory so far.", lambda s: s.peak_memory),
}


@dataclass(frozen=True)
class _Collector:
    statuses: Sequence[Status]

    def collect(self) -> Iterator[Metric]:
        for name, (meaning, value) in _METRICS.items():
            kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
            family = kind(f"tawerna_{name}", meaning, labels=_LABELS)
            for status in self.statuses:
                family.add_metric((status.label, status.site), value(status))
            yield family
        meaning = "A worker's step, or a gateway's wait for a commit."
        latency = HistogramMetricFamily("tawerna_latency_seconds", meaning, labels=_LABELS)
        for status in self.statuses:
            buckets = list(zip(_BUCKETS, accumulate(status.timings), strict=True))
            latency.add_metric((status.label, status.site), buckets, status.timings_total)
        yield latency
        meaning = "Time until a draining gateway closes its connections."
        drains = GaugeMetricFamily("tawerna_drain_seconds", meaning, labels=_LABELS)
        for status in self.statuses:
            if status.is_draining:
                drains.add_metric((status.label, status.site), round(status.drain_left or 0, 1))
        if drains.samples:
            yield drains
        yield from _of_games(self.statuses)


def _of_games(statuses: Sequence[Status]) -> Iterable[Metric]:
    families: dict[str, _Family] = {}
    for status in statuses:
        readings: list[tuple[type[_Family], str, str, float]] = [
            (CounterMetricFamily, f"{topic}_total", f"Events of the topic {topic}.", count)
            for topic, count in status.events.items()
        ]
        for gauge, value in status.gauges.items():
            meaning = f"The {status.kind} service's {gauge} now."
            readings.append((GaugeMetricFamily, f"{status.kind}_{gauge}", meaning, value))
        for kind, name, meaning, value in readings:
            new = kind(re.sub(r"\W", "_", f"tawerna_{name}"), meaning, labels=_LABELS)
            families.setdefault(name, new).add_metric((status.label, status.site), value)
    return families.values()


def response(statuses: Sequence[Status]) -> web.Response:
    body = generate_latest(_Collector(statuses))
    return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})
