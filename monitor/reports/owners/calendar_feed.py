"""A party's deadlines as an iCalendar feed."""

from datetime import datetime, timedelta
from hashlib import sha256

from icalendar import Calendar, Event

from monitor.model.calendar import DAY
from monitor.model.records.parties import Party
from monitor.reports.owners.owner_view import owner_view
from monitor.store import meta
from monitor.store.session import Session


def feed(session: Session, party: Party) -> bytes:
    """It holds no link to the party's page, because calendars get shared."""
    own = owner_view(session, party)
    office = session.rules.settings.office
    town = meta.get(session.db, "town")
    calendar = Calendar()
    calendar.add("prodid", "-//stormwater-monitor//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", f"Stormwater: {party.name or party.id}")
    for owed in {o.id: o for o in [*own.outlook.coming, *own.unclosed]}.values():
        event = Event()
        event.add("uid", f"{sha256(f'{town} {owed.id}'.encode()).hexdigest()[:32]}@stormwater-monitor")
        event.add("dtstamp", session.now.replace(microsecond=0))
        event.add("summary", f"{'Overdue' if owed.deadline < session.now else 'Due'}: {' '.join(owed.task.split())}")
        event.add("location", own.context.where(owed))
        event.add("description", f"Under: {own.context.authority(owed)}\nQuestions: {office}")
        event.add("transp", "TRANSPARENT")
        if isinstance(owed.due, datetime):
            event.add("dtstart", owed.due.replace(microsecond=0) - timedelta(minutes=30))
            event.add("dtend", owed.due.replace(microsecond=0))
        else:
            event.add("dtstart", owed.due)
            event.add("dtend", owed.due + DAY)
        calendar.add_component(event)
    return bytes(calendar.to_ical())
