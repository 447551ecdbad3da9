"""Sends each owner its yearly letter: by email, or else as one batch for the post."""

from dataclasses import replace
from typing import NamedTuple
from uuid import uuid4

from monitor import progress
from monitor.actions.mail.letters import MAX_IN_A_BATCH, print_into
from monitor.actions.obligations.reconcile import make_way
from monitor.actions.town import Town
from monitor.model.errors import BadInput, inside
from monitor.model.fields import as_text
from monitor.notify.owners.wording import yearly
from monitor.reports.mail.wanted_letters import WaitingLetter
from monitor.reports.owners.yearly_letters import Way, YearlyLetter, each_letter
from monitor.store.access import audit
from monitor.store.database import batches
from monitor.store.mail import announcements, letters
from monitor.store.session import Session

_AT_ONCE = 200


class Sent(NamedTuple):
    mailed: int
    printed: int
    batch: str


def send_yearly_letters(town: Town, year: int, note: str, by: str) -> Sent:
    """Nobody gets a year's letter twice, so doing it again reaches only those who were left out."""
    with inside("note"):
        note = as_text(note) if note else ""
    make_way(town)
    with town.view() as session:
        if year != session.today.year:
            raise BadInput("The year has changed since this page was opened. Open it again.")
        # Only a letter for the post keeps the obligations that it lists.
        every = [one if one.way == "post" else replace(one, listed=[]) for one in each_letter(session)]
    mailed = 0
    for some in progress.counted("Queueing the mails", list(batches(_unsent(every, "email"), _AT_ONCE))):
        mailed += _mail(town, some, note, by)
    batch = uuid4().hex[:12]
    printed = 0
    for one in progress.counted("Making the letters", _unsent(every, "post")[:MAX_IN_A_BATCH]):
        with town.change() as session:  # One at a time, to hold up no other writer.
            if one.key not in letters.reminded_of(session.db, [one.party.id]):
                print_into(session, town.home, _for_the_post(session, one, note), batch, by)
                printed += 1
    return Sent(mailed, printed, batch)


def _mail(town: Town, some: list[YearlyLetter], note: str, by: str) -> int:
    with town.change() as session:
        sent = announcements.named(session.db, (one.key for one in some))  # By someone else, just now.
        unsent = [one for one in some if one.key not in sent]
        for one in unsent:
            said = yearly(one.party.id, one.year, one.facilities, one.duties, one.needs_engineer, note)
            announcements.queue_as(session, one.key, said, one.party.emails_on(session.today))
        if unsent:
            audit.add(session, by, "sent", "yearly letters", str(unsent[0].year), str(len(unsent)))
        return len(unsent)


def _unsent(every: list[YearlyLetter], way: Way) -> list[YearlyLetter]:
    return [one for one in every if one.way == way and not one.is_sent]


def _for_the_post(session: Session, letter: YearlyLetter, note: str) -> WaitingLetter:
    day = session.rules.calendar.day
    # As a reminder's, so that a mistake in it is noticed. The mark keeps it from standing in for that reminder.
    covers = [f"{one.id} {day(one.due)} yearly {one.status(session.now)}" for one in letter.listed]
    values = {"year": letter.year, "facilities": letter.facilities, "duties": letter.duties, "note": note}
    values["needs_engineer"] = letter.needs_engineer
    return WaitingLetter(letter.key, "yearly", "Yearly letter", letter.party.id, [letter.key, *covers], lambda: values)
