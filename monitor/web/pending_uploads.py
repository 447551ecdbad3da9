"""Carries an upload from one step of a form to the next."""

from fastapi import HTTPException
from starlette.datastructures import UploadFile

from monitor.store.records import pending_uploads
from monitor.web.page_request import PageRequest


def uploaded(request: PageRequest, field: str) -> tuple[str, bytes] | None:
    file = request.form.get(field)
    if not isinstance(file, UploadFile) or not file.filename:
        return None
    return "".join(filter(str.isprintable, file.filename))[-100:], file.file.read()


def hold(request: PageRequest, content: bytes) -> str:
    return pending_uploads.put(request.town.home, content, request.by, request.town.clock())


def held(request: PageRequest) -> bytes:
    """The one that the address names."""
    content = pending_uploads.get(request.town.home, request.query("file"), request.by, request.town.clock())
    if content is None:
        raise HTTPException(404, "That upload is no longer here, since each is kept for only a day. Send it again.")
    return content
