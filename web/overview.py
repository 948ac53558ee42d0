"""The overview, with its plots laid out in percent, so that they fit any width and their text keeps its size."""

import datetime
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from stampwise.store.overview import Period, overview
from stampwise.store.presence import running
from stampwise.store.queue import count_cases

from .access import requires
from .context import current_store

blueprint = Blueprint("overview", __name__)


@dataclass(frozen=True)
class Span:
    title: str
    unit: str
    step: datetime.timedelta
    steps: int
    time_format: str
    labelled_every: int

    def period(self, now: datetime.datetime) -> Period:
        midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
        last = now - (now - midnight) % self.step
        return Period(last - self.step * (self.steps - 1), self.step, self.steps)

    def labels(self, period: Period) -> list[str]:
        return [f"{period.start + index * self.step:{self.time_format}}" for index in range(self.steps)]


SPANS = {
    "hour": Span("Last hour", "minute", datetime.timedelta(minutes=1), 60, "%H:%M", 10),
    "day": Span("Last 24 hours", "hour", datetime.timedelta(hours=1), 24, "%H:%M", 4),
    "month": Span("Last 30 days", "day", datetime.timedelta(days=1), 30, "%b %d", 5),
}


@blueprint.get("/overview")
@requires("auditor")
def show() -> ResponseReturnValue:
    store, chosen = current_store(), request.args.get("span", "day")
    span = SPANS.get(chosen) or abort(400, "The address names no period that the overview has.")
    period = span.period(datetime.datetime.now().astimezone())
    return render_template(
        "overview.html",
        spans=SPANS,
        chosen=chosen,
        labels=span.labels(period),
        overview=overview(store, period),
        states=count_cases(store),
        running=running(store),
    )


@blueprint.app_template_filter()
def axis_marks(values: Sequence[int | None]) -> range:
    """Round numbers from zero, in four steps at most, the last of which no value passes."""
    highest = max(filter(None, values), default=1)
    steps = (factor * 10**power for power in itertools.count() for factor in (1, 2, 5))
    step = next(step for step in steps if 4 * step >= highest)
    return range(0, highest + step, step)
