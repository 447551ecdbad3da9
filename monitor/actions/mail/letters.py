"""Makes letters for the post, and keeps the exact copy of each. A person asks for each, and a person mails it."""

from collections.abc import Collection
from pathlib import Path
from uuid import uuid4

from monitor.actions.mail.links import base_url, owner_path
from monitor.actions.town import Town
from monitor.ingest.packs import CONFIG
from monitor.ingest.text import read_bytes, read_text
from monitor.ingest.uploads import PDF
from monitor.model.access.staff import Staff
from monitor.model.errors import BadInput
from monitor.model.records.parties import Party
from monitor.notify.letter_pdf import Frame, as_pdf, joined, worded
from monitor.reports.mail.letters import WaitingLetter, for_event, standing, waiting
from monitor.store.access import audit
from monitor.store.mail import letters
from monitor.store.records import events, files, histories, records
from monitor.store.session import Session

FOLDER = "letters"
MAX_IN_A_BATCH = 200


def make_for_event(town: Town, event_id: str, by: str, again: bool = False) -> bool:
    """Returns whether the event has a letter. `again` makes a new one, as after a change of address."""
    with town.change() as session:
        entry = events.one(session.db, event_id)
        history = entry and histories.one(session.db, session.rules, entry.under)
        wanted = for_event(session, entry, history) if entry and history and entry in history.standing else None
        if wanted and (again or not letters.where(session.db, event=event_id)):
            _make(session, town.home, wanted, by)
        return bool(wanted)


def print_batch(town: Town, chosen: Collection[str] | None, by: str) -> str | None:
    """`chosen` are the keys of waiting letters and the files of made ones; None is all. Returns the batch's id."""
    with town.view() as session:
        keys = [wanted.key for wanted in waiting(session) if chosen is None or wanted.key in chosen]
    made = []
    for start in range(0, min(len(keys), MAX_IN_A_BATCH), 10):  # A few at a time, to hold up no other writer.
        with town.change() as session:
            made += [
                _make(session, town.home, letter, by)
                for letter in waiting(session)
                if letter.key in keys[start : start + 10]
            ]
    with town.change() as session:
        ready = [row.file for row in standing(session, batch=None) if chosen is None or row.file in (*chosen, *made)]
        if not ready:
            return None
        batch = uuid4().hex[:12]
        letters.put_in_batch(session.db, ready[:MAX_IN_A_BATCH], batch)
        audit.add(session, by, "printed", "letters", batch, str(len(ready[:MAX_IN_A_BATCH])))
        return batch


def batch_pdf(town: Town, batch: str) -> bytes | None:
    with town.view() as session:
        rows = letters.where(session.db, batch=batch)
    return joined(files.path_of(town.home, row.digest).read_bytes() for row in rows) if rows else None


def _make(session: Session, home: Path, wanted: WaitingLetter, by: str) -> str:
    party = records.named(session.db, Party, [wanted.party])[wanted.party]
    name = f"{wanted.template}.txt"
    path = next((one for one in (home / FOLDER / name, CONFIG / FOLDER / name) if one.is_file()), None)
    if not path:
        raise BadInput(f"there is no template {name} in {home / FOLDER}")
    values = wanted.values() | {"party": party.name or party.id, "office": session.rules.settings.office}
    subject, parts = worded(str(path), read_text(path, 1), values)
    pdf = as_pdf(subject, parts, _frame(session, home, wanted, party))
    file = files.add(session, files.write(home, pdf, None), f"{wanted.template}-{session.today}.pdf", PDF, by)
    if not letters.where(session.db, file=file):
        letters.add(session, file, subject, party.id, wanted.entry.id if wanted.entry else None, wanted.covers)
    files.attach(session.db, "letter", wanted.key, [file], party.id)
    audit.add(session, by, "made a letter to", Party.noun, party.id, subject)
    return file


def _frame(session: Session, home: Path, wanted: WaitingLetter, party: Party) -> Frame:
    settings = session.rules.settings
    words = session.rules.calendar.words
    entry = wanted.entry
    names = {person.email: person.name for person in records.every(session.db, Staff).values() if person.name}
    signer = (names.get(entry.recorded_by) or entry.event.by) if entry else None
    reference = entry.id if entry else party.id
    start = base_url(session)
    logo = home / FOLDER / "logo.png"
    lasts = words(session.rules.calendar.day(session.now + settings.link_lasts.length))
    certified = ["By certified mail"] if wanted.is_certified else []
    return Frame(
        office=settings.office,
        letterhead=[*(settings.office_address or "").splitlines(), *filter(None, [settings.office_contact])],
        address=[party.name or party.id, *(party.address or "").splitlines()],
        dateline=[words(session.today), *certified, f"Reference: {reference}"],
        signature=[*filter(None, [signer]), settings.office],
        reference=reference,
        link=start and start + owner_path(session, party.id, None),
        about_link=f"Scan this to see what is due, or to report work. It needs no password, and works until {lasts}.",
        logo=read_bytes(logo, 1) if logo.is_file() else None,
    )
