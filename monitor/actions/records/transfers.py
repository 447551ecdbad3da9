"""Welcomes the party that has taken over."""

from monitor.actions.mail.directory import directory
from monitor.model.events.entries import Entry
from monitor.model.events.records import Transfer
from monitor.model.records.places import Facility
from monitor.notify import announcements as wording
from monitor.store.mail import announcements
from monitor.store.records import context, histories, records
from monitor.store.session import Session


def welcome(session: Session, entry: Entry, transfer: Transfer) -> None:
    """Not for a transfer that is being entered as history."""
    db, rules, _ = session
    history = histories.one(db, rules, entry.under)
    if history.is_news(entry) and history.responsible(session.today, history.record) == transfer.to:
        site = history.record.site or ""
        facilities = (facility.id for facility in records.at_site(db, Facility, site))
        names = context.load(db, rules, [], [entry.under], parties=[transfer.to], facilities=facilities)
        recipients = directory(session, [transfer.to]).of_party(transfer.to)
        announcements.queue(session, wording.welcome(transfer, history, names), recipients, entry.id)
