"""The state of the work, for Prometheus. It comes from Postgres, so any dashboard answers for all machines."""

from collections.abc import Iterator
from dataclasses import dataclass

from flask import Blueprint, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from stampwise.store.status import Status, load_status

from .access import requires
from .context import current_store

blueprint = Blueprint("metrics", __name__)


@dataclass(frozen=True)
class _Gauges(Collector):
    status: Status

    def collect(self) -> Iterator[Metric]:
        status = self.status
        pages = GaugeMetricFamily("stampwise_pages", "Stored pages.", labels=["state"])
        for state, count in status.pages.items():
            pages.add_metric([state], count)
        yield pages
        for name, meaning, value in [
            ("pages_per_second", "Pages finished a second, in the last minute.", status.pages_a_second),
            ("cases_to_assess", "Cases that wait for assessment.", status.cases_to_assess),
            ("dispatchers", "Running dispatchers.", status.dispatchers),
            ("workers", "Worker processes, on all machines.", status.workers),
            ("dispatcher_failing", "1 if a dispatcher has just met an error.", status.trouble is not None),
        ]:
            yield GaugeMetricFamily(f"stampwise_{name}", meaning, value=value)


@blueprint.get("/metrics")
@requires("uploader", tokens=True)  # the lowest role, so that a scraper's token opens no case
def show() -> Response:
    return Response(generate_latest(_Gauges(load_status(current_store()))), content_type=CONTENT_TYPE_PLAIN_0_0_4)
