"""Takes a gauge or sensor out of use, and puts it back. Its readings, and all that they triggered, stay."""

from monitor.actions.gauges.readings import find_source
from monitor.actions.records.at_once.running import all_at_once
from monitor.actions.records.imports import Imported, store_records
from monitor.actions.town import Town
from monitor.model.errors import BadInput, inside
from monitor.model.fields import as_text
from monitor.model.records.base import Record
from monitor.model.records.places import Site
from monitor.reports.gauges.reliance import sites_using
from monitor.store.access import audit
from monitor.store.session import Session


def retire_source(town: Town, source_id: str, reason: str, successor: str | None, by: str, dry_run: bool) -> Imported:
    """From today, the `successor` takes its place at every site."""

    def retire(session: Session) -> Imported:
        source = find_source(session, source_id)
        if source.retired:
            raise BadInput(f"It was already retired, on {session.rules.calendar.words(source.retired)}.")
        with inside("reason"):
            why = as_text(reason)
        changed: list[Record] = [source.model_copy(update={"retired": session.today, "retired_because": why})]
        if successor:
            default = session.rules.settings.default_gauge
            changed += [_moved(site, source_id, successor, default) for site in sites_using(session, source_id)]
        result = store_records(session, [((), record) for record in changed], by)
        audit.add(session, by, "retired", "source", source_id, why)
        return result

    return all_at_once(town, retire, dry_run)


def reinstate_source(town: Town, source_id: str, by: str, dry_run: bool) -> Imported:
    def reinstate(session: Session) -> Imported:
        source = find_source(session, source_id)
        if not source.retired:
            raise BadInput("It is already in use.")
        in_use = source.model_copy(update={"retired": None, "retired_because": None})
        result = store_records(session, [((), in_use)], by)
        audit.add(session, by, "put back in use", "source", source_id)
        return result

    return all_at_once(town, reinstate, dry_run)


def _moved(site: Site, old: str, new: str, default: str | None) -> Site:
    gauge = new if (site.gauge or default) == old else site.gauge
    backup = new if site.backup_gauge == old else site.backup_gauge
    return site.model_copy(update={"gauge": gauge, "backup_gauge": None if backup == gauge else backup})
