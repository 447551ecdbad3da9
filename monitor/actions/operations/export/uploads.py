"""Photos, documents and the copies of letters. A file is found again by its checksum, whatever it is called."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path, PurePosixPath

from monitor.ingest.export.names import file_name
from monitor.ingest.export.reader import Reader
from monitor.ingest.export.writer import Writer
from monitor.ingest.uploads import ending_of
from monitor.notify.letter_pdf import without_code
from monitor.store.access import credentials
from monitor.store.mail import letters
from monitor.store.operations import exported_tables
from monitor.store.operations.exported_tables import Row
from monitor.store.records import files
from monitor.store.session import Session


def write_uploads(out: Writer, session: Session, home: Path, notes: list[str]) -> list[Row]:
    """Returns the rows that describe them."""
    rows = list(exported_tables.rows(session.db, "files", session.rules.calendar.zone))
    opening = _letters_that_open_a_page(session)
    written = set()
    taken = set[str]()
    for row in rows:
        original, small = (files.path_of(home, row["digest"], display) for display in (False, True))
        if not original.is_file():
            notes.append(f"The upload {row['name']!r} is missing from the home folder, and so from the export.")
            continue
        content = without_code(original.read_bytes()) if row["id"] in opening else original.read_bytes()
        digest = sha256(content).hexdigest()
        row["digest"] = digest
        if digest not in written:
            written.add(digest)
            stem = PurePosixPath(row["name"]).stem
            ending = ending_of(row["media_type"])
            out.put(f"files/{file_name(f'{stem[:40]}-{digest[:8]}', taken)}{ending}", content)
            if small.is_file():
                out.put(_small_copy(digest), small.read_bytes())
    if opening:
        notes.append(f"Letters whose QR code still opens an owner's page, and was blanked: {len(opening)}.")
    return rows


def load_uploads(export: Reader, rows: Iterable[Row], home: Path, undo: ExitStack) -> Iterator[str]:
    """Yields the name of each that the export lacks."""
    by_digest = {digest: name for name, digest in export.checksums.items()}
    for row in rows:
        digest = row["digest"]
        name = by_digest.get(digest)
        if not name:
            yield row["name"]
            continue
        for path in (files.path_of(home, digest, display) for display in (False, True)):
            if not path.exists():
                undo.callback(path.unlink, missing_ok=True)
        small = export.content(_small_copy(digest)) if _small_copy(digest) in export.checksums else None
        files.write(home, export.content(name), small)


def _small_copy(digest: str) -> str:
    return f"files/small/{digest}.jpg"


def _letters_that_open_a_page(session: Session) -> set[str]:
    """A letter's link is made in the same instant as the letter."""
    live = {(link.party, link.created_at) for link in credentials.live(session, "owner")}
    return {letter.file for letter in letters.where(session.db) if (letter.party, letter.made_at) in live}
