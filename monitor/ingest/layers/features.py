"""A layer of any format as a table, with a row for each feature and one point for its shape."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from functools import lru_cache
from itertools import islice
from math import isfinite
from statistics import fmean
from typing import Any, NamedTuple

from monitor.ingest.header import clean
from monitor.ingest.layers.systems import DEGREES, XY, System, is_on_a_grid, system_of
from monitor.ingest.sheets.columns import folded
from monitor.ingest.sheets.table import MAX_ROWS, Table

LARGEST_LAYER_MB = 64
_CELLS_TO_A_SHAPE = 4
"""It becomes two, and brings the search for other facilities at the same place."""
Layers = dict[str, Callable[[], Table]]
"""By name. Only the one that is chosen is read."""


class Feature(NamedTuple):
    values: Mapping[str, object]
    spot: XY | None = None
    fault: str = ""


def spot_of(corners: Iterable[XY], is_line: bool = False) -> XY | None:
    """A line is put at its first vertex, since its middle need not be on it, and an outline at its corners' mean."""
    # NaN is how an empty point is written, and the largest negative number is how a shapefile writes that.
    real = (xy for xy in corners if isfinite(xy[0] + xy[1]) and abs(xy[0]) + abs(xy[1]) < 1e38)
    points = set(islice(real, 1 if is_line else None))
    if len(points) < 2:
        return next(iter(points), None)
    return fmean(x for x, _ in points), fmean(y for _, y in points)


def corners_in(nested: object) -> Iterator[XY]:
    """Of JSON's lists of coordinates, at any depth."""
    if isinstance(nested, list) and nested and not isinstance(nested[0], list | dict):
        try:
            yield float(nested[0]), float(nested[1])
        except (ValueError, TypeError, IndexError):
            raise ValueError("has coordinates that are not pairs of numbers") from None
    elif isinstance(nested, list):
        yield from (corner for part in nested for corner in corners_in(part))


def inside(thing: Any, *keys: str) -> Any:
    for key in keys:
        thing = thing.get(key) if isinstance(thing, dict) else None
    return thing


def as_cell(value: object) -> str:
    if isinstance(value, str):
        return value and clean(value)
    if isinstance(value, float):
        return f"{value:.15g}" if isfinite(value) else ""
    if isinstance(value, date):
        return value.isoformat()
    return "" if value is None or isinstance(value, bytes) else json.dumps(value, ensure_ascii=False)


def table_of_features(features: Iterable[Feature], named_system: str = "") -> Table:
    """`named_system` is a code or WKT. Without one that fits, feet or metres stay as they are, to be asked about."""
    table = Table([], {}, "feature")
    header = dict[str, None]()
    spots = {}
    for number, feature in enumerate(islice(features, MAX_ROWS + 1), 1):
        cells = {_heading(name): as_cell(value) for name, value in feature.values.items() if name.strip()}
        header |= dict.fromkeys(cells)
        table.add(number, {name: cell for name, cell in cells.items() if cell})
        if feature.fault:
            table.faults[number] = feature.fault
        if feature.spot and any(feature.spot):  # A GIS writes 0, 0 for a place that it does not know.
            spots[number] = feature.spot
            table.weight += _CELLS_TO_A_SHAPE
    table.header = list(header)
    table.check_size()
    if spots:
        _place(table, spots, system_of(named_system) if named_system else None)
    return table


@lru_cache(maxsize=1000)
def _heading(name: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in name).split())[:200]


def _place(table: Table, spots: Mapping[int, XY], system: System | None) -> None:
    is_grid = 2 * sum(map(is_on_a_grid, spots.values())) > len(spots)
    if system and system.is_projected != is_grid:
        table.notes.append(f"The file says that it is in {system.name}, but its coordinates are not.")
        system = None
    if is_grid and not system:
        table.header[:0] = ["Shape X", "Shape Y"]
        for number, (x, y) in spots.items():
            table.rows[number] |= {"Shape X": f"{x:.3f}", "Shape Y": f"{y:.3f}"}
        return
    table.system = system.name if system else ""
    # The shape outranks columns of the same meaning, which are often stale. They stand in where there is none.
    own = {name: folded(name) for name in table.header if folded(name) in ("latitude", "longitude")}
    table.header = ["latitude", "longitude", *(name for name in table.header if name not in own)]
    for number, row in table.rows.items():
        row |= {axis: row.pop(name) for name, axis in own.items() if name in row}
        if number in spots:
            point = (system or DEGREES).point(spots[number])
            if not point and is_grid:
                table.faults[number] = f"has coordinates that are nowhere on Earth in {table.system}"
            north, east = point or spots[number][::-1]
            row |= {"latitude": f"{north:.7f}", "longitude": f"{east:.7f}"}
