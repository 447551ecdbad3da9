"""The sheets of an XLSX workbook, each as the CSV that it would be saved as."""

import csv
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from io import BytesIO, StringIO
from zipfile import ZipFile

from monitor.ingest.text import MB

LARGEST_UNPACKED_MB = 200
MOST_ROWS, MOST_COLUMNS = 1_048_576, 500


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def sheets(content: bytes) -> dict[str, str]:
    """The visible ones that hold anything. A formula gives the value that was last saved for it."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles, which are not read.
            return {name: text for name, text in _sheets(content) if text.strip(",\r\n")}
    except _TooLarge as error:
        raise ValueError(str(error)) from None
    except Exception:  # A damaged file can make openpyxl raise almost anything.
        raise ValueError("is not a whole XLSX workbook; save it again, or as CSV") from None


class _TooLarge(Exception):
    pass


def _sheets(content: bytes) -> Iterator[tuple[str, str]]:
    from openpyxl import load_workbook

    if sum(part.file_size for part in ZipFile(BytesIO(content)).infolist()) > LARGEST_UNPACKED_MB * MB:
        raise _TooLarge(f"unpacks to more than the limit of {LARGEST_UNPACKED_MB} MB; save it as CSV")
    for sheet in load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs state them wrongly.
            writer = csv.writer(text := StringIO())
            for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
                if number > MOST_ROWS or len(row) > MOST_COLUMNS or text.tell() > LARGEST_UNPACKED_MB * MB:
                    raise _TooLarge(f"is past the limit of {MOST_ROWS:,} rows and {MOST_COLUMNS} columns")
                writer.writerow(map(_as_text, row))
            yield sheet.title, text.getvalue()


def serial_time(cell: str) -> datetime | None:
    """A date that has lost its format, and shows as Excel's count of days."""
    if len(cell.partition(".")[0]) == 5 and re.fullmatch(r"[3-6]\d{4}(\.\d+)?", cell):
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(cell) * 86400))
    return None


def _as_text(cell: object) -> str:
    if isinstance(cell, timedelta) or cell == datetime(1900, 1, 1):  # A time of day can be 24:00.
        seconds = round(cell.total_seconds()) if isinstance(cell, timedelta) else 86400
        return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    if isinstance(cell, datetime):  # Excel's times are fractions of a day, a hair off the second.
        cell = (cell + timedelta(seconds=0.5)).replace(microsecond=0)
        return cell.date().isoformat() if cell.time() == time.min else cell.isoformat()
    if isinstance(cell, float):
        return f"{cell:.12g}"
    return "" if cell is None else " ".join(str(cell).split())
