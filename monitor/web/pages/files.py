"""Serves uploads. Nothing that a user sent is ever served as a page."""

from fastapi import Response
from fastapi.responses import FileResponse

from monitor.ingest.uploads import ending_of
from monitor.reports.holdings import may_open
from monitor.store import files
from monitor.web.guard import ANY_ROLE, OWNER, Here, Pages
from monitor.web.visit import Visit, found

router = Pages()
_HEADERS = {"Content-Security-Policy": "default-src 'none'; sandbox", "Cache-Control": "private, max-age=3600"}


@router.page("/file", ANY_ROLE)
def staff_file(here: Here) -> Response:
    return _send(here)


@router.page("/owner/{secret}/file", OWNER)
def owner_file(here: Here) -> Response:
    with here.town.view() as session:
        found(may_open(session, here.owner.party, here.query("id")) or None)
    return _send(here)


def _send(here: Visit) -> Response:
    with here.town.view() as session:
        file = found(files.named(session.db, [here.query("id")]).get(here.query("id")))
    display = file.media_type.startswith("image/") and not here.query("original")
    path = files.path_of(here.town.home, file.digest, display)
    found(path.is_file() or None)
    if display:
        return FileResponse(path, headers=_HEADERS, media_type="image/jpeg")
    name = (file.name.rpartition(".")[0] or file.name) + ending_of(file.media_type)  # Whatever it was called.
    return FileResponse(path, headers=_HEADERS, media_type=file.media_type, filename=name)
