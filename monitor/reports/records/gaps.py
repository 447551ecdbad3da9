"""What is missing from the programme: the ways in which a pond can still be forgotten."""

from collections.abc import Iterator
from datetime import date
from itertools import chain
from typing import NamedTuple

from monitor.model.events.records import AsBuilt
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.history import History
from monitor.model.records.parties import CITY
from monitor.reports.money import finance
from monitor.reports.records.facilities import uncovered
from monitor.schedules import permits
from monitor.store.mail import notices, outbox
from monitor.store.obligations import obligations
from monitor.store.records import context, histories
from monitor.store.session import Session

KINDS = (
    "Lapsed guarantee",
    "Developer still responsible",
    "No gauge",
    "Refused mail",
    "No contact",
    "No duties",
    "Unrecorded",
    "Provision missing",
    "Provisions not checked",
    "No agreement",
)
"""The most pressing comes first."""


class Gap(NamedTuple):
    kind: str
    noun: str
    id: str
    name: str
    detail: str


def gaps(session: Session) -> list[Gap]:
    db, rules, _ = session
    names = context.whole(db, rules)
    today = session.today
    found = list(_facilities(session, names))
    for guarantee, detail in finance.lapsed(session):
        title = f"{guarantee.id}, {names.site_of(guarantee.under)}"
        found.append(Gap("Lapsed guarantee", "guarantee", guarantee.id, title, detail))
    ever = set()
    current = set()
    agreements = histories.each(db, rules, names.agreements, visits=False)
    for history in chain(agreements, histories.each(db, rules, names.permits)):
        ever |= {party for _, party in history.responsibility()}
        record = history.record
        is_current = _binds(record, names, today) if isinstance(record, Agreement) else _is_open(history, session)
        if is_current:
            current |= {history.responsible(today, record), *(duty.party or "" for duty in history.duties(record))}
            found += [*_gauge(history, names), *_agreement(session, history, names)]
    found += _parties(session, names, ever - current - obligations.parties_owing(db))
    return sorted(found, key=lambda gap: (KINDS.index(gap.kind), gap.name.casefold()))


def _binds(agreement: Agreement, names: Context, today: date) -> bool:
    """It has not ended, and something that it is for is left."""
    ended = [names.has_ended(agreement, duty) for duty in agreement.duties] or [agreement.site in names.retired.sites]
    return not agreement.has_ended(today) and not all(ended)


def _is_open(history: History, session: Session) -> bool:
    return permits.permit_status(history, session.now) not in ("closed", "denied", "abandoned")


def _facilities(session: Session, names: Context) -> Iterator[Gap]:
    active = (facility for facility in names.facilities.values() if names.retired.status(facility) == "active")
    for facility, there in uncovered(session, active):
        detail = f"Agreement {there[-1].id} is for its site, but does not cover it today." if there else ""
        detail = detail or ("It is public, and has no plan of duties." if facility.ownership == "public" else "")
        detail = detail or "Nobody is bound to keep it up."
        yield Gap("No agreement", "facility", facility.id, names.place_of(facility.id), detail)


def _agreement(session: Session, history: History, names: Context) -> Iterator[Gap]:
    agreement = history.record
    terms = session.rules.pack.agreements
    calendar = history.calendar
    if not isinstance(agreement, Agreement):
        return

    def gap(kind: str, detail: str) -> Gap:
        return Gap(kind, "agreement", agreement.id, f"{agreement.id}, {names.site_of(agreement.id)}", detail)

    if not agreement.duties:
        yield gap("No duties", "Nothing will fall due under it.")
    if agreement.party == CITY:  # The city's own plan is no deed restriction.
        return
    if not agreement.document:
        cited = f" ({terms.recording_clause})" if terms.recording_clause else ""
        yield gap("Unrecorded", f"It has no number from the Register of Deeds, so it may not bind later owners{cited}.")
    lacking = [one for one in terms.provisions if one.id not in agreement.provisions]
    if lacking and not agreement.provisions:
        yield gap("Provisions not checked", f"Nobody has said which of the {len(lacking)} required provisions it has.")
    elif lacking:
        listed = (" ".join(filter(None, [f"“{one.says}”", one.clause and f"({one.clause})"])) for one in lacking)
        yield gap("Provision missing", f"Not found in it: {'; '.join(listed)}.")
    party = names.parties.get(history.responsible(session.today, agreement))
    as_built = history.events(AsBuilt)
    if party and party.kind == "developer" and as_built and terms.transfer_within:
        day = calendar.day(as_built[0][1].at)
        if calendar.day_after(day, terms.transfer_within) < session.today:
            detail = f"The as-builts came on {calendar.words(day)}, and {names.party(party.id)} has not handed it over."
            yield gap("Developer still responsible", detail)


def _gauge(history: History, names: Context) -> Iterator[Gap]:
    record = history.record
    wet = [duty for duty in history.duties(record) if any(one.needs_gauge for one in duty.schedule)]
    wet = [duty for duty in wet if duty.facility not in names.retired]
    if not wet:
        return
    site = names.sites[record.site or ""]
    if not site.gauge:
        detail = f"“{wet[0].task or wet[0].id}” under {record.id} is due after rain, and so never falls due."
        yield Gap("No gauge", "site", site.id, names.site(site.id), detail)


def _parties(session: Session, names: Context, former: set[str]) -> Iterator[Gap]:
    """`former` have handed everything over."""
    db = session.db
    today = session.today
    failed = notices.in_state(db, "failed")
    last_sent = outbox.last_sent_to(db, {notice.recipient for notice in failed})
    refused = {
        notice.recipient: notice.error
        for notice in failed
        if notice.recipient not in last_sent or last_sent[notice.recipient] < notice.told_at
    }
    for party_id, party in names.parties.items():
        if party_id in former or party_id == CITY:
            continue
        emails = party.emails_on(today)
        if not emails:
            by_post = "It is reached only by letter." if party.address else "It has no postal address either."
            yield Gap(
                "No contact", "party", party_id, names.party(party_id), f"No current contact has an email. {by_post}"
            )
        for to in filter(refused.__contains__, emails):
            yield Gap(
                "Refused mail", "party", party_id, names.party(party_id), f"The last mail to {to} failed: {refused[to]}"
            )
