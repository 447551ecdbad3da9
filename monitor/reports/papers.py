"""Which letters are waiting to be made, and the facts that each one's template is given."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from operator import itemgetter
from typing import Any, NamedTuple

from monitor.enforcement.cases import Case, Taken, cases_of, ladder_of, rungs_for
from monitor.guarantees.ledger import Ledger
from monitor.model.case_events import Mailing, Step
from monitor.model.context import Context
from monitor.model.events import Entry, Transfer, Void
from monitor.model.history import History
from monitor.model.money import as_dollars
from monitor.model.money_events import DefaultNotice, Release
from monitor.model.permit_events import Milestone
from monitor.model.records import CITY
from monitor.reports.event_words import title_of
from monitor.store import context, events, histories, obligations, papers
from monitor.store.database import AnyRow
from monitor.store.session import Session

Values = dict[str, Any]
_WITH_LETTERS = ("release", "default_notice", "enforcement", "transfer", "denied")


class Wanted(NamedTuple):
    key: str
    template: str
    title: str
    party: str
    covers: list[str]
    values: Callable[[], Values]
    entry: Entry | None = None
    is_certified: bool = False


def waiting(session: Session) -> list[Wanted]:
    db, rules, _ = session
    names = {row.event: row.under for row in papers.unmade(db)}
    found = [
        wanted
        for history in histories.load(db, rules, names.values()).values()
        for entry in history.standing
        if entry.id in names and (wanted := for_event(session, entry, history))
    ]
    return found + [_reminder(session, party, owed) for party, owed in _to_remind(session).items()]


def count_to_print(session: Session) -> int:
    return len(papers.unmade(session.db)) + len(_to_remind(session)) + len(standing(session, batch=None))


def unmade(session: Session, found: Iterable[History]) -> Iterator[papers.Unmade]:
    """For reconcile, which keeps the list that `waiting` reads."""
    news = [(e, one) for one in found for e in one.standing if e.event.type in _WITH_LETTERS and one.is_news(e)]
    made = papers.made_for(session.db, (entry.id for entry, _ in news))
    for entry, history in news:
        is_needed = entry.id not in made and entry.id not in _past_mailing(history)
        if is_needed and (wanted := for_event(session, entry, history)):
            yield papers.Unmade(entry.id, entry.under, wanted.party, wanted.template == "welcome")


def _to_remind(session: Session) -> dict[str, dict[str, str]]:
    """For each party with no email that has yet to hear of something: its obligations, and how each stands."""
    db, rules, now = session
    horizon = rules.calendar.end(rules.calendar.day_after(session.today, rules.pack.notices.by_post_within))
    owed: dict[str, dict[str, str]] = defaultdict(dict)
    for name, party, due, deadline in sorted(papers.owed_with_no_email(db, horizon), key=itemgetter(3, 0)):
        owed[party][name] = f"{name} {due} {'overdue' if now > deadline else 'open'}"
    covered = papers.reminded_of(db, owed)
    return {party: covers for party, covers in owed.items() if not covered.issuperset(covers.values())}


def _past_mailing(history: History) -> set[str]:
    """Events whose letter went some other way, or is no longer needed: nobody should get a notice twice."""
    debts, steps = Ledger.of(history).debts, set()
    for case in cases_of(history, {}).values():
        is_paid = not debts.unpaid_in(case.id, history.calendar)
        steps |= {t.entry.id for t in case.steps if case.closed or t.lifted or (is_paid and t.entry.id in debts.bills)}
    return steps | {one.event for _, one in history.events(Mailing)}


def for_event(session: Session, entry: Entry, history: History) -> Wanted | None:
    event, is_certified = entry.event, False
    party = history.responsible(history.calendar.day(event.at), history.record)
    if isinstance(event, Release | DefaultNotice):  # It is the money of whoever posted it, who may have left long ago.
        guarantee = next(one for one in history.guarantees if one.id == event.guarantee)
        template: str = event.type
        party = guarantee.posted_by or history.responsible(guarantee.posted_on or date.min, history.record)
    elif isinstance(event, Transfer):
        template = "welcome"
    elif isinstance(event, Milestone) and event.type == "denied" and event.reason:
        template = event.type
    elif isinstance(event, Step) and (ladder := ladder_of(history)) and (rung := ladder.rungs.get(event.step)):
        template, is_certified, party = rung.letter or "", rung.certified, _case(session, entry, history)[0].party
    else:
        return None
    if not template or party == CITY:
        return None
    key = f"event {entry.id}"
    title = "Welcome" if isinstance(event, Transfer) else title_of(event, history)
    title += f", {history.calendar.words(history.calendar.day(event.at))}"
    return Wanted(key, template, title, party, [key], lambda: _values(session, entry, history), entry, is_certified)


def _reminder(session: Session, party: str, covers: dict[str, str]) -> Wanted:
    def values() -> Values:
        owed = sorted(obligations.named(session.db, covers).values(), key=obligations.in_order)
        names, words = context.load(session.db, session.rules, owed), session.rules.calendar.words
        when = {"open": "Due", "overdue": "Overdue since"}
        return {
            "duties": [(f"{o.task}: {names.where(o)}", f"{when[o.status(session.now)]} {words(o.due)}") for o in owed]
        }

    return Wanted(f"party {party}", "reminder", "Reminder", party, list(covers.values()), values)


def _case(session: Session, entry: Entry, history: History) -> tuple[Case, Taken]:
    cases = cases_of(history, obligations.under(session.db, [entry.under])).values()
    return next((case, taken) for case in cases for taken in case.steps if taken.entry.id == entry.id)


def _values(session: Session, entry: Entry, history: History) -> Values:
    """Plain text only, so that a template can reach nothing else."""
    event, calendar = entry.event, history.calendar
    names: Context = context.load(session.db, session.rules, [], [entry.under])
    site = names.sites[history.record.site or ""]
    values: Values = {
        "site": names.site(site.id),
        "where": ", ".join(filter(None, [names.site(site.id), site.address])),
        "parcels": list(site.parcels),
        "instrument": names.instrument(entry.under),
        "date": calendar.words(calendar.day(event.at)),
        "note": event.note or "",
    }
    ledger = Ledger(history)
    for earlier in history.standing[: history.standing.index(entry) + 1]:
        ledger.post(earlier.event)
    if isinstance(event, Step):
        return values | _of_step(*_case(session, entry, history), ledger)
    if isinstance(event, Release | DefaultNotice):
        return values | _of_guarantee(event, ledger)
    if isinstance(event, Milestone):
        review = next((clock.clause for clock in history.clocks if "denied" in clock.met_by), None)
        appeals = (ladder := ladder_of(history)) and ladder.appeals
        return values | {"reason": event.reason, "clause": review or "", "appeals": appeals or ""}
    own = [duty for duty in history.duties(history.record) if not duty.party]
    words = [", and ".join(session.rules.with_defaults(one).words for one in duty.schedule) for duty in own]
    return values | {"duties": [(duty.task or duty.id, when) for duty, when in zip(own, words, strict=True)]}


def _of_guarantee(event: Release | DefaultNotice, ledger: Ledger) -> Values:
    guarantee, calendar, terms = ledger.guarantees[event.guarantee], ledger.rules.calendar, ledger.rules.pack.guarantees
    own = [balance for balance in ledger.balances() if balance.guarantee == guarantee]
    values: Values = {"guarantee": guarantee.title, "issuer": guarantee.issuer or "", "clause": own[0].clause or ""}
    values["held"] = as_dollars(ledger.holds(guarantee.id))
    if isinstance(event, DefaultNotice):
        return values | {"until": calendar.words(calendar.after(event.at, terms.default_notice_allows))}
    balance = next(one for one in own if one.portion == event.portion)
    sums = {"Released before": balance.released - event.amount, "Drawn": balance.drawn, "Released now": event.amount}
    rows = [("Posted", balance.posted), *((label, cents) for label, cents in sums.items() if cents)]
    rows += [("Still held", balance.held)] + [("Of that, kept for our costs", balance.withheld)] * bool(
        balance.withheld
    )
    since = f" on {calendar.words(calendar.day(balance.earned_by.at))}" if balance.earned_by else ""
    values |= {"amount": as_dollars(event.amount), "portion": event.portion, "reason": balance.reason + since}
    return values | {"sums": [(label, as_dollars(cents)) for label, cents in rows]}


def _of_step(case: Case, taken: Taken, ledger: Ledger) -> Values:
    """What may follow comes from the case's own ladder, so nobody is threatened with another's penalties."""
    ladder, rung, words = case.ladder, taken.rung, case.history.calendar.words
    so_far = case.steps[: case.steps.index(taken) + 1]
    ahead = [one for one in rungs_for(case.history) if one.id not in {step.rung.id for step in so_far}]
    values: Values = {
        "step": rung.name,
        "clause": rung.clause or ladder.name,
        "violation": taken.step.violation or case.violation,
        "remedy": next(filter(None, (one.step.remedy for one in reversed(so_far))), ""),
        "until": words(taken.until) if taken.until else "the day given",
        "may_follow": [one.warning for one in ahead if one.warning],
        "collected_as": ladder.collected_as,
        "appeals": (rung.appealable and ladder.appeals) or "",
        "forfeitures": "",
    }
    if fines := ladder.forfeitures:
        first, repeat = fines.first.words, fines.repeat.words
        values["forfeitures"] = (
            f"On conviction, the forfeiture is {first}, with the costs of prosecution. "
            f"For the same provision again within {fines.repeat_within}, it is {repeat}."
        )
    if billed := ledger.debts.bills.get(taken.entry.id):
        day = case.history.calendar.day
        rows = [(f"{words(day(cost.at))}: {cost.note or 'Work'}", cost.amount) for cost in billed.costs]
        rate = getattr(taken.step, "rate", 0)
        added = {"Already paid or recovered": -billed.credited, f"Interest at {rate}% a year": billed.interest}
        rows += [row for row in (*added.items(), ("Legal costs", billed.legal_costs)) if row[1]]
        values["sums"] = [(label, as_dollars(cents)) for label, cents in [*rows, ("Total", billed.total)]]
        values["total"] = as_dollars(billed.total)
    return values


def standing(session: Session, **matching: str | None) -> list[AnyRow]:
    """The letters that were made, without those whose event has been voided."""
    voided = {entry.event.event for entry in events.of_type(session.db, "void") if isinstance(entry.event, Void)}
    return [row for row in papers.where(session.db, **matching) if row.event not in voided]
