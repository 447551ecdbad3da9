"""An answer that is too long for memory."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

from fastapi.responses import StreamingResponse

from monitor.ingest.text import MB


def spooled(
    pieces: Iterable[str | bytes], media_type: str, headers: Mapping[str, str] | None = None
) -> StreamingResponse:
    """It is all written before any is sent, so a slow reader holds no connection, and a failure gets its own status."""
    file = SpooledTemporaryFile(MB)  # noqa: SIM115  It is closed once it has been sent.
    try:
        for piece in pieces:
            file.write(piece.encode() if isinstance(piece, str) else piece)
    except BaseException:
        file.close()
        raise
    return StreamingResponse(_sent(file), 200, {**(headers or {}), "Content-Length": str(file.tell())}, media_type)


def _sent(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, MB // 4), b"")
