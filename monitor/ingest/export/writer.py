"""Writes an export's files into a new folder or ZIP, with a checksum of each."""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import datetime
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from monitor.ingest.export.names import CHECKSUMS, is_zip
from monitor.model.errors import BadInput

_Open = Callable[[str], AbstractContextManager[IO[bytes]]]


class Writer:
    def __init__(self, open_file: _Open) -> None:
        self._open = open_file
        self.checksums: dict[str, str] = {}

    def put(self, name: str, content: str | bytes) -> None:
        self.put_all(name, [content])

    def put_all(self, name: str, pieces: Iterable[str | bytes]) -> None:
        checksum = sha256()
        with self._open(name) as file:
            for piece in pieces:
                data = piece.encode() if isinstance(piece, str) else piece
                checksum.update(data)
                file.write(data)
        self.checksums[name] = checksum.hexdigest()

    def put_rows(self, name: str, rows: Iterable[Mapping[str, object]]) -> None:
        """As JSON Lines, in which no user's text can be taken for a formula."""
        as_json = json.JSONEncoder(ensure_ascii=False).encode
        self.put_all(name, (as_json({k: v for k, v in row.items() if v is not None}) + "\n" for row in rows))


@contextmanager
def new_export(path: Path, made: datetime) -> Iterator[Writer]:
    """Overwrites nothing, and leaves nothing behind if it fails. Only its owner can read it."""
    with ExitStack() as undo:
        with ExitStack() as opened:
            try:
                writer = Writer(_new_zip(path, made, opened, undo) if is_zip(path) else _new_folder(path, undo))
            except FileExistsError:
                raise BadInput(f"{path}: is already there, and an export overwrites nothing") from None
            except OSError as error:
                raise BadInput(f"{path}: {error.strerror}") from None
            yield writer
            writer.put(CHECKSUMS, "".join(f"{digest}  {name}\n" for name, digest in writer.checksums.items()))
        undo.pop_all()


def _new_zip(path: Path, made: datetime, opened: ExitStack, undo: ExitStack) -> _Open:
    file = opened.enter_context(open(path, "xb", opener=partial(os.open, mode=0o600)))  # noqa: SIM115
    undo.callback(path.unlink)
    archive = opened.enter_context(ZipFile(file, "w"))

    def open_member(name: str) -> IO[bytes]:
        member = ZipInfo(name, made.timetuple()[:6])
        member.compress_type = ZIP_STORED if name.startswith("files/") else ZIP_DEFLATED  # Photos do not shrink.
        return archive.open(member, "w", force_zip64=name.endswith(".jsonl"))  # Only these have no largest size.

    return open_member


def _new_folder(path: Path, undo: ExitStack) -> _Open:
    if path.is_dir() and not any(path.iterdir()):
        undo.callback(path.mkdir, mode=path.stat().st_mode, exist_ok=True)
    else:
        path.mkdir(mode=0o700)
    undo.callback(shutil.rmtree, path, ignore_errors=True)

    def open_file(name: str) -> IO[bytes]:
        (path / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return open(path / name, "xb", opener=partial(os.open, mode=0o600))

    return open_file
