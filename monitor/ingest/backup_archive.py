"""A backup as a file: a ZIP of the database, the home's other files, and a label."""

import json
import os
import shutil
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from monitor.ingest.export.names import RECORDS, stays_inside
from monitor.ingest.text import MB
from monitor.model.errors import BadInput, quoted
from monitor.model.times import in_utc, parse_written

FORMAT = 1
DATABASE = "database.sqlite"
HOME = "home"
_LABEL = "backup.json"
_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError, TypeError, OverflowError)


@dataclass(frozen=True)
class Label:
    made: datetime
    release: str
    from_environment: list[str]
    """The names of the settings that were not in the settings file."""


def pack(path: Path, label: Label, database: Path, files: Mapping[str, Path]) -> None:
    """Only its owner can read it, since the settings may hold passwords."""
    path.touch(mode=0o600)
    with path.open("wb") as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.writestr(_LABEL, json.dumps({"format": FORMAT, **asdict(label), "made": label.made.isoformat()}))
            archive.write(database, DATABASE)
            for name, found in files.items():  # Photos do not shrink.
                archive.write(found, f"{HOME}/{name}", ZIP_STORED if name.startswith("files/") else None)
        file.flush()
        os.fsync(file.fileno())


def unpack(path: Path, folder: Path) -> Label:
    """Each file is checked against its checksum on the way."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    try:
        with file, ZipFile(file) as archive:
            if not all(map(_is_sound, archive.infolist())):
                raise BadZipFile
            label = _label(archive)
            _check_members(archive, shutil.disk_usage(folder).free)
            archive.extractall(folder)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    except _DAMAGE:
        raise BadInput(f"{path}: is damaged, or is not a backup; copy it again, or use an earlier one") from None
    return label


def _is_sound(member: ZipInfo) -> bool:
    """Damage to these would be raised as an OSError, like a fault of the disk."""
    return bool(member.filename) and member.header_offset >= 0 and member.compress_type in (ZIP_STORED, ZIP_DEFLATED)


def _label(archive: ZipFile) -> Label:
    if RECORDS in archive.namelist():
        raise BadInput("is a full export and not a backup; load it with 'monitor import'")
    with archive.open(_LABEL) as file:
        given = json.loads(file.read(MB))
    if given["format"] > FORMAT:
        raise BadInput("was written by a newer release of stormwater-monitor; upgrade to restore it")
    made = in_utc(parse_written(given["made"]), UTC)
    return Label(made, str(given["release"]), [*map(str, given["from_environment"])])


def _check_members(archive: ZipFile, free: int) -> None:
    names = archive.namelist()
    if DATABASE not in names:
        raise BadInput("holds no database")
    stray = next((name for name in names if not stays_inside(name.removesuffix("/"))), None)
    if stray:
        raise BadInput(f"holds {quoted(stray)}, which is not a path inside it")
    # The database is on the disk twice for a moment.
    needed = sum(member.file_size for member in archive.infolist()) + archive.getinfo(DATABASE).file_size
    if needed > free:
        raise BadInput(f"needs {needed // MB:,} MB to restore, and the home's disk has {free // MB:,} MB free")
