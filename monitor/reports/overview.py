"""What needs attention today."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from monitor.enforcement.cases import Case
from monitor.enforcement.proposals import Proposal, proposal
from monitor.guarantees.expiry import Expiry
from monitor.guarantees.ledger import Balance
from monitor.model.calendar import DAY
from monitor.model.context import Context
from monitor.model.obligations import Obligation
from monitor.model.rain import Storm
from monitor.model.records import Guarantee
from monitor.model.sources import Source
from monitor.model.submissions import Submission
from monitor.reports import finance, gauges, mail, shape, status
from monitor.store import cases, context, obligations, rain, readings, records, submissions
from monitor.store.session import Session

DAYS = 30  # How far the overview looks ahead, and back.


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
    now: datetime
    context: Context
    overdue: list[list[Obligation]]
    """One list for each duty and party, oldest first."""
    after_rain: list[Obligation]
    due_soon: list[Obligation]
    due_later: int
    gauges: list[Gauge]
    releasable: list[Balance]
    held: int
    expiring: list[tuple[Guarantee, Expiry]]
    proposed: list[tuple[Case, Proposal]]
    to_review: list[Submission]
    under_review: Collection[str]
    outbox: list[shape.OutboxRow]
    corrections: int
    gauge_troubles: list[tuple[str, str]]
    problems: list[shape.ProblemRow]
    days: int = DAYS

    @property
    def storm_lines(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self.context.trigger, self.after_rain))))


def overview(session: Session) -> Overview:
    db, rules, now = session
    unclosed, ledgers = obligations.unclosed(db), finance.ledgers(session)
    overdue = defaultdict(list)
    after_rain, soon, later = [], [], 0
    for obligation in unclosed:
        if obligation.deadline < now:
            overdue[obligation.under, obligation.duty, obligation.party].append(obligation)
        elif obligation.kind == "rain":
            after_rain.append(obligation)
        elif rules.calendar.day(obligation.due) <= rules.calendar.day(now) + DAYS * DAY:
            soon.append(obligation)
        else:
            later += 1
    balances = [balance for ledger in ledgers.values() for balance in ledger.balances()]
    shown, to_review = rain_gauges(session, records.every(db, Source).values()), submissions.where(db, state="waiting")
    proposed = [(case, proposal(case, now)) for case in cases.every(session).values()]
    proposed = [(case, one) for case, one in proposed if one.status == "proposed"]
    unders = [*ledgers, *(case.history.record.id for case, _ in proposed)]
    return Overview(
        now=now,
        context=context.load(db, rules, unclosed, unders, (g.source.id for g in shown), (s.party for s in to_review)),
        overdue=list(overdue.values()),
        after_rain=after_rain,
        due_soon=soon,
        due_later=later,
        gauges=shown,
        releasable=[balance for balance in balances if balance.releasable],
        held=sum(balance.held for balance in balances),
        expiring=finance.expiring(ledgers, session),
        proposed=proposed,
        to_review=to_review,
        under_review=submissions.under_review(db),
        outbox=mail.outbox_rows(session),
        corrections=len(readings.waiting(db)),
        gauge_troubles=list(gauges.troubles(session)),
        problems=status.problem_rows(session),
    )


def rain_gauges(session: Session, sources: Iterable[Source]) -> list[Gauge]:
    db, rules, now = session
    days = [session.today - back * DAY for back in reversed(range(DAYS))]
    since, found = rules.calendar.start(days[0]), []
    span = rules.calendar.end(days[-1]) - since
    for source in sources:
        if source.measures == "rain":
            storms, depths = gauges.storms_since(session, source, since), Counter[date]()
            for wet in rain.believed_since(db, source.id, since):
                depths[rules.calendar.day(wet.at)] += wet.depth
            gaps = [(max(start, since), min(end, now)) for start, end in rain.gaps_after(db, source.id, since)]
            found.append(
                Gauge(
                    source,
                    gauges.health(session, source),
                    readings.last_before(db, source.id),
                    {day: depths[day] for day in days},
                    [((start - since) / span, (end - since) / span) for start, end in gaps],
                    storms[::-1],
                    raining=bool(storms) and now - storms[-1].end < rules.dry_gap,
                )
            )
    return found
