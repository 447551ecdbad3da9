"""Tables as files for a spreadsheet, in which users' text stays text. No more than a few rows are held at once."""

import csv
import pickle
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from decimal import Decimal
from functools import cache
from io import BytesIO, TextIOWrapper
from itertools import chain, islice, zip_longest
from typing import IO, Any

from monitor.model.errors import BadInput

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_SHEET_ROWS = 1_048_576
_MEASURED_ROWS = 1000
Line = Sequence[str | int | Decimal]
Rows = Iterable[Line]


def as_csv(rows: Rows) -> bytes:
    file = BytesIO()
    write_csv(rows, file)
    return file.getvalue()


def as_workbook(sheets: Mapping[str, Rows], keeps_lines: bool = False) -> bytes:
    file = BytesIO()
    write_workbook(sheets, file, keeps_lines)
    return file.getvalue()


def write_csv(rows: Rows, file: IO[bytes]) -> None:
    text = TextIOWrapper(file, "utf-8-sig", newline="")
    csv.writer(text).writerows([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    text.detach()


def write_workbook(sheets: Mapping[str, Rows], file: IO[bytes], keeps_lines: bool = False) -> None:
    """Text is marked as text, so 007 keeps its zeros and nothing is a formula."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    try:
        for title, rows in sheets.items():
            _fill(book.create_sheet(title), iter(rows), keeps_lines)
    finally:
        book.save(file)  # Nothing else deletes the sheets' temporary files.


def sorted_on_disk(
    keyed: Iterable[tuple[float, str, list[str | Decimal]]], down: bool
) -> Iterator[list[str | Decimal]]:
    """Each row comes after its two keys. Equals stay in the order given."""
    way = "DESC" if down else "ASC"
    with closing(sqlite3.connect("")) as scratch:
        scratch.execute("CREATE TABLE line (number, words, cells)")
        lines = ((number, words, pickle.dumps(row)) for number, words, row in keyed)
        scratch.executemany("INSERT INTO line VALUES (?, ?, ?)", lines)
        for (cells,) in scratch.execute(f"SELECT cells FROM line ORDER BY number {way}, words {way}, rowid"):
            yield pickle.loads(cells)


def _fill(sheet: Any, rows: Iterator[Line], keeps_lines: bool) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    first = list(islice(rows, _MEASURED_ROWS))
    for across, values in enumerate(zip_longest(*first, fillvalue=""), 1):
        column = sheet.column_dimensions[get_column_letter(across)]
        column.width = min(max(column.width, *(len(str(value)) + 3 for value in values)), 60)
    sheet.freeze_panes = "A2"

    @cache
    def blank(across: int, style: str) -> Any:
        """A row is written as soon as it is added, so the next can use its cells again."""
        cell = WriteOnlyCell(sheet)
        cell.number_format = style
        return cell

    def filled(across: int, value: str | int | Decimal) -> Any:
        if isinstance(value, str):
            cell = blank(across, "@")
            cell.value = value if value.isprintable() else _printable(value, keeps_lines)
            cell.data_type = "s"
        else:
            cell = blank(across, "#,##0" if Decimal(value).as_tuple().exponent == 0 else "#,##0.00")
            cell.value = value
        return cell

    for down, row in enumerate(chain(first, rows), 1):
        if down > MAX_SHEET_ROWS:
            raise BadInput(f"A sheet holds at most {MAX_SHEET_ROWS:,} rows. Ask for fewer, or for a CSV file.")
        sheet.append([filled(across, value) for across, value in enumerate(row)])


def _printable(text: str, keeps_lines: bool) -> str:
    return "".join(c if c.isprintable() or (keeps_lines and c == "\n") else " " for c in text)


def _inert(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
