"""Lists and reports as files to download."""

from fastapi import Response

from monitor.ingest.uploads import PDF
from monitor.reports.spreadsheets import XLSX, Rows, as_csv, as_workbook

__all__ = ["MEDIA_TYPES", "as_csv", "as_download", "as_xlsx"]
MEDIA_TYPES = {"csv": "text/csv", "xlsx": XLSX}


def as_xlsx(rows: Rows) -> bytes:
    return as_workbook({"Sheet": rows})


def as_download(content: bytes, name: str, kind: str) -> Response:
    """`name` is ours and not a user's, since it goes into a header as it is."""
    headers = {"Content-Disposition": f'attachment; filename="{name}.{kind}"'}
    return Response(content, media_type=(MEDIA_TYPES | {"pdf": PDF})[kind], headers=headers)
