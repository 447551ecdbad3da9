"""A file's text, some rows at a time, so that it is never all in memory twice."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections.abc import Iterator
from typing import AnyStr

from monitor.ingest.text import MB, decoded

_BLOCK = 2 * MB


def blocks_of(content: bytes | str) -> Iterator[str]:
    """Each is of whole lines, with one kind of line break. There is at least one."""
    if isinstance(content, bytes) and content.startswith((BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)):
        content = decoded(content, stray_nuls=True)
    blocks = _cut(content, "\n", "\r", "\0") if isinstance(content, str) else _decoded(content)
    return (block.replace("\r\n", "\n").replace("\r", "\n") for block in blocks)


def _decoded(content: bytes) -> Iterator[str]:
    for place, block in enumerate(_cut(content, b"\n", b"\r", b"\0")):
        yield decoded(block, stray_nuls=not place)


def _cut(content: AnyStr, line_feed: AnyStr, carriage_return: AnyStr, padding: AnyStr) -> Iterator[AnyStr]:
    content = content.rstrip(padding) if len(content) > _BLOCK else content
    start = 0
    while len(content) - start > _BLOCK:
        end = start + _BLOCK
        end = content.rfind(line_feed, start, end) + 1 or content.rfind(carriage_return, start, end - 1) + 1
        if not end:
            raise ValueError(f"has a row longer than the limit of {_BLOCK // MB} MB; is it a table of readings?")
        yield content[start:end]
        start = end
    yield content[start:]
