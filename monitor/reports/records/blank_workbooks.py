"""A blank workbook for each kind of import."""

from monitor.ingest.sheets.columns import KINDS
from monitor.reports.spreadsheets import as_workbook

_ROWS_READY = 500
"""They are formatted as text, so that Excel leaves 007 alone."""


def blank_workbook(kind: str) -> bytes:
    columns = KINDS[kind]
    guide = [
        (column.label, f"Required. {column.about}" if column.required else column.about, column.example)
        for column in columns
    ]
    guide.append(("Any other", "A column of your own is kept with the record.", ""))
    return as_workbook(
        {
            kind.capitalize(): [[column.label for column in columns], *[[""] * len(columns)] * _ROWS_READY],
            "What to fill in": [("Column", "What to put", "Example"), *guide],
        }
    )
