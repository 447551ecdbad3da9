"""Layers in each format that a town's GIS gives."""

import json
import struct

import pytest

from monitor.ingest.layers.esri import esri_table
from monitor.ingest.sheets.opening import open_table
from monitor.model.errors import BadInput
from monitor.model.records.places import Facility
from tests.records.layers.making import PONDS, esri, geojson, geopackage, near, places, shapefile_parts, zipped
from tests.records.test_sheets import bring, refusal, stored


def square(x, y):
    return [[x - 9, y - 9], [x - 9, y + 9], [x + 9, y + 9], [x + 9, y - 9], [x - 9, y - 9]]


def outline_with_heights(x, y):
    ring = b"".join(struct.pack(">3d", *corner, 250) for corner in square(x, y))
    return struct.pack(">BII", 0, 1006, 1) + struct.pack(">BIII", 0, 1003, 1, 5) + ring


def as_a_mac_zips_it():
    parts = {f"GIS/{name.upper()}": content for name, content in shapefile_parts().items()}
    return zipped(parts | {"__MACOSX/GIS/._PONDS.SHP": b"\x00\x05", "GIS/PONDS.shp.xml": "<metadata/>"})


def without(suffix):
    return zipped({name: content for name, content in shapefile_parts().items() if not name.endswith(suffix)})


def with_a_log():
    content = geopackage()
    return content[:18] + b"\x02\x02" + content[20:]


SAVED = {
    "shapefile": lambda: zipped(shapefile_parts()),
    "from a Mac": as_a_mac_zips_it,
    "no shx": lambda: without(".shx"),
    "code page": lambda: zipped(shapefile_parts(encoding="cp850") | {"ponds.cpg": "OEM 850"}),
    "no code page": lambda: zipped(shapefile_parts(encoding="cp1252")),
    "shapefile of outlines": lambda: zipped(shapefile_parts(draw=lambda out, x, y: out.poly([square(x, y)]))),
    "shapefile of lines": lambda: zipped(shapefile_parts(draw=lambda out, x, y: out.line([[[x, y], [x + 900, y]]]))),
    "Esri": lambda: json.dumps(esri()),
    "Esri in UTF-16": lambda: json.dumps(esri(), indent=1).encode("utf-16"),
    "Esri's own code": lambda: json.dumps(esri(2289, spatialReference={"wkid": 102754})),
    "Esri with points in its numbers": lambda: (
        json.dumps(esri()).replace(": 2,", ": 2.0,").replace("102100", "102100.0")
    ),
    "Esri outlines": lambda: json.dumps(esri(shape=lambda x, y: {"rings": [square(x, y)]})),
    "Esri curves": lambda: json.dumps(
        esri(shape=lambda x, y: {"curvePaths": [[[x, y], {"c": [[x + 900, y], [1, 2]]}]]})
    ),
    "GeoPackage": geopackage,
    "GeoPackage with a log": with_a_log,
    "GeoPackage of outlines": lambda: geopackage(wkb=outline_with_heights),
    "GeoPackage of lines": lambda: geopackage(wkb=lambda x, y: struct.pack("<BII4d", 1, 2, 2, x, y, x + 900, y)),
    "zipped GeoPackage": lambda: zipped({"town.gpkg": geopackage()}),
    "GeoJSON in feet": lambda: geojson(2289, crs={"properties": {"name": "urn:ogc:def:crs:EPSG::2289"}}),
    "GeoJSON in NAD27": lambda: geojson(4267, crs={"type": "EPSG", "properties": {"code": 4267}}),
    "zipped GeoJSON": lambda: zipped({"ponds.geojson": geojson()}),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_layer_gives_the_same_however_it_was_saved(new_town, way):
    bring(new_town, "facilities", SAVED[way]())
    assert places() == near(PONDS)
    pond = stored(Facility)["007"]
    assert (pond["name"], pond["type"], pond["extra"]["SURVEYED"]) == ("Café 007", "wet_pond", "1968-03-04")


def test_the_report_has_the_coordinates_and_the_same_layer_again_changes_nothing(new_town):
    bring(new_town, "facilities", zipped(shapefile_parts()))
    assert {one["id"]: (one["latitude"], one["longitude"]) for one in new_town.status()["facilities"]} == near(PONDS)
    assert "0 added, 0 changed" in bring(new_town, "facilities", zipped(shapefile_parts()))


def test_a_deleted_record_takes_its_own_shape_with_it(new_town):
    parts = shapefile_parts()
    bring(new_town, "facilities", zipped(parts | {"ponds.dbf": parts["ponds.dbf"].replace(b" 007  ", b"*007  ", 1)}))
    assert places() == near({name: PONDS[name] for name in ("008", "009")})


def test_a_feature_with_no_shape_is_placed_by_its_columns_or_not_at_all(new_town):
    layer = esri()
    layer["features"][0]["attributes"] |= {"LATITUDE": 1, "LONGITUDE": 2}
    layer["features"][1] |= {"geometry": None}
    layer["features"][1]["attributes"] |= {"LATITUDE": 43.0702, "LONGITUDE": -88.9051}
    layer["features"][2] |= {"geometry": {"x": "NaN", "y": "NaN"}}
    printed = bring(new_town, "facilities", json.dumps(layer | {"exceededTransferLimit": True}))
    assert "only one page" in printed
    assert "no coordinates for feature 3 (009)" in printed
    assert places() == near(PONDS | {"009": None})


def test_a_subtype_has_its_own_names_and_a_code_that_is_not_listed_stays():
    def coded(name):
        return {"type": "codedValue", "codedValues": [{"code": "A", "name": name}]}

    description = {
        "fields": [{"name": "lining", "domain": coded("Asphalt")}, {"name": "seen", "type": "esriFieldTypeDate"}],
        "typeIdField": "KIND",
        "types": [
            {"id": 1, "name": "Pond", "domains": {"lining": coded("Clay")}},
            {"id": 2, "name": "Swale", "domains": {"lining": {"type": "inherited"}}},
        ],
        "dateFieldsTimeReference": {"timeZoneIANA": "America/Chicago"},
    }
    given = [(1, "A", 1551679200000), (2, "A", 1551700800000), (3, "Z", None)]
    features = [{"attributes": dict(zip(("kind", "lining", "seen"), row, strict=True))} for row in given]
    assert list(esri_table({"features": features}, description).rows.values()) == [
        {"kind": "Pond", "lining": "Clay", "seen": "2019-03-04"},
        {"kind": "Swale", "lining": "Asphalt", "seen": "2019-03-04T12:00:00+00:00"},
        {"kind": "3", "lining": "Z"},
    ]


@pytest.mark.parametrize(
    "make",
    [
        lambda: geopackage(["pipes", "ponds"]),
        lambda: zipped(shapefile_parts("pipes") | shapefile_parts()),
        lambda: json.dumps(
            {"layers": [{"layerDefinition": {"name": name}, "featureSet": esri()} for name in ("pipes", "ponds")]}
        ),
    ],
)
def test_one_of_several_layers_is_chosen(new_town, make):
    assert "--layer: pipes, ponds" in refusal(new_town, "facilities", make())
    assert "did you mean 'ponds'" in refusal(new_town, "facilities", make(), "--layer", "pond")
    assert "Only the layer 'ponds'" in bring(new_town, "facilities", make(), "--layer", "PONDS")
    assert places() == near(PONDS)


def cut(suffix, length):
    parts = shapefile_parts()
    return zipped(parts | {f"ponds{suffix}": parts[f"ponds{suffix}"][:length]})


ENDLESS = """DROP TABLE ponds; CREATE VIEW ponds AS
    WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT {} AS ID FROM up {}"""


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: shapefile_parts()["ponds.shp"], "only one part of a shapefile"),
        (lambda: shapefile_parts()["ponds.dbf"], "only one part of a shapefile"),
        (lambda: without(".dbf"), "lacks the shapefile's .dbf"),
        (lambda: without(".shp"), "lacks the shapefile's .shp"),
        (lambda: cut(".shp", 140), "damaged"),
        (lambda: cut(".dbf", -40), "damaged"),
        (lambda: zipped(shapefile_parts())[:-30], "or zip file"),
        (lambda: zipped({"town.gdb/a00000001.gdbtable": "x"}), "file geodatabase"),
        (lambda: zipped({"doc.kml": "<kml/>"}), "KMZ"),
        (lambda: zipped({"ponds.csv": "id\n1"}), "unzip it"),
        (lambda: zipped(dict.fromkeys(map(str, range(1001)), "")), "limit of 1,000"),
        (lambda: zipped({"ponds.geojson": b" " * 65 * 2**20}), "limit of 64 MB"),
        pytest.param(
            lambda: zipped(shapefile_parts() | {"ponds.dbf": bytes(251 * 2**20)}),
            "limit of 250 MB",
            marks=pytest.mark.thorough,
        ),
        (lambda: geopackage()[:5000], "not a whole GeoPackage"),
        (lambda: geopackage(more="DROP TABLE gpkg_contents"), "not a GeoPackage"),
        (lambda: geopackage(more="DELETE FROM ponds"), "has no features"),
        (lambda: geopackage(more=ENDLESS.format("n", "")), "the limit is about 68,000"),
        (lambda: geopackage(more=ENDLESS.format("hex(zeroblob(1000000))", "")), "the limit is about 29;"),
        pytest.param(
            lambda: geopackage(more=ENDLESS.format("n", "WHERE n < 0")), "not a whole", marks=pytest.mark.thorough
        ),
        (lambda: b'{"error": {"code": 499, "message": "Token Required"}}', "Token Required"),
        (lambda: b'{"type": "Feature Layer", "fields": [{"name": "ID"}]}', "none of its features"),
        (lambda: json.dumps(esri(transform={"scale": [1, 1]})).encode(), "quantizationParameters"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(make, cause):
    with pytest.raises(BadInput) as refused:
        open_table(make(), "facilities")
    assert cause in str(refused.value)


def test_a_damaged_shape_is_a_fault_of_its_feature(new_town):
    damaged = geopackage(more="UPDATE ponds SET geom = substr(geom, 1, 50) WHERE ID = '008'")
    assert "feature 2: has a shape that is damaged" in refusal(new_town, "facilities", damaged)
