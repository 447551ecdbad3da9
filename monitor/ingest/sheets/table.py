"""A table as people save it: under a title, with any separator, with gaps and a line of totals."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from monitor.ingest.header import SEPARATORS, best_header, numbered_rows
from monitor.ingest.sheets.columns import folded
from monitor.model.extra import MAX_EXTRA

MAX_ROWS = 100_000
MAX_LINES = 1_000_000
MAX_WEIGHT = 1_500_000
"""What an import holds in memory, in cells. The weights were measured by benchmarks/limits.py."""
LIGHTEST_ROW = 10
_CHARACTERS_TO_A_CELL = 40
_FEWEST_CELLS = 10
"""A row with fewer still makes whole records."""
_RECENT_CELLS = 4096


class TooHeavy(ValueError):
    """`weight` is that of the cells in the first `rows`."""

    def __init__(self, noun: str, rows: int, weight: int, row_weight: int = LIGHTEST_ROW) -> None:
        fitting = int(MAX_WEIGHT / (weight / rows + row_weight))
        rounded = fitting - fitting % 10 ** max(len(str(fitting)) - 2, 0)
        super().__init__(
            f"is too large to import at once: for {noun}s this full, the limit is about {rounded:,}; "
            "split it into files of no more than that, and import one after another"
        )
        self.measured = noun, rows, weight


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
    """Or layers."""
    system: str = ""
    """The coordinate system that a layer names, from which its `latitude` and `longitude` were worked out."""
    marks: dict[int, str] = field(default_factory=dict)
    """In a file of rows to mend, which of the rows that were set aside each stands for."""
    axes: dict[str, str] = field(default_factory=dict)
    """The columns that seem to hold the `latitude` and the `longitude`, or a Y and an X in their place."""
    settled: dict[str, str] = field(default_factory=dict)
    """In a layer that we exported, the column of each field."""
    weight: int = 0
    """Of its cells."""
    _recent: dict[str, str] = field(default_factory=dict, init=False, repr=False, compare=False)
    """Most columns repeat a few values, which are then kept once."""

    def add(self, number: int, cells: dict[str, str]) -> None:
        """Refuses as soon as there is too much, and not after reading it all."""
        if len(self._recent) > _RECENT_CELLS:
            self._recent.clear()
        self.rows[number] = {name: self._recent.setdefault(cell, cell) for name, cell in cells.items()}
        self.weight += max(len(cells) + sum(map(len, cells.values())) // _CHARACTERS_TO_A_CELL, _FEWEST_CELLS)
        self.check_weight(LIGHTEST_ROW)

    def check_weight(self, row_weight: int) -> None:
        if self.weight + row_weight * len(self.rows) > MAX_WEIGHT:
            raise TooHeavy(self.noun, len(self.rows), self.weight, row_weight)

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
    place, separator, _ = best_header(text, lambda cells: len(set(map(folded, cells)) & set(known)), separators)
    lines = numbered_rows(text, separator)
    names = next(islice(lines, place, None), (0, []))[1]
    table = Table(_distinct(names), {})
    if sum(map(bool, names)) > MAX_EXTRA:
        table.check_size()
    for number, cells in islice(((n, cells) for n, cells in lines if any(cells) and cells != names), MAX_ROWS + 1):
        if any(cells[len(names) :]):
            table.faults[number] = f"has more cells than the header; put quotes round a cell that holds {separator!r}"
            cells[len(names) - 1] = separator.join(cells[len(names) - 1 :])  # The file of rows to mend must lose none.
        table.add(number, {name: cell for name, cell in zip(table.header, cells, strict=False) if cell})
    unnamed = {name for name, typed in zip(table.header, names, strict=True) if not typed}
    idle = _saying_nothing(unnamed, table.rows.values())
    if idle:
        table.header = [name for name in table.header if name not in idle]
        table.rows = {n: {key: cell for key, cell in row.items() if key not in idle} for n, row in table.rows.items()}
    table.check_size()
    return table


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
