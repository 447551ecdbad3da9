"""Serves uploads. Nothing that a user sent is ever served as a page."""

from fastapi import Response
from fastapi.responses import FileResponse

from monitor.ingest.uploads import ending_of
from monitor.reports.owners.owner_view import may_open
from monitor.store.records import files
from monitor.web.guard import ANY_ROLE, OWNER, CurrentRequest, Pages
from monitor.web.page_request import PageRequest, found

router = Pages()
_HEADERS = {"Content-Security-Policy": "default-src 'none'; sandbox", "Cache-Control": "private, max-age=3600"}


@router.page("/file", ANY_ROLE)
def staff_file(request: CurrentRequest) -> Response:
    return _send(request)


@router.page("/owner/{secret}/file", OWNER)
def owner_file(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        found(may_open(session, request.owner.party, request.query("id")) or None)
    return _send(request)


def _send(request: PageRequest) -> Response:
    with request.town.view() as session:
        file = found(files.named(session.db, [request.query("id")]).get(request.query("id")))
    display = file.media_type.startswith("image/") and not request.query("original")
    path = files.path_of(request.town.home, file.digest, display)
    found(path.is_file() or None)
    if display:
        return FileResponse(path, headers=_HEADERS, media_type="image/jpeg")
    name = (file.name.rpartition(".")[0] or file.name) + ending_of(file.media_type)  # Whatever it was called.
    return FileResponse(path, headers=_HEADERS, media_type=file.media_type, filename=name)
