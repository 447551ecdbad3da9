"""Carries an upload from one step of a form to the next."""

from fastapi import HTTPException
from starlette.datastructures import UploadFile

from monitor.store import scratch
from monitor.web.visit import Visit


def uploaded(here: Visit, field: str) -> tuple[str, bytes] | None:
    file = here.form.get(field)
    if not isinstance(file, UploadFile) or not file.filename:
        return None
    return "".join(filter(str.isprintable, file.filename))[-100:], file.file.read()


def hold(here: Visit, content: bytes) -> str:
    return scratch.put(here.town.home, content, here.by, here.town.clock())


def held(here: Visit) -> bytes:
    """The one that the address names."""
    content = scratch.get(here.town.home, here.query("file"), here.by, here.town.clock())
    if content is None:
        raise HTTPException(404, "That upload is no longer here, since each is kept for only a day. Send it again.")
    return content
