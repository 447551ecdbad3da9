"""A page for each record, obligation and event."""

from typing import Any

from fastapi import Response

from monitor.guarantees.tax_roll import charges
from monitor.model.events import Transfer, Work
from monitor.model.obligations import Obligation
from monitor.model.records import Agreement, Facility, Guarantee, Party, Permit, Site
from monitor.model.sources import Source
from monitor.reports import dossier, event_words
from monitor.reports.explain import explain
from monitor.reports.levels import level_chart, sensors_at
from monitor.reports.papers import for_event
from monitor.reports.permits import approved_design
from monitor.reports.rain_chart import RainChart, rain_chart
from monitor.store import context, events, files, histories, obligations, papers, passes, records
from monitor.store.session import Session
from monitor.web.guard import ANY_ROLE, Here, Pages
from monitor.web.visit import found

router = Pages()


@router.page("/site", ANY_ROLE)
def show_site(here: Here) -> Response:
    with here.town.view() as session:
        site = here.version(session, Site).record
        about = dossier.of_site(session, site)
        values: dict[str, Any] = {
            "facilities": records.at_site(session.db, Facility, site.id),
            "gauge": records.one(session.db, Source, site.gauge or ""),
            "backup": records.one(session.db, Source, site.backup_gauge or ""),
            "chart": _chart(session, about, about.last_storm),
        }
    return here.page("site.html", site.name or site.id, site=site, about=about, names=about.context, **values)


@router.page("/facility", ANY_ROLE)
def show_facility(here: Here) -> Response:
    with here.town.view() as session:
        facility = here.version(session, Facility).record
        about = dossier.of_facility(session, facility)
        values: dict[str, Any] = {
            "chart": _chart(session, about, about.last_storm),
            "covering": (covering := histories.covering(session, facility)),
            "sensors": [level_chart(session, source) for source in sensors_at(session, facility, covering)],
            "design": approved_design(session, facility),
            "has_own_id": not any(records.one(session.db, kind, facility.id) for kind in (Agreement, Permit)),
        }
    names = about.context
    return here.page(
        "facility.html", names.facility(facility.id) or "", facility=facility, about=about, names=names, **values
    )


@router.page("/party", ANY_ROLE)
def show_party(here: Here) -> Response:
    with here.town.view() as session:
        version = here.version(session, Party)
        party, about = version.record, dossier.of_party(session, version.record)
        values: dict[str, Any] = {
            purpose: passes.live(session, purpose, party=party.id) for purpose in ("owner", "feed")
        }
    return here.page(
        "party.html",
        party.name or party.id,
        party=party,
        about=about,
        names=about.context,
        links=values,
        version=version.number,
    )


@router.page("/agreement", ANY_ROLE)
def show_agreement(here: Here) -> Response:
    with here.town.view() as session:
        agreement = here.version(session, Agreement).record
        about, db = dossier.of_instrument(session, agreement), session.db
        at_site = records.at_site(db, Agreement, agreement.site)
        values: dict[str, Any] = {
            "documents": files.attached(db, "agreement", [agreement.id])[agreement.id],
            "successors": [other.id for other in at_site if other.supersedes == agreement.id],
            "rules": session.rules,
        }
    return here.page("agreement.html", f"Agreement {agreement.id}", about=about, names=about.context, **values)


@router.page("/guarantee", ANY_ROLE)
def show_guarantee(here: Here) -> Response:
    with here.town.view() as session:
        guarantee = here.version(session, Guarantee).record
        about = dossier.of_guarantee(session, guarantee)
    ledger = about.ledgers[0]
    values: dict[str, Any] = {
        "ledger": ledger,
        "expiry": ledger.expiry(guarantee.id, session.today),
        "rules": session.rules,
    }
    return here.page(
        "guarantee.html", f"Guarantee {guarantee.id}", guarantee=guarantee, about=about, names=about.context, **values
    )


@router.page("/obligation", ANY_ROLE)
def show_obligation(here: Here) -> Response:
    with here.town.view() as session:
        owed = found(obligations.one(session.db, here.query("id")))
        why = explain(session, owed.id)
        about = dossier.of_obligation(session, owed, (event["id"] for event in why["events"]))
        photos = files.attached(session.db, "event", [owed.found_by or ""])[owed.found_by or ""]
        values: dict[str, Any] = {"owed": owed, "why": why, "chart": _chart(session, about, owed), "photos": photos}
        values["clock"] = histories.one(session.db, session.rules, owed.under).clock(owed.duty)
    return here.page("obligation.html", owed.task, about=about, names=about.context, **values)


@router.page("/event", ANY_ROLE)
def show_event(here: Here) -> Response:
    with here.town.view() as session:
        db, rules, _ = session
        entry = found(events.one(db, here.query("id")))
        event, history = entry.event, histories.one(db, rules, entry.under)
        owed = [one for one in obligations.listed_under(db, [entry.under]) if entry.id in one.events]
        facility = event.facility if isinstance(event, Work) else None
        parties = [event.to] if isinstance(event, Transfer) else []
        names = context.load(db, rules, owed, [entry.under], parties=parties, facilities=[facility])
        values: dict[str, Any] = {
            "place": names.place(entry.under, facility),
            "facts": event_words.facts_of(event, history, names),
            "under": history.record,
            "owed": owed,
            "photos": files.attached(db, "event", [entry.id])[entry.id],
            "void": history.voids.get(entry.id),
            "letters": papers.where(db, event=entry.id),
            "has_letter": entry in history.standing and for_event(session, entry, history),
            "charges": [charge for charge in charges(history) if charge.entry == entry],
        }
    return here.page("event.html", event_words.title_of(event, history), entry=entry, names=names, **values)


def _chart(session: Session, about: dossier.Dossier, owed: Obligation | None) -> RainChart | None:
    history = next((one for one in about.instruments if owed and one.record.id == owed.under), None)
    return rain_chart(session, owed, history) if owed and history else None
