"""The layers in a JSON file, of either kind."""

from functools import partial
from typing import Any

from monitor.ingest.documents import TooManyValues, parse_json
from monitor.ingest.layers.esri import esri_table, is_esri
from monitor.ingest.layers.features import Layers, as_cell, inside
from monitor.ingest.layers.geojson import geojson_table, is_geojson
from monitor.ingest.sheets.table import Table
from monitor.model.errors import quoted

_ONE_PAGE = (
    "This is only one page of a longer layer: the server held the rest back. Export the whole layer to get them all."
)


def json_layers(text: str) -> Layers:
    try:
        data = parse_json(text)
    except TooManyValues as error:
        raise ValueError(f"{error}, or export it as a GeoPackage or a shapefile") from None
    if is_geojson(data) or is_esri(data):
        return {"": partial(_table, data)}
    layers: Layers = {}
    listed = inside(data, "layers")
    # A query of a whole service lists its layers, and so does a web map's feature collection, with their descriptions.
    for number, layer in enumerate(listed if isinstance(listed, list) else ()):
        features = inside(layer, "featureSet") or layer
        about = inside(layer, "layerDefinition")
        if is_esri(features):
            name = as_cell(inside(about, "name") or layer.get("name") or layer.get("id")) or str(number)
            layers[f"{name} ({number})" if name in layers else name] = partial(_table, features, about)
    if layers:
        return layers
    if inside(data, "error", "message"):
        raise ValueError(f"holds no layer, only the server's error {quoted(data['error']['message'])}; fetch it again")
    if inside(data, "fields") and inside(data, "type") in ("Feature Layer", "Table"):
        raise ValueError("describes a layer, but has none of its features; save the answer to its query, or export it")
    raise ValueError("is JSON, but neither GeoJSON nor Esri JSON; a records file is imported without --as")


def _table(data: dict[str, Any], description: object = None) -> Table:
    about = description if isinstance(description, dict) else None
    table = geojson_table(data) if is_geojson(data) else esri_table(data, about)
    if data.get("exceededTransferLimit") or inside(data, "properties", "exceededTransferLimit"):
        table.notes.append(_ONE_PAGE)
    return table
