"""Work recorded on a page, with its photos. The owner is told the result of an inspection."""

from collections.abc import Collection, Mapping, Sequence

from monitor.actions.inspections.continuing import Again, seen_again, with_still_open
from monitor.actions.mail.directory import directory
from monitor.actions.obligations.reconcile import follow_up
from monitor.actions.records.events import add_event, its_site
from monitor.actions.records.uploads import own_files
from monitor.actions.town import Town
from monitor.model.events.entries import Entry
from monitor.model.events.obligations import Work
from monitor.model.fields import Role
from monitor.model.records.parties import CITY
from monitor.notify.announcements import inspection_result
from monitor.store.mail import announcements
from monitor.store.records import context, files, histories
from monitor.store.session import Session


def record_work(
    town: Town,
    given: Mapping[str, object],
    photos: Sequence[str],
    by: str,
    roles: Collection[Role],
    tell_owner: bool = False,
) -> Entry:
    """The same again, as after a lost reply, changes nothing and tells nobody."""
    with town.change(about=its_site(town, with_still_open(given, []))) as session:
        db, rules, _ = session
        again = seen_again(session, given)
        entry, is_new = add_event(session, with_still_open(given, again), by, roles)
        work = entry.event
        history = histories.one(db, rules, entry.under)
        assert isinstance(work, Work)
        party = history.answerable(rules.calendar.day(work.at), history.record)
        files.attach(db, "event", entry.id, (f.id for f in own_files(session, photos, by, "image/", "photos")), party)
        if is_new:
            _allow_more_time(session, work, again, by, roles)
        if is_new and tell_owner and party != CITY:
            names = context.load(db, rules, [], [entry.under], facilities=[work.facility])
            announcements.queue(
                session, inspection_result(work, party, names), directory(session, [party]).of_party(party), entry.id
            )
        follow_up(session, entry.under)
        return entry


def _allow_more_time(session: Session, work: Work, again: Sequence[Again], by: str, roles: Collection[Role]) -> None:
    """A later date for a problem that is still open is an extension, so that its first deadline stays on record."""
    for finding, owed in again:
        if finding.due and not owed.outcome and session.rules.calendar.end(finding.due) > owed.deadline:
            which = {"under": owed.under, "duty": owed.duty, "obligations": [owed.id]}
            given = work.model_dump(mode="json", include={"at", "by"}) | {"until": finding.as_dict()["due"]}
            add_event(session, {"type": "extension", "confirmed": True} | which | given, by, roles)
