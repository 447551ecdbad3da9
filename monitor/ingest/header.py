"""Finds the separator and the header of a table. Each caller says only how it recognises its header.

A file of readings has a preamble that need not be CSV, so it is read line by line, and the first header counts.
A spreadsheet may have any headings, and line breaks in them, so it is read row by row, and the best header counts.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import StringIO
from itertools import chain, islice
from typing import NamedTuple, TypeVar
from unicodedata import normalize

from monitor.ingest.files.workbook import MAX_COLUMNS
from monitor.model.extra import MAX_EXTRA

T = TypeVar("T")

SEPARATORS = ",;\t|"
LINES_SEARCHED = 300
ROWS_SEARCHED = 50
_LONGEST_ROW = 2_500_000
_MAX_CELLS = 250_000
_MAX_FILLED = 20_000
"""In a row. Both are far past the limit of columns, which does not count the empty ones."""
_END = "\uffff"
"""A last line, which ends up inside a cell if that cell is never closed."""


class _TooWide(ValueError):
    pass


class Candidate(NamedTuple):
    """What might be the header, as one separator cuts it."""

    place: int
    """How many lines or rows are above it."""
    separator: str
    cells: list[str]


def recognised(lines: Sequence[str], recognise: Callable[[Candidate], T | None], containing: str = "") -> Iterator[T]:
    """What `recognise` makes of each of the first lines that have the pattern, by the likeliest separator it takes."""
    for place, line in enumerate(lines[:LINES_SEARCHED]):
        if not re.search(containing, line, re.IGNORECASE):
            continue
        for separator, cells in splits(line):
            found = recognise(Candidate(place, separator, cells))
            if found is not None:
                yield found
                break


def best_header(text: str, count_known: Callable[[Sequence[str]], int], separators: str = SEPARATORS) -> Candidate:
    """The row with the most known headings. Where separators tie, the one that fills the most cells wins."""
    best = [_best_row(text, separator, count_known) for separator in separators]
    return max(best, key=lambda row: (count_known(_filled(row)), len(_filled(row))))


def splits(line: str) -> Iterator[tuple[str, list[str]]]:
    """Each way of cutting a line into two or more cells, the likeliest first."""
    line = normalize("NFKC", line)
    for separator in sorted((one for one in SEPARATORS if one in line), key=line.count, reverse=True):
        cells = [cell.strip() for cell in next(_cut([line], separator))]
        if len(cells) > MAX_COLUMNS:
            raise ValueError(f"has more columns than the limit of {MAX_COLUMNS}")
        if len(cells) > 1:
            yield separator, cells


def numbered_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    size = 0

    def lines() -> Iterator[str]:
        nonlocal size
        for line in chain(StringIO(text, newline=None), [_END]):
            size += len(line)
            if size > _LONGEST_ROW:  # Before it is cut, when it would take twenty times the room.
                raise ValueError(f"row {number + 1} is longer than the limit of {_LONGEST_ROW:,} characters")
            yield line

    try:
        for number, cells in enumerate(_cut(lines(), separator), 1):
            size = 0
            if cells and cells[-1].endswith(_END) and cells != [_END]:
                raise ValueError(f"row {number} has a quotation mark that is never closed")
            if len(cells) > _MAX_CELLS or len(cells) - cells.count("") > _MAX_FILLED:
                raise _TooWide(f"has more columns than the limit of {MAX_EXTRA}")
            yield number, [cell and clean(cell) for cell in cells if cell != _END]
    except csv.Error:
        raise ValueError(f"row {number + 1} has a quotation mark that is never closed, or a huge cell") from None


def clean(cell: str) -> str:
    """Without the wrapping by which people keep Excel from changing a number."""
    cell = re.sub(r"\r\n?|_x000D_\n?", "\n", cell).replace("\xa0", " ").strip(" \t\n\u200b\ufeff")
    found = re.fullmatch(r'="([^"]*)"|\'([-+=@0-9][^\']*)', cell)
    return found[1] or found[2] or "" if found else cell


def _best_row(text: str, separator: str, count_known: Callable[[Sequence[str]], int]) -> Candidate:
    rows = []
    try:
        for number, cells in islice(numbered_rows(text, separator), ROWS_SEARCHED):
            rows.append(Candidate(number - 1, separator, cells))
    except _TooWide:
        raise
    except ValueError:
        pass  # It is reported if this turns out to be the separator.
    widest = max((len(_filled(row)) for row in rows), default=0)
    wide = [row for row in rows if _filled(row) and 2 * len(_filled(row)) >= widest]  # A title is narrow.
    nothing = Candidate(0, separator, [])
    return max(wide, key=lambda row: (count_known(_filled(row)), len(_filled(row)) > 1), default=nothing)


def _filled(row: Candidate) -> list[str]:
    return [cell for cell in row.cells if cell]


def _cut(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)
