"""A GeoJSON layer as a table, with a row for each feature."""

import json
import re
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from monitor.ingest.documents import parse_json
from monitor.ingest.header import clean
from monitor.ingest.sheets.columns import folded
from monitor.ingest.sheets.table import Table
from monitor.model.errors import quoted

_IN_DEGREES = re.compile(r"CRS84|CRS83|\b(4326|4269|4979|6318)$", re.IGNORECASE)
_REEXPORT = "export the layer again in WGS 84 (EPSG:4326)"


def layer_of(text: str) -> Table:
    data = parse_json(text)
    features = [data] if _is(data, "Feature") else data.get("features") if _is(data, "FeatureCollection") else None
    if not isinstance(features, list):
        raise ValueError("is JSON, but not a GeoJSON FeatureCollection; a records file is imported without --as")
    system = _inside(data, "crs", "properties", "name")
    if system and not _IN_DEGREES.search(str(system)):
        raise ValueError(f"has its coordinates in {quoted(system)}; {_REEXPORT}")
    table = Table([], {}, "feature")
    header = dict[str, None]()
    for number, feature in enumerate(features, 1):
        given = _inside(feature, "properties") or {}
        if not _is(feature, "Feature") or not isinstance(given, dict):
            table.faults[number] = "is not a GeoJSON Feature"
            continue
        try:
            place = _place(feature.get("geometry"))
        except ValueError as error:
            table.faults[number] = str(error)
            place = {}
        own = {name: value for name, value in given.items() if name.strip() and folded(name) not in place}
        cells = {" ".join(name.split()): _cell(value) for name, value in (place | own).items()}
        if feature.get("id") is not None:
            # A bare number is mostly its place in the file, which changes from one export to the next.
            feature_id = _cell(feature["id"])
            cells["Feature number" if feature_id.isdigit() else "Feature id"] = feature_id
        header |= dict.fromkeys(cells)
        table.rows[number] = {name: cell for name, cell in cells.items() if cell}
    table.header = list(header)
    table.check_size()
    return table


def _is(thing: object, kind: str) -> bool:
    return isinstance(thing, dict) and thing.get("type") == kind


def _inside(thing: Any, *keys: str) -> Any:
    for key in keys:
        thing = thing.get(key) if isinstance(thing, dict) else None
    return thing


def _cell(value: object) -> str:
    return "" if value is None else clean(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def _place(geometry: object) -> dict[str, str]:
    """A line or an outline is put at the mean of its corners."""
    try:
        points = set(_points(geometry))
    except (ValueError, TypeError, IndexError):
        raise ValueError("has coordinates that are not pairs of numbers") from None
    if not all(abs(east) <= 180 and abs(north) <= 90 for east, north in points):
        raise ValueError(f"has coordinates that are not longitude and latitude, in that order; {_REEXPORT}")
    if not points:
        return {}
    east, north = (fmean(axis) for axis in zip(*points, strict=True))
    return {"latitude": f"{north:.7f}", "longitude": f"{east:.7f}"}


def _points(shape: object) -> Iterator[tuple[float, float]]:
    if isinstance(shape, dict):
        yield from _points(shape.get("coordinates") or shape.get("geometries"))
    elif isinstance(shape, list) and shape and not isinstance(shape[0], list | dict):
        yield float(shape[0]), float(shape[1])
    elif isinstance(shape, list):
        yield from (point for part in shape for point in _points(part))
