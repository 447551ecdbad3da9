"""Reads an export, from a folder or a ZIP. A ZIP is never unpacked, so no name in it decides where anything goes."""

import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from hashlib import file_digest, sha256
from io import BufferedReader, FileIO
from pathlib import Path
from typing import IO, Any, TypeVar, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from monitor.ingest.documents import LARGEST_MB, Document, parse_document
from monitor.ingest.export.names import CHECKSUMS, RECORDS, stays_inside
from monitor.ingest.text import MB
from monitor.model.errors import BadInput, quoted

T = TypeVar("T")
LARGEST_ZIP_MB = 2048
LARGEST_UNPACKED_MB = 4096
MAX_FILES = 100_000
MAX_GROWTH = 200
ALWAYS_FINE_MB = 100
"""Past that size, a ZIP may unpack to this many times its own. Text gives under 50, and a bomb about 1,000."""
LARGEST_FILE_MB = 100
LONGEST_LINE_MB = LARGEST_FILE_MB
_LARGEST_INDEX = MAX_FILES * 200
_UNPACK_IT = "if you trust it, unpack it and import the folder"
_TOO_MANY = f"holds more than the limit of {MAX_FILES:,} files; {_UNPACK_IT}"
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError, OverflowError)
AS_ORDINARY = f"To load just the records, with no history, delete the line 'export:' from a copy of {RECORDS}."


class Reader:
    def __init__(self, path: Path, open_file: Callable[[str], IO[bytes]]) -> None:
        self.path = path
        self._open_file = open_file

    @cached_property
    def checksums(self) -> dict[str, str]:
        listed = {}
        for number, line in enumerate(self.content(CHECKSUMS).decode(errors="replace").splitlines(), 1):
            found = re.fullmatch(r"([0-9a-f]{64}) [ *](.+)", line)
            if not found or not stays_inside(found[2]):
                raise BadInput(f"{self.path / CHECKSUMS}, line {number}: should be a checksum and a file of the export")
            listed[found[2]] = found[1]
        return listed

    @property
    def identity(self) -> str:
        """The same for a ZIP and the folder that it unpacks to."""
        return sha256(json.dumps(self.checksums, sort_keys=True).encode()).hexdigest()

    def verify(self) -> None:
        for name, digest in self.checksums.items():
            with self._open(name) as file:
                if file_digest(cast(BufferedReader, file), "sha256").hexdigest() != digest:
                    hint = f" {AS_ORDINARY}" if name == RECORDS else ""
                    raise BadInput(f"{self.path / name}: was changed or damaged after the export was made.{hint}")

    def content(self, name: str, most_mb: int = LARGEST_FILE_MB) -> bytes:
        with self._open(name) as file:
            content = file.read(most_mb * MB + 1)
        if len(content) > most_mb * MB:
            raise BadInput(f"{self.path / name}: is larger than the limit of {most_mb} MB")
        return content

    def document(self, name: str) -> Document:
        text = self.content(name, LARGEST_MB).decode("utf-8-sig", "replace")
        return parse_document(self.path / name, text)

    def rows(self, name: str, read: Callable[[dict[str, Any]], T]) -> Iterator[T]:
        """Each line of JSON, as `read` makes it."""
        if name not in self.checksums:
            raise BadInput(f"{self.path / CHECKSUMS}: does not list {name}, so the export is not whole")
        with self._open(name) as file:
            for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE_MB * MB), b""), 1):
                try:
                    if not line.endswith(b"\n"):
                        raise ValueError(f"is cut short, or longer than the limit of {LONGEST_LINE_MB} MB")
                    row = json.loads(line)
                    if not isinstance(row, dict):
                        raise ValueError("should be a set of fields")
                    found = read(row)
                except UnicodeError:
                    raise BadInput(f"{self.path / name}, line {number}: is not UTF-8 text") from None
                except (ValueError, RecursionError, BadInput) as error:
                    raise BadInput(f"{self.path / name}, line {number}: {error}") from None
                yield found

    @contextmanager
    def _open(self, name: str) -> Iterator[IO[bytes]]:
        try:
            try:
                file = self._open_file(name)
            except FileNotFoundError:
                hint = f" Keep its files together. {AS_ORDINARY}" if name == CHECKSUMS else ""
                hint += " If it is a GIS layer, add --as facilities." if name == RECORDS else ""
                raise BadInput(f"{self.path}: is not a whole export, as it has no {name}.{hint}") from None
            with file:
                yield file
        except _DAMAGE:
            raise BadInput(f"{self.path / name}: is damaged; copy or download the ZIP again") from None
        except OSError as error:
            raise BadInput(f"{self.path / name}: {error.strerror}") from None


@contextmanager
def open_export(path: Path) -> Iterator[Reader]:
    if path.is_dir():
        yield Reader(path, partial(_in_folder, path.resolve()))
        return
    try:
        file = _ZipBytes(FileIO(str(path)))
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    with file:
        try:
            archive = _checked_zip(file, path.stat().st_size)
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None
        except (*_DAMAGE, OSError, ValueError):
            raise BadInput(f"{path}: is not a whole ZIP file; copy or download it again") from None
        # A folder that was zipped by hand has its own name in front.
        start = min((n for n in archive.namelist() if n.rpartition("/")[2] == RECORDS), key=len, default=RECORDS)
        yield Reader(path, partial(_in_zip, archive, start.removesuffix(RECORDS)))


class _ZipBytes(BufferedReader):
    """ZipFile reads and parses its whole index before the files in it can be counted."""

    largest_read: int | None = _LARGEST_INDEX

    def read(self, size: int | None = -1, /) -> bytes:
        if size and self.largest_read and size > self.largest_read:
            raise BadInput(_TOO_MANY)
        return super().read(size)


def _checked_zip(file: _ZipBytes, size: int) -> ZipFile:
    """The stated sizes can be relied on, because ZipFile gives no more of a file than is stated."""
    if size > LARGEST_ZIP_MB * MB:
        raise BadInput(f"is larger than the limit of {LARGEST_ZIP_MB:,} MB; {_UNPACK_IT}")
    archive = ZipFile(file)
    file.largest_read = None
    members = archive.infolist()
    if len(members) > MAX_FILES:
        raise BadInput(_TOO_MANY)
    unpacked = sum(member.file_size for member in members)
    if unpacked > LARGEST_UNPACKED_MB * MB:
        raise BadInput(f"unpacks to more than the limit of {LARGEST_UNPACKED_MB:,} MB; {_UNPACK_IT}")
    if unpacked > max(ALWAYS_FINE_MB * MB, MAX_GROWTH * size):
        raise BadInput(f"unpacks to more than the limit of {MAX_GROWTH} times its size; {_UNPACK_IT}")
    for member in members:
        _check_member(member)
    return archive


def _check_member(member: ZipInfo) -> None:
    if not stays_inside(member.filename.removesuffix("/")):
        raise BadInput(f"holds {quoted(member.filename)}, which is not a path inside it")
    if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadInput(f"has a password, or an unusual kind of compression; {_UNPACK_IT}")


def _in_zip(archive: ZipFile, start: str, name: str) -> IO[bytes]:
    try:
        return cast(IO[bytes], BufferedReader(cast(FileIO, archive.open(start + name))))  # For a quick readline.
    except KeyError:
        raise FileNotFoundError from None
    except ValueError:  # Its place in the index is impossible.
        raise BadZipFile from None


def _in_folder(folder: Path, name: str) -> IO[bytes]:
    path = folder / name
    if not path.is_file():
        raise FileNotFoundError
    if not path.resolve().is_relative_to(folder):
        raise BadInput(f"{path}: is a link that leads out of the export")
    return path.open("rb")
