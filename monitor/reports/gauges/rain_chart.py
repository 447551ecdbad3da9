"""The rain behind one obligation, laid out for a chart. Positions run from 0 to 1."""

from datetime import datetime, timedelta
from typing import NamedTuple

from monitor.model.gauges.rain import Gauges
from monitor.model.obligations.obligation import Obligation
from monitor.model.obligations.timing import AfterRain
from monitor.model.records.history import History
from monitor.store.gauges import rain
from monitor.store.session import Session


class RainChart(NamedTuple):
    obligation: Obligation
    start: datetime
    end: datetime
    top: int
    threshold: int
    totals: list[tuple[float, float]]
    """The running total, from the first reading that counted."""

    def x(self, at: datetime) -> float:
        return (at - self.start) / (self.end - self.start)

    def y(self, depth: int) -> float:
        return depth / self.top


def rain_chart(session: Session, obligation: Obligation, history: History) -> RainChart | None:
    if not obligation.gauge or not obligation.rain_from:
        return None
    duties = (duty for duty in history.every_duty if duty.id == obligation.duty)
    timings = (session.rules.with_defaults(schedule).timing for duty in duties for schedule in duty.schedule)
    fitting = (timing for timing in timings if isinstance(timing, AfterRain) and timing.words == obligation.basis)
    threshold = next((timing.threshold for timing in fitting), None)
    if not threshold:
        return None
    margin = max((obligation.deadline - obligation.rain_from) / 16, timedelta(minutes=30))
    start = obligation.rain_from - margin
    end = obligation.deadline + margin
    steps = [(start, 0)]
    total = 0
    for wet in rain.at_site(session.db, Gauges(obligation.gauge, obligation.backup or ""), obligation.rain_from):
        if wet.at <= end:
            steps += [(wet.at, total), (wet.at, total + wet.depth)]
            total += wet.depth
    steps.append((max(min(session.now, end), steps[-1][0]), total))
    depth = threshold.depth.nanometres
    chart = RainChart(obligation, start, end, max(total, depth) * 6 // 5, depth, [])
    return chart._replace(totals=[(chart.x(at), chart.y(so_far)) for at, so_far in steps])
