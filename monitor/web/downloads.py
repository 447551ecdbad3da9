"""Lists and reports as files to download."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from os import SEEK_END
from tempfile import SpooledTemporaryFile
from typing import IO

from fastapi import Response
from fastapi.responses import StreamingResponse

from monitor.ingest.gis_files import LAYER_TYPES
from monitor.ingest.text import MB
from monitor.ingest.uploads import PDF
from monitor.reports.spreadsheets import XLSX, Rows, as_workbook, write_csv, write_workbook

MEDIA_TYPES = {"csv": "text/csv", "xlsx": XLSX}
_TYPES = MEDIA_TYPES | LAYER_TYPES | {"pdf": PDF}


def as_xlsx(rows: Rows) -> bytes:
    return as_workbook({"Sheet": rows})


def as_download(content: bytes, name: str, kind: str) -> Response:
    return Response(content, headers=_headers(name, kind), media_type=_TYPES[kind])


def as_file(rows: Rows, kind: str) -> IO[bytes]:
    """On disk if it is large. It is whole before any is sent, so a slow download holds no transaction open."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(SpooledTemporaryFile(MB))
        if kind == "csv":
            write_csv(rows, file)
        else:
            write_workbook({"Sheet": rows}, file)
        on_failure.pop_all()
    return file


def as_stream(file: IO[bytes], name: str, kind: str) -> Response:
    """Sends a temporary file, and closes it."""
    headers = _headers(name, kind) | {"Content-Length": str(file.seek(0, SEEK_END))}
    return StreamingResponse(_pieces(file), headers=headers, media_type=_TYPES[kind])


def spooled(pieces: Iterable[str], media_type: str, headers: Mapping[str, str] | None = None) -> Response:
    """A long answer that is no download, by the same way."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(SpooledTemporaryFile(MB))
        for piece in pieces:
            file.write(piece.encode())
        on_failure.pop_all()
    return StreamingResponse(_pieces(file), 200, {**(headers or {}), "Content-Length": str(file.tell())}, media_type)


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while piece := file.read(MB):
            yield piece


def _headers(name: str, kind: str) -> dict[str, str]:
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", name)
    return {"Content-Disposition": f'attachment; filename="{name}.{kind}"'}
