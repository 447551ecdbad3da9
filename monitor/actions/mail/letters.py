"""Makes letters for the post, and keeps the exact copy of each. A person asks for each, and a person mails it."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from monitor import progress
from monitor.actions.mail.links import base_url, owner_path
from monitor.actions.mail.reconcile import note_reminders
from monitor.actions.obligations.reconcile import follow_up, make_way, reconcile_briefly
from monitor.actions.town import Town
from monitor.ingest.packs import CONFIG
from monitor.ingest.text import read_bytes, read_text
from monitor.ingest.uploads import PDF
from monitor.model.errors import BadInput
from monitor.model.records.parties import Party
from monitor.notify.letter_pdf import Frame, as_pdf, joined, worded
from monitor.reports.mail.letter_copies import facts_of, is_current
from monitor.reports.mail.letter_values import Values
from monitor.reports.mail.letters import EventLetter, corrections, of_entries, reminders, waiting
from monitor.reports.mail.wanted_letters import WaitingLetter
from monitor.reports.records.references import reference_of
from monitor.store.access import audit
from monitor.store.access.roster import roster
from monitor.store.database import PATIENCE
from monitor.store.mail import letters
from monitor.store.obligations import reconcile_queue
from monitor.store.records import events, files, histories, records
from monitor.store.session import Session

FOLDER = "letters"
MAX_IN_A_BATCH = 200
_ROUNDS = 3


def make_for_event(town: Town, event_id: str, by: str, again: bool = False, even_if_late: bool = False) -> bool:
    """Returns whether the event has a letter. `again` makes a new copy, which takes the place of one that waits."""
    with town.change() as session:
        letter = _of_event(session, event_id)
        if not letter or not letter.wanted or not (again or letter.is_of_use):
            return False
        if again or not letter.copies:
            if letter.needs_correcting:
                raise BadInput(
                    "The letter that went out is outdated. Print its correction, or say that none is needed."
                )
            lateness = letter.wanted.lateness(session)
            if lateness and not even_if_late:
                raise BadInput(f"{lateness} The entry's page can make it all the same.")
            _make(session, town.home, letter.wanted, by)
            reconcile_queue.mark(session.db, "under", [letter.entry.under])
            follow_up(session)
        return True


def remake_waiting(town: Town, under: str, by: str) -> int:
    """Returns how many copies the facts had left behind. Printing sees to any that this does not."""
    with town.view() as session:
        noted = letters.made_for(session.db, (row.event for row in letters.unmade(session.db) if row.under == under))
    remade = 0
    for event_id in sorted(noted):
        with suppress(BadInput), town.change() as session:
            letter = _of_event(session, event_id)
            wanted = letter.wanted if letter and letter.is_waiting and letter.has_stale_draft(session) else None
            if wanted and not wanted.lateness(session):
                _make(session, town.home, wanted, by)
                remade += 1
    return remade


def print_batch(town: Town, chosen: Collection[str] | None, by: str) -> str | None:
    """Returns the batch's id. `chosen` are letters' keys, or their copies' files; None is all that need no thought."""
    make_way(town)
    with town.view() as session:
        if chosen is None:
            wanted = [letter for letter in waiting(session) if not letter.lateness(session)]
        else:
            by_file = (f"event {copy.event}" for copy in letters.where(session.db, batch=None) if copy.file in chosen)
            named = {*chosen, *by_file}
            wanted = [letter for letter in _on_offer(session) if letter.key in named]
    wanted = wanted[:MAX_IN_A_BATCH]
    ready: dict[str, WaitingLetter] = {}
    unmade = wanted
    for _ in range(_ROUNDS):  # The facts may change while the copies are made.
        for letter in progress.counted("Making the letters", unmade):
            _make_if_on_offer(town, letter, by)
        make_way(town)
        ready, unmade = _copies_of(town, {letter.key for letter in wanted})
        if not unmade:
            break
    return _put_in_batch(town, ready, by)


def _make_if_on_offer(town: Town, letter: WaitingLetter, by: str) -> None:
    """One to a transaction, to hold up no other writer."""
    with town.change() as session:
        if letter.entry:
            found = _of_event(session, letter.entry.id)
            offered = [found.wanted if found.is_waiting else None, *found.corrections] if found else []
        else:
            offered = [*(corrections(session) if letter.corrects else reminders(session))]
        for one in offered:
            if one and one.key == letter.key and not _current_copy(session, one):
                _make(session, town.home, one, by)


def _copies_of(town: Town, keys: Collection[str]) -> tuple[dict[str, WaitingLetter], list[WaitingLetter]]:
    """Of those still on offer: the ones with a current copy, by its file, and the others."""
    with town.view() as session:
        found = [(_current_copy(session, letter), letter) for letter in _on_offer(session) if letter.key in keys]
    return {file: letter for file, letter in found if file}, [letter for file, letter in found if not file]


def _put_in_batch(town: Town, ready: Mapping[str, WaitingLetter], by: str) -> str | None:
    with town.change() as session:
        db = session.db
        unsent = [file for file in ready if not letters.where(db, file=file)[0].state]  # By someone else, just now.
        if not unsent:
            return None
        batch = uuid4().hex[:12]
        letters.put_in_batch(db, unsent, batch)
        audit.add(session, by, "printed", "letters", batch, str(len(unsent)))
        reconcile_queue.mark(db, "under", (letter.entry.under for letter in ready.values() if letter.entry))
        note_reminders(session, (letter.party for letter in ready.values() if not letter.entry))
    reconcile_briefly(town, PATIENCE)
    return batch


def print_into(session: Session, home: Path, letter: WaitingLetter, batch: str, by: str) -> None:
    """For a letter that is not among those that wait."""
    letters.put_in_batch(session.db, [_make(session, home, letter, by)], batch)


def let_stand(town: Town, key: str, digest: str, by: str) -> None:
    """Says that an outdated letter needs no correction. `digest` is that of the mistake which the person saw."""
    make_way(town)
    with town.change() as session:
        mistake = next((letter.corrects for letter in corrections(session) if letter.key == key), None)
        if not mistake or mistake.digest != digest:
            raise BadInput("Things have changed since that page was opened. Look at the letter again.")
        letters.let_stand(session.db, mistake.copy.file, digest)
        audit.add(session, by, "sent no correction to", Party.noun, mistake.copy.party, mistake.copy.subject)
        entry = events.one(session.db, mistake.copy.event or "")
        reconcile_queue.mark(session.db, "under", [entry.under] if entry else [])
        follow_up(session)


def batch_pdf(town: Town, batch: str) -> bytes | None:
    with town.view() as session:
        rows = letters.where(session.db, batch=batch)
    return joined(files.path_of(town.home, row.digest).read_bytes() for row in rows) if rows else None


def _of_event(session: Session, event_id: str) -> EventLetter | None:
    entry = events.one(session.db, event_id)
    follow_up(session, *([entry.under] if entry else []))
    found = histories.load(session.db, session.rules, [entry.under] if entry else [])
    return next(iter(of_entries(session, found.values(), [event_id])), None)


def _on_offer(session: Session) -> list[WaitingLetter]:
    return [*waiting(session), *corrections(session)]


def _current_copy(session: Session, letter: WaitingLetter) -> str | None:
    copies = letters.where(session.db, event=letter.entry.id if letter.entry else None, party=letter.party)
    return copies[-1].file if copies and not copies[-1].state and is_current(session, copies[-1], letter) else None


def _make(session: Session, home: Path, wanted: WaitingLetter, by: str) -> str:
    party = records.named(session.db, Party, [wanted.party])[wanted.party]
    facts = facts_of(session, wanted)
    subject, parts = _worded(home, wanted.template, facts) if wanted.template else ("", [])
    if wanted.corrects:
        earlier = wanted.corrects.copy
        sent = session.rules.calendar.words(session.rules.calendar.day(earlier.made_at))
        about = {"subject": subject, "earlier": earlier.subject, "sent": sent}
        subject, preface = _worded(home, "correction", facts | about)
        parts = preface + parts
    pdf = as_pdf(subject, parts, _frame(session, home, wanted, party))
    name = f"{'correction' if wanted.corrects else wanted.template}-{session.today}.pdf"
    file = files.add(session, files.write(home, pdf, None), name, PDF, by)
    if not letters.where(session.db, file=file):
        letters.add(session, file, subject, party.id, wanted.entry.id if wanted.entry else None, wanted.covers, facts)
    files.attach(session.db, "letter", wanted.key, [file], party.id)
    audit.add(session, by, "made a letter to", Party.noun, party.id, subject)
    return file


def _worded(home: Path, template: str, facts: Values) -> tuple[str, list[dict[str, Any]]]:
    name = f"{template}.txt"
    path = next((one for one in (home / FOLDER / name, CONFIG / FOLDER / name) if one.is_file()), None)
    if not path:
        raise BadInput(f"there is no template {name} in {home / FOLDER}")
    return worded(str(path), read_text(path, 1), facts)


def _frame(session: Session, home: Path, wanted: WaitingLetter, party: Party) -> Frame:
    settings = session.rules.settings
    words = session.rules.calendar.words
    entry = wanted.entry
    signer = (roster(session.db).name_of(entry.recorded_by, entry.recorded_at) or entry.event.by) if entry else None
    reference = reference_of(entry.id) if entry else party.id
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
