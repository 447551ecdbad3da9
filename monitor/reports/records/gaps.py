"""What is missing from the programme: the ways in which a pond can still be forgotten."""

from collections.abc import Iterator
from datetime import date
from itertools import chain
from typing import NamedTuple

from monitor.model.events.records import AsBuilt
from monitor.model.fields import sentence
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.history import History
from monitor.model.records.parties import CITY
from monitor.reports.gauges.forecast_gaps import why_no_forecast
from monitor.reports.gauges.rain_cover import RainCover
from monitor.reports.mail.refused import refused_addresses
from monitor.reports.money import finance
from monitor.reports.permits.condition_gaps import facts_wanted, long_freeze
from monitor.reports.records.facilities import uncovered, without_duties
from monitor.reports.records.rows_to_mend import waiting
from monitor.schedules import permits
from monitor.store.gauges import forecasts
from monitor.store.obligations import obligations
from monitor.store.records import context, histories
from monitor.store.session import Session

KINDS = (
    "Lapsed guarantee",
    "Row to mend",
    "Developer still responsible",
    "No gauge",
    "No forecast",
    "Still frozen",
    "Fact missing",
    "Refused mail",
    "No contact",
    "No duties",
    "Open question",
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
    town = context.whole(db, rules)
    today = session.today
    found = []
    for guarantee, detail in finance.lapsed(session):
        title = f"{guarantee.id}, {town.site_of(guarantee.under)}"
        found.append(Gap("Lapsed guarantee", "guarantee", guarantee.id, title, detail))
    for one in waiting(session):
        found += [Gap("Row to mend", "import", str(one.run.number), one.title(row), row.causes) for row in one.rows]
    served = forecasts.sites_served(db, session.now)
    cover = RainCover(session)
    ever = set()
    current = set()
    for names in context.by_sites(db, town):
        found += _facilities(session, names)
        agreements = histories.each(db, rules, names.agreements, visits=False)
        for history in chain(agreements, histories.each(db, rules, names.permits)):
            ever |= {party for _, party in history.responsibility()}
            record = history.record
            is_current = _binds(record, names, today) if isinstance(record, Agreement) else _is_open(history, session)
            if is_current:
                current |= {history.responsible(today, record), *(duty.party or "" for duty in history.duties(record))}
                found += [
                    *_gauge(history, names, cover),
                    *_forecast(history, names, served),
                    *_conditions(session, history, names),
                    *_agreement(session, history, names),
                ]
    found += _parties(session, town, ever - current - obligations.parties_owing(db))
    # Rows stay in the order of their file.
    return sorted(found, key=lambda gap: (KINDS.index(gap.kind), "" if gap.noun == "import" else gap.name.casefold()))


def _binds(agreement: Agreement, names: Context, today: date) -> bool:
    """It has not ended, and something that it is for is left."""
    ended = [names.has_ended(agreement, duty) for duty in agreement.duties]
    ended = ended or [bool(names.retired.ending(agreement.site, None, agreement.facilities))]
    return not agreement.has_ended(today) and not all(ended)


def _is_open(history: History, session: Session) -> bool:
    return permits.permit_status(history, session.now) not in ("closed", "denied", "abandoned")


def _facilities(session: Session, names: Context) -> Iterator[Gap]:
    active = [facility for facility in names.facilities.values() if names.retired.status(facility) == "active"]
    for facility, covering in without_duties(session, names, active):
        if all(one.duties for one in covering):  # Otherwise the agreement itself is listed.
            detail = f"Agreement {covering[0].id} has duties only for other facilities."
            yield Gap("No duties", "facility", facility.id, names.place_of(facility.id), detail)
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
    for question in agreement.open_questions:
        answered = [term for term in question.terms if term in session.rules.settings.meanings]
        since = f" “{sentence(answered[0])}” now has a meaning, which may settle it." if answered else ""
        yield gap("Open question", f"“{question.sentence}” {question.asks}{since}")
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


def _gauge(history: History, names: Context, cover: RainCover) -> Iterator[Gap]:
    record = history.record
    wet = [duty for duty in history.duties(record) if any(one.needs_gauge for one in duty.schedule)]
    wet = [duty for duty in wet if duty.facility not in names.retired]
    if not wet:
        return
    site = names.sites[record.site or ""]
    lack = cover.lack(site)
    if lack:
        detail = f"“{wet[0].task or wet[0].id}” under {record.id} is due after rain, and so never falls due. {lack}"
        yield Gap("No gauge", "site", site.id, names.site(site.id), detail)


def _forecast(history: History, names: Context, served: set[str]) -> Iterator[Gap]:
    detail = why_no_forecast(history, names, served)
    if detail:
        site = history.record.site or ""
        yield Gap("No forecast", "site", site, names.site(site), detail)


def _conditions(session: Session, history: History, names: Context) -> Iterator[Gap]:
    record = history.record
    site = record.site or ""
    if history.permit_rules:
        yield from (Gap("Fact missing", "site", site, names.site(site), d) for d in facts_wanted(history, session.now))
        detail = long_freeze(history, session.now)
        if detail:
            yield Gap("Still frozen", "permit", record.id, f"{record.id}, {names.site(site)}", detail)


def _parties(session: Session, names: Context, former: set[str]) -> Iterator[Gap]:
    """`former` have handed everything over."""
    today = session.today
    refused = refused_addresses(session)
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
            detail = f"The last mail to {to} {refused[to].words}"
            yield Gap("Refused mail", "party", party_id, names.party(party_id), detail)
