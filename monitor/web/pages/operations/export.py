"""The full export."""

from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from monitor.actions.operations.export.write import write_export
from monitor.web.guard import ADMIN, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long

router = Pages()


@router.form("/export", ADMIN)
@may_take_long("Export")
def export_everything(request: CurrentRequest) -> Response:
    if request.http.method != "POST":
        return request.render("operations/export.html", "Export everything")
    town = request.town
    # In the home, since the system's own folder is often too small for a town's photos.
    folder = TemporaryDirectory(prefix="export-", dir=town.home)
    path = Path(folder.name) / f"stormwater-export-{town.rules.calendar.day(town.clock())}.zip"
    write_export(town, path, request.by)
    cleanup = BackgroundTask(folder.cleanup)  # If this is never reached, the folder goes when it is collected.
    return FileResponse(path, media_type="application/zip", filename=path.name, background=cleanup)
