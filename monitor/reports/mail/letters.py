"""Which letters are waiting to be made."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple, assert_never

from monitor.enforcement.cases import cases_of, ladder_of
from monitor.guarantees.ledger import Ledger
from monitor.model.events.base import Void
from monitor.model.events.enforcement import AboutStep, Mailing, Step
from monitor.model.events.entries import Entry
from monitor.model.events.money import AboutGuarantee, Sum
from monitor.model.events.obligations import AboutDuties
from monitor.model.events.permits import AboutPermit, Milestone
from monitor.model.events.records import AsBuilt, FinalInspection, Retired, Transfer
from monitor.model.records.history import History
from monitor.model.records.parties import CITY
from monitor.reports.enforcement.letter_values import case_of
from monitor.reports.mail.letter_values import Values, values_of
from monitor.reports.money.letter_values import MONEY_LETTERS, money_letter
from monitor.reports.records.event_words import title_of
from monitor.store.database import AnyRow
from monitor.store.mail import letters
from monitor.store.obligations import obligations
from monitor.store.records import context, events, histories
from monitor.store.session import Session

WITH_LETTERS = frozenset({*MONEY_LETTERS, "enforcement", "bill", "transfer", "denied"})


class WaitingLetter(NamedTuple):
    key: str
    template: str
    title: str
    party: str
    covers: list[str]
    values: Callable[[], Values]
    entry: Entry | None = None
    is_certified: bool = False


def waiting(session: Session) -> list[WaitingLetter]:
    db, rules, _ = session
    under_by_event = {row.event: row.under for row in letters.unmade(db)}
    found = []
    for history in histories.load(db, rules, under_by_event.values()).values():
        for entry in history.standing:
            wanted = for_event(session, entry, history) if entry.id in under_by_event else None
            if wanted:
                found.append(wanted)
    return found + [_reminder(session, party, owed) for party, owed in _to_remind(session).items()]


def count_to_print(session: Session) -> int:
    return len(letters.unmade(session.db)) + len(_to_remind(session)) + len(standing(session, batch=None))


def unmade(session: Session, found: Iterable[History]) -> Iterator[letters.Unmade]:
    """For reconcile, which keeps the list that `waiting` reads."""
    news = [(e, one) for one in found for e in one.standing if e.event.type in WITH_LETTERS and one.is_news(e)]
    made = letters.made_for(session.db, (entry.id for entry, _ in news))
    for entry, history in news:
        is_needed = entry.id not in made and entry.id not in _past_mailing(history)
        wanted = for_event(session, entry, history) if is_needed else None
        if wanted:
            yield letters.Unmade(entry.id, entry.under, wanted.party, wanted.template == "welcome")


def _to_remind(session: Session) -> dict[str, dict[str, str]]:
    """For each party with no email that has yet to hear of something: its obligations, and how each stands."""
    db, rules, now = session
    horizon = rules.calendar.end(rules.calendar.day_after(session.today, rules.pack.notices.by_post_within))
    owed: dict[str, dict[str, str]] = defaultdict(dict)
    for obligation_id, party, due, deadline in sorted(letters.owed_with_no_email(db, horizon), key=itemgetter(3, 0)):
        owed[party][obligation_id] = f"{obligation_id} {due} {'overdue' if now > deadline else 'open'}"
    covered = letters.reminded_of(db, owed)
    return {party: covers for party, covers in owed.items() if not covered.issuperset(covers.values())}


def _past_mailing(history: History) -> set[str]:
    """Events whose letter went some other way, or is no longer needed: nobody should get a notice twice."""
    debts = Ledger.of(history).debts
    steps = set()
    for case in cases_of(history, {}).values():
        is_paid = not debts.unpaid_in(case.id, history.calendar)
        steps |= {t.entry.id for t in case.steps if case.closed or t.lifted or (is_paid and t.entry.id in debts.bills)}
    return steps | {one.event for _, one in history.events(Mailing)}


def for_event(session: Session, entry: Entry, history: History) -> WaitingLetter | None:
    event = entry.event
    is_certified = False
    party = history.responsible(history.calendar.day(event.at), history.record)
    template: str | None = None
    match event:
        case Sum() | AboutGuarantee():
            template, party = money_letter(event, history) or (None, party)
        case Transfer():
            template = "welcome"
        case Milestone():
            template = "denied" if event.type == "denied" and event.reason else None
        case Step():
            ladder = ladder_of(history)
            rung = ladder.rungs.get(event.step) if ladder else None
            if rung:
                template = rung.letter
                is_certified = rung.certified
                party = case_of(session, entry, history)[0].party
        case AboutDuties() | FinalInspection() | Retired() | AsBuilt() | Void() | AboutPermit() | AboutStep():
            pass
        case _:
            assert_never(event)
    if not template or party == CITY:
        return None
    key = f"event {entry.id}"
    title = "Welcome" if isinstance(event, Transfer) else title_of(event, history)
    title += f", {history.calendar.words(history.calendar.day(event.at))}"
    return WaitingLetter(
        key, template, title, party, [key], lambda: values_of(session, entry, history), entry, is_certified
    )


def _reminder(session: Session, party: str, covers: dict[str, str]) -> WaitingLetter:
    def values() -> Values:
        owed = sorted(obligations.named(session.db, covers).values(), key=obligations.in_order)
        names = context.load(session.db, session.rules, owed)
        words = session.rules.calendar.words
        when = {"open": "Due", "overdue": "Overdue since"}
        return {
            "duties": [(f"{o.task}: {names.where(o)}", f"{when[o.status(session.now)]} {words(o.due)}") for o in owed]
        }

    return WaitingLetter(f"party {party}", "reminder", "Reminder", party, list(covers.values()), values)


def standing(session: Session, **matching: str | None) -> list[AnyRow]:
    """The letters that were made, without those whose event has been voided."""
    voided = events.voided(session.db)
    return [row for row in letters.where(session.db, **matching) if row.event not in voided]
