"""Work recorded on a page, with its photos. The owner is told the result of an inspection."""

from collections.abc import Collection, Mapping, Sequence

from monitor.actions.mail.directory import directory
from monitor.actions.obligations.reconcile import catch_up
from monitor.actions.records.events import add_event
from monitor.actions.records.uploads import own_files
from monitor.actions.town import Town
from monitor.model.events.entries import Entry
from monitor.model.events.obligations import Work
from monitor.model.fields import Role
from monitor.model.records.parties import CITY
from monitor.notify.announcements import inspection_result
from monitor.store.mail import announcements
from monitor.store.records import context, files, histories


def record_work(
    town: Town,
    given: Mapping[str, object],
    photos: Sequence[str],
    by: str,
    roles: Collection[Role],
    tell_owner: bool = False,
) -> Entry:
    """The same again, as after a lost reply, changes nothing and tells nobody."""
    with town.change() as session:
        db, rules, _ = session
        entry, is_new = add_event(session, dict(given), by, roles)
        work = entry.event
        history = histories.one(db, rules, entry.under)
        assert isinstance(work, Work)
        party = history.responsible(rules.calendar.day(work.at), history.record)
        files.attach(db, "event", entry.id, (f.id for f in own_files(session, photos, by, "image/", "photos")), party)
        if is_new and tell_owner and party != CITY:
            names = context.load(db, rules, [], [entry.under], facilities=[work.facility])
            announcements.queue(
                session, inspection_result(work, party, names), directory(session, [party]).of_party(party), entry.id
            )
        catch_up(session)
        return entry
