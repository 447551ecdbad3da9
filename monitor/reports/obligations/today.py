"""What needs attention today."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from monitor.guarantees.ledger import Balance, Ledger
from monitor.model.calendar import DAY
from monitor.model.gauges.rain import Storm
from monitor.model.gauges.sources import Source
from monitor.model.owners.submissions import Submission
from monitor.model.records.context import Context
from monitor.reports import status, status_schema
from monitor.reports.gauges import gauge_status
from monitor.reports.gauges.storms_ahead import Summary, summaries
from monitor.reports.mail import outbox
from monitor.reports.money import finance
from monitor.store.enforcement import cases
from monitor.store.enforcement.cases import Proposed
from monitor.store.gauges import rain, readings
from monitor.store.money import releasable
from monitor.store.obligations.agenda import Agenda, agenda
from monitor.store.owners import submissions
from monitor.store.records import context, histories, records
from monitor.store.session import Session

DAYS = 30  # How far the overview looks ahead, and back.
SHOWN = 25
_CHARTED = 6
_WARNINGS = 5


@dataclass(frozen=True)
class Gauge:
    source: Source
    health: str
    last: datetime | None
    by_day: dict[date, int]
    gaps: Sequence[tuple[float, float]]
    """As shares of those days."""
    storms: Sequence[Storm]
    """Newest first."""
    raining: bool
    """Its latest storm has not yet been followed by a whole dry gap."""


@dataclass(frozen=True)
class Overview:
    """Each list holds only its first few, so that a state's Today takes no longer than a village's."""

    context: Context
    agenda: Agenda
    gauges: list[Gauge]
    has_more_gauges: bool
    releasable: list[Balance]
    all_releasable: int
    held: int
    lapsing: list[tuple[str, date | None]]
    proposed: list[Proposed]
    to_review: list[Submission]
    under_review: Collection[str]
    stuck: list[status_schema.OutboxRow]
    corrections: int
    gauge_troubles: list[tuple[str, str]]
    problems: list[status_schema.ProblemRow]
    days: int = DAYS
    shown: int = SHOWN
    soon_until: date = date.min
    storms_ahead: Sequence[Summary] = ()

    @property
    def later_from(self) -> date:
        return self.soon_until + DAY

    @property
    def storm_lines(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self.context.trigger, self.agenda.after_rain.first))))


def overview(session: Session) -> Overview:
    db, rules, now = session
    soon_until = session.today + DAYS * DAY
    owed = agenda(db, now, rules.calendar.end(soon_until), SHOWN)
    secured = releasable.instruments_with_some(db, SHOWN)
    found = histories.load(db, rules, secured, visits=False)
    balances = [
        one
        for instrument_id in dict.fromkeys(secured)
        for one in Ledger.of(found[instrument_id], today=session.today).balances()
        if one.releasable
    ]
    held, all_releasable = releasable.totals(db)
    sources = records.every(db, Source).values()
    for_rain = [source for source in sources if source.measures == "rain" and not source.retired]
    charted = for_rain[:_CHARTED]
    checked = gauge_status.check(session, sources)
    to_review = submissions.where(db, state="waiting")
    proposed = cases.proposed(db, SHOWN)
    return Overview(
        context=context.load(
            db,
            rules,
            [*owed.overdue.first, *owed.after_rain.first, *owed.soon.first],
            [*secured, *(one.under for one in proposed)],
            (source.id for source in charted),
            (sent.party for sent in to_review[:SHOWN]),
        ),
        agenda=owed,
        gauges=rain_gauges(session, charted, checked),
        has_more_gauges=len(for_rain) > _CHARTED,
        releasable=balances[:SHOWN],
        all_releasable=all_releasable,
        held=held,
        lapsing=releasable.lapsing(db, finance.first_warning(session), _WARNINGS),
        proposed=proposed,
        to_review=to_review,
        under_review=submissions.under_review(db),
        stuck=outbox.outbox_rows(session, only_stuck=True),
        corrections=len(readings.waiting(db)),
        gauge_troubles=list(gauge_status.troubles(session, sources, checked)),
        problems=status.problem_rows(session),
        soon_until=soon_until,
        storms_ahead=summaries(session),
    )


def rain_gauges(
    session: Session, sources: Collection[Source], checked: gauge_status.Checked | None = None
) -> list[Gauge]:
    db, rules, now = session
    health = (checked or gauge_status.check(session, sources)).healths
    days = [session.today - back * DAY for back in reversed(range(DAYS))]
    since = rules.calendar.start(days[0])
    found = []
    span = rules.calendar.end(days[-1]) - since
    for source in sources:
        if source.measures == "rain":
            storms = gauge_status.storms_since(session, source, since)
            depths = Counter[date]()
            for wet in rain.believed_since(db, source.id, since):
                depths[rules.calendar.day(wet.at)] += wet.depth
            gaps = [(max(start, since), min(end, now)) for start, end in rain.gaps_after(db, source.id, since)]
            found.append(
                Gauge(
                    source,
                    *health[source.id],
                    {day: depths[day] for day in days},
                    [((start - since) / span, (end - since) / span) for start, end in gaps],
                    storms[::-1],
                    raining=bool(storms) and now - storms[-1].end < rules.dry_gap,
                )
            )
    return found
