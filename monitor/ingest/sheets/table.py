"""A table as people save it: under a title, with any separator, with gaps and a line of totals."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from io import StringIO
from itertools import chain, islice

from monitor.ingest.files.layout import SEPARATORS
from monitor.ingest.sheets.columns import folded
from monitor.model.extra import MAX_EXTRA

MAX_ROWS = 100_000
MAX_LINES = 1_000_000
HEADER_WITHIN = 50
_END = "\uffff"
"""A last line, which ends up inside a cell if that cell is never closed."""


@dataclass
class Table:
    header: list[str]
    rows: dict[int, dict[str, str]]
    """By the number that the user sees, and without empty cells."""
    noun: str = "row"
    notes: list[str] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)
    sheet: str | None = None
    sheets: Sequence[str] = ()

    def check_size(self) -> None:
        if len(self.header) > MAX_EXTRA:
            raise ValueError(f"has more columns than the limit of {MAX_EXTRA}")
        if len(self.rows) > MAX_ROWS:
            raise ValueError(f"has more {self.noun}s than the limit of {MAX_ROWS:,}; split it")


def table_of(text: str, known: Collection[str], separators: str = SEPARATORS) -> Table:
    """`known` are folded headings, by which the header is told from a title."""
    text = text.rstrip(f"{separators}\r\n ") + "\n"
    if text.count("\n") > MAX_LINES:
        raise ValueError(f"has more lines than the limit of {MAX_LINES:,}; split it")
    headers = {one: _header(text, one, known) for one in separators}
    separator = max(headers, key=lambda one: headers[one][:2])
    place = headers[separator][2]
    lines = _lines(text, separator)
    names = next(islice(lines, -place, None), (0, []))[1]
    rows = dict(islice(((n, cells) for n, cells in lines if any(cells) and cells != names), MAX_ROWS + 1))
    table = Table(_distinct(names), {})
    for number, cells in rows.items():
        if any(cells[len(names) :]):
            table.faults[number] = f"has more cells than the header; put quotes round a cell that holds {separator!r}"
        table.rows[number] = {name: cell for name, cell in zip(table.header, cells, strict=False) if cell}
    unnamed = {name for name, typed in zip(table.header, names, strict=True) if not typed}
    idle = _saying_nothing(unnamed, table.rows.values())
    if idle:
        table.header = [name for name in table.header if name not in idle]
        table.rows = {n: {key: cell for key, cell in row.items() if key not in idle} for n, row in table.rows.items()}
    table.check_size()
    return table


def clean(cell: str) -> str:
    """Without the wrapping by which people keep Excel from changing a number."""
    cell = re.sub(r"\r\n?|_x000D_\n?", "\n", cell).replace("\xa0", " ").strip(" \t\n\u200b\ufeff")
    found = re.fullmatch(r'="([^"]*)"|\'([-+=@0-9][^\']*)', cell)
    return found[1] or found[2] or "" if found else cell


def _lines(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        lines = chain(StringIO(text, newline=None), [_END])
        for number, cells in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), 1):
            if cells and cells[-1].endswith(_END) and cells != [_END]:
                raise ValueError(f"row {number} has a quotation mark that is never closed")
            yield number, [cell and clean(cell) for cell in cells if cell != _END]
    except csv.Error:
        raise ValueError(f"row {number + 1} has a quotation mark that is never closed, or a huge cell") from None


def _header(text: str, separator: str, known: Collection[str]) -> tuple[int, int, int]:
    """How many known and filled cells the likeliest header has, and minus its place."""
    first: list[list[str]] = []
    with suppress(ValueError):  # It is reported if this turns out to be the separator.
        first.extend(list(filter(None, cells)) for _, cells in islice(_lines(text, separator), HEADER_WITHIN))
    widest = max(map(len, first), default=0)
    wide = [(place, cells) for place, cells in enumerate(first) if cells and 2 * len(cells) >= widest]
    scores = [(len({folded(cell) for cell in cells} & set(known)), len(cells), -place) for place, cells in wide]
    return max(scores, key=lambda score: (score[0], score[1] > 1, score[2]), default=(0, 0, 0))


def _distinct(names: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    header = []
    for place, typed in enumerate(names, 1):
        name = " ".join("".join(c if c.isprintable() else " " for c in typed).split())[:200] or f"Column {place}"
        seen[name.casefold()] += 1
        header.append(name if seen[name.casefold()] == 1 else f"{name} ({seen[name.casefold()]})")
    return header


def _saying_nothing(unnamed: set[str], rows: Collection[dict[str, str]]) -> set[str]:
    """Of the columns with no heading, those that are empty or only number the rows."""
    counting = {
        name
        for name in unnamed
        for first in (0, 1)
        if all(row.get(name) == str(n) for n, row in enumerate(rows, first))
    }
    return (unnamed - set(chain.from_iterable(rows))) | counting
