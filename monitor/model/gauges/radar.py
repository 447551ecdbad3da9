"""Radar rain: the cells of NOAA's MRMS grid, and what an hour's file says of them."""

from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from math import floor
from typing import Literal, NamedTuple

Pass = Literal["radar only", "pass 1", "pass 2"]
PASSES: tuple[Pass, ...] = ("radar only", "pass 1", "pass 2")
"""The best comes last."""
NORTH = 55
WEST = -130
CELLS_PER_DEGREE = 100
ROWS = 3500
COLUMNS = 7000
CELL_PREFIX = "radar/"
"""No source's id holds a slash, so a cell's id can stand wherever a gauge's does."""


@lru_cache(8192)
def cell_at(latitude: float, longitude: float) -> str | None:
    """None off the grid. In decimals, since floats would put a site on a cell's edge on either side of it."""
    row = floor((NORTH - Decimal(str(latitude))) * CELLS_PER_DEGREE)
    column = floor((Decimal(str(longitude)) - WEST) * CELLS_PER_DEGREE)
    return f"{CELL_PREFIX}{row}/{column}" if 0 <= row < ROWS and 0 <= column < COLUMNS else None


def is_cell(source_id: str | None) -> bool:
    return bool(source_id and source_id.startswith(CELL_PREFIX))


def row_and_column(cell: str) -> tuple[int, int]:
    row, column = cell.removeprefix(CELL_PREFIX).split("/")
    return int(row), int(column)


class Estimate(NamedTuple):
    """One cell's rain in one hour."""

    depth: int | None
    """None is unknown, which is not dry."""
    radar_pass: Pass
    is_doubted: bool = False
    """More than can fall in an hour. It counts nothing."""
    replaced: int | None = None
    """The depth that an earlier file gave, if that was another."""

    @property
    def counted(self) -> int:
        return 0 if self.is_doubted else self.depth or 0

    def over(self, old: "Estimate | None") -> "Estimate":
        """Which of the two counts. A believed value beats any other, then the better pass, then the later arrival."""
        if not old:
            return self
        if self._worth < old._worth:
            return old
        return self._replace(replaced=old.replaced if old.depth == self.depth else old.depth)

    @property
    def _worth(self) -> tuple[bool, bool, int]:
        return self.depth is not None, not self.is_doubted, PASSES.index(self.radar_pass)


class Hour(NamedTuple):
    """One for which a file was loaded."""

    at: datetime
    """Its end."""
    radar_pass: Pass
    """The best that was loaded."""
    cells: int
    """The cells numbered up to this were read. Those that came into use later are unknown in this hour."""
    recorded_at: datetime
    recorded_by: str

    @property
    def dry(self) -> Estimate:
        """What a cell had, if it was read and nothing is stored for it."""
        return Estimate(0, self.radar_pass)


class DefaultGauge(NamedTuple):
    """From this moment, the gauge of each site that names none."""

    since: datetime
    gauge: str | None
