"""The sheets of an XLSX workbook, each as the CSV that it would be saved as."""

import csv
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from io import BytesIO, StringIO
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

from monitor.ingest.text import MB

if TYPE_CHECKING:
    from openpyxl.cell.read_only import ReadOnlyCell

LARGEST_UNPACKED_MB = 200
LARGEST_STYLES_MB = 8
"""They are read whole, into forty times the memory."""
MAX_ROWS = 1_048_576
MAX_COLUMNS = 500


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def sheets(content: bytes, unpacked_mb: int = LARGEST_UNPACKED_MB, as_shown: bool = False) -> dict[str, str]:
    """The visible ones that hold anything. A formula gives the value that was last saved for it.

    `as_shown` keeps line breaks and the zeros that a format puts in front, and repeats a merged cell down its rows.
    """
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles, which are not read.
            return {name: text for name, text in _sheets(content, unpacked_mb, as_shown) if text.strip('",\r\n')}
    except _TooLarge as error:
        raise ValueError(str(error)) from None
    except Exception:  # A damaged file can make openpyxl raise almost anything.
        raise ValueError("is not a whole XLSX workbook; save it again, or as CSV") from None


class _TooLarge(Exception):
    pass


def _sheets(content: bytes, unpacked_mb: int, as_shown: bool) -> Iterator[tuple[str, str]]:
    from openpyxl import load_workbook

    parts = ZipFile(BytesIO(content)).infolist()
    room = unpacked_mb * MB
    if sum(part.file_size for part in parts) > room:
        raise _TooLarge(f"unpacks to more than the limit of {unpacked_mb} MB; save it as CSV")
    if any(part.filename == "xl/styles.xml" and part.file_size > LARGEST_STYLES_MB * MB for part in parts):
        raise _TooLarge(f"has more formatting than the limit of {LARGEST_STYLES_MB} MB; save it as CSV")
    for sheet in load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs state them wrongly.
            text = StringIO()
            writer = csv.writer(text)
            plain = ([_as_text(cell) for cell in row] for row in sheet.iter_rows(values_only=True))
            for number, row in enumerate(_rows_as_shown(sheet) if as_shown else plain, 1):
                if number > MAX_ROWS or len(row) > MAX_COLUMNS or text.tell() > room:
                    raise _TooLarge(f"is past the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS} columns")
                writer.writerow(row)
            room -= text.tell()
            yield sheet.title, text.getvalue()


def serial_time(cell: str) -> datetime | None:
    """A date that has lost its format, and shows as Excel's count of days."""
    if len(cell.partition(".")[0]) == 5 and re.fullmatch(r"[3-6]\d{4}(\.\d+)?", cell):
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(cell) * 86400))
    return None


def _rows_as_shown(sheet: Any) -> Iterator[list[str]]:
    from openpyxl.utils import coordinate_to_tuple

    with sheet._get_source() as source:  # Its reader of large files gives neither of these two.
        xml = source.read()
    merged = re.findall(rb'mergeCell ref="([A-Z]+\d+):[A-Z]+(\d+)"', xml)
    last_rows = {coordinate_to_tuple(first.decode()): int(last) for first, last in merged}
    unsaved = re.findall(rb'<c r="([A-Z]+\d+)"(?![^<>]*t="str")[^<>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>', xml)
    never_worked_out = {coordinate_to_tuple(name.decode()) for name in unsaved}
    above: dict[int, tuple[int, str]] = {}
    for down, cells in enumerate(sheet.iter_rows(), 1):
        row = {n: "#CALC!" if (down, n) in never_worked_out else _as_shown(cell) for n, cell in enumerate(cells, 1)}
        above = {n: one for n, one in above.items() if one[0] >= down}
        above |= {n: (last_rows[down, n], text) for n, text in row.items() if (down, n) in last_rows}
        row |= {n: text for n, (_, text) in above.items() if any(row.values())}
        yield [row.get(n, "") for n in range(1, max(row, default=0) + 1)]


def _as_shown(cell: "ReadOnlyCell") -> str:
    value = cell.value
    mask = re.sub(r'[\\"]', "", cell.number_format or "")
    if isinstance(value, str):
        return value
    if type(value) is int and value >= 0 and re.fullmatch(r"0+([- ]0+)*", mask):  # Such as a parcel's 0000-00.
        digits = str(value).zfill(mask.count("0"))
        return mask.rjust(len(mask) + len(digits) - mask.count("0"), "0").replace("0", "{}").format(*digits)
    return f"{value:.15g}" if isinstance(value, float) else _as_text(value)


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
