"""Writes a layer of points as GeoJSON (RFC 7946) or as a GeoPackage (version 1.2)."""

import json
import sqlite3
import struct
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, date, datetime
from io import BytesIO
from typing import Any

from monitor.model.records.layer import DATES, NAME, Feature, Layer, Point

LAYER_TYPES = {"geojson": "application/geo+json", "gpkg": "application/geopackage+sqlite3"}
_WGS_84 = 4326
_SYSTEMS = [
    ("Undefined Cartesian", -1, "NONE", -1, "undefined"),
    ("Undefined geographic", 0, "NONE", 0, "undefined"),
    (
        "WGS 84",
        _WGS_84,
        "EPSG",
        _WGS_84,
        'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563,AUTHORITY["EPSG","7030"]],'
        'AUTHORITY["EPSG","6326"]],PRIMEM["Greenwich",0,AUTHORITY["EPSG","8901"]],'
        'UNIT["degree",0.0174532925199433,AUTHORITY["EPSG","9122"]],AUTHORITY["EPSG","4326"]]',
    ),
]
_TABLES = """
PRAGMA application_id = 0x47504B47;
PRAGMA user_version = 10200;
CREATE TABLE gpkg_spatial_ref_sys (
    srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY, organization TEXT NOT NULL,
    organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT);
CREATE TABLE gpkg_contents (
    table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE, description TEXT DEFAULT '',
    last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
    min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE, srs_id INTEGER REFERENCES gpkg_spatial_ref_sys (srs_id));
CREATE TABLE gpkg_geometry_columns (
    table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents (table_name), column_name TEXT NOT NULL,
    geometry_type_name TEXT NOT NULL, srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys (srs_id),
    z TINYINT NOT NULL, m TINYINT NOT NULL, PRIMARY KEY (table_name, column_name));
"""


def layer_file(layer: Layer, kind: str, now: datetime) -> bytes:
    """`kind` is one of `LAYER_TYPES`."""
    if kind == "gpkg":
        return _as_geopackage(layer, now)
    file = BytesIO()
    file.write(f'{{"type": "FeatureCollection", "name": "{NAME}", "features": ['.encode())
    for number, feature in enumerate(layer.features):
        file.write(b", " * bool(number) + json.dumps(as_feature(feature, layer.columns), ensure_ascii=False).encode())
    file.write(b"]}")
    return file.getvalue()


def as_feature(feature: Feature, columns: Sequence[str], empty: str | None = None) -> dict[str, Any]:
    return {
        "type": "Feature",
        "id": feature.number,
        "geometry": {"type": "Point", "coordinates": list(feature.point)} if feature.point else None,
        "properties": {column: _text(feature.values.get(column)) or empty for column in columns},
    }


def _text(value: str | date | None) -> str | None:
    return value.isoformat() if isinstance(value, date) else value


def _as_geopackage(layer: Layer, now: datetime) -> bytes:
    columns = ", ".join(f"{_quoted(name)} {'DATE' if name in DATES else 'TEXT'}" for name in layer.columns)
    changed = f"{now.astimezone(UTC):%Y-%m-%dT%H:%M:%S}.000Z"
    rows = (
        [one.number, one.point and _geometry(one.point), *(_text(one.values.get(name)) for name in layer.columns)]
        for one in layer.features
    )
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.executescript(_TABLES)
        db.executemany("INSERT INTO gpkg_spatial_ref_sys VALUES (?, ?, ?, ?, ?, NULL)", _SYSTEMS)
        about = [NAME, NAME, changed, *(layer.bounds or [None] * 4), _WGS_84]
        db.execute("INSERT INTO gpkg_contents VALUES (?, 'features', ?, '', ?, ?, ?, ?, ?, ?)", about)
        db.execute("INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', 'POINT', ?, 0, 0)", [NAME, _WGS_84])
        db.execute(f"CREATE TABLE {NAME} (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom POINT, {columns})")
        db.executemany(f"INSERT INTO {NAME} VALUES (?, ?{', ?' * len(layer.columns)})", rows)
        return db.serialize()


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _geometry(point: Point) -> bytes:
    """The header (version 0, little-endian, no envelope), and then the point as well-known binary."""
    return struct.pack("<2sBBi", b"GP", 0, 1, _WGS_84) + struct.pack("<BIdd", 1, 1, *point)
