"""Reads all of an ArcGIS feature layer, page by page, or fails. With a part, the rest would seem to be gone."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from monitor.ingest.arcgis.server import PullFailed, Server
from monitor.ingest.layers.features import LARGEST_LAYER_MB, as_cell, inside
from monitor.ingest.sheets.table import MAX_ROWS
from monitor.ingest.text import MB

Page = dict[str, Any]
LARGEST_PAGE = 1000
_DESCRIBING = ("fields", "types", "typeIdField", "subtypes", "subtypeField", "dateFieldsTimeReference")


class Fetched(NamedTuple):
    name: str
    features: int
    content: bytes
    """As one file of Esri JSON, which is the same for as long as the layer is."""


def fetch_layer(server: Server) -> Fetched:
    description = server.ask()
    layer = _Layer(server, description)
    features = layer.read()
    about = {key: description[key] for key in _DESCRIBING if key in description}
    start = _compact(about | {"spatialReference": layer.reference, "features": []}).removesuffix(b"]}")
    name = "".join(filter(str.isprintable, as_cell(description.get("name"))))[:80]
    return Fetched(name, len(features), b"".join([start, b",".join(features), b"]}"]))


class _Layer:
    def __init__(self, server: Server, description: Page) -> None:
        fields = description.get("fields")
        if not fields or not isinstance(fields, list):
            raise PullFailed("that is not a layer of features. If it is a group, give the address of a layer in it")
        abilities = as_cell(description.get("capabilities")).lower()
        if abilities and "query" not in abilities:
            raise PullFailed("the layer may not be queried. Ask whoever publishes it to allow that")
        numbering = (inside(one, "name") for one in fields if inside(one, "type") == "esriFieldTypeOID")
        most = description.get("maxRecordCount")
        self._server = server
        self._id_field = as_cell(description.get("objectIdField") or next(numbering, None))
        self._page_size = min(most, LARGEST_PAGE) if isinstance(most, int) and most > 0 else LARGEST_PAGE
        self._can_page = inside(description, "advancedQueryCapabilities", "supportsPagination")
        self._size = 0
        self.reference: object = None

    def read(self) -> list[bytes]:
        """Each feature as JSON, which takes a tenth of the memory."""
        before = self._count()
        found, is_all = self._by_offset() if self._can_page and self._id_field else ({}, False)
        # The count alone would miss one feature that was deleted and another added, between two pages.
        wanted = self._ids()
        count = self._count()
        if wanted is not None and count in (None, len(wanted)):
            count = _check_count(len(wanted))
            for features in self._by_ranges(sorted(wanted - found.keys())):
                found |= self._numbered(features)
            found = {number: feature for number, feature in found.items() if number in wanted}
        elif before != count:
            raise PullFailed("it was edited while it was being read")
        elif not found:
            found = self._numbered(self._page()["features"])
        if count is None and not is_all:
            raise PullFailed("the server gives neither a count nor a list of ids, so nobody can tell that all came")
        if count not in (None, len(found)):
            raise PullFailed(f"the layer has {count:,} features, but {len(found):,} came")
        return [found[number] for number in sorted(found)]

    def _by_offset(self) -> tuple[dict[int, bytes], bool]:
        """Also says whether it came to the end. A server may refuse or ignore the offset, whatever it says of that."""
        found: dict[int, bytes] = {}
        query = {"resultRecordCount": self._page_size, "orderByFields": self._id_field}
        offset = 0
        while True:
            try:
                page = self._page(resultOffset=offset, **query)
            except PullFailed as error:
                if error.code != 400:
                    raise
                return found, False
            new = self._numbered(page["features"])
            if new and new.keys() <= found.keys():
                return found, False
            found |= new
            offset += len(page["features"])
            _check_count(len(found))
            # A short page need not be the last, and some servers cut a full one without saying so.
            if not new or (len(new) < self._page_size and not page.get("exceededTransferLimit")):
                return found, not page.get("exceededTransferLimit")

    def _by_ranges(self, wanted: list[int]) -> Iterator[list[Page]]:
        for start in range(0, len(wanted), self._page_size):
            rest = wanted[start : start + self._page_size]
            while rest:  # An old server does not say how many it gives at a time.
                where = f"{self._id_field} >= {rest[0]} AND {self._id_field} <= {rest[-1]}"
                features = self._page(where=where)["features"]
                came = self._numbered(features)
                if came.keys().isdisjoint(rest):
                    return
                yield features
                rest = [number for number in rest if number not in came]

    def _page(self, **query: object) -> Page:
        page = self._server.ask("/query", **{"where": "1=1", "outFields": "*", "outSR": 4326, **query})
        features = page.get("features")
        if not isinstance(features, list) or not all(isinstance(inside(one, "attributes"), dict) for one in features):
            raise PullFailed("the server's answer is not a list of features")
        self._size += len(_compact(features))
        if self._size > LARGEST_LAYER_MB * MB:
            raise PullFailed(f"the layer is larger than the limit of {LARGEST_LAYER_MB} MB")
        reference = page.get("spatialReference")
        if reference and self.reference not in (None, reference):
            raise PullFailed("its pages came in different coordinate systems")
        self.reference = reference or self.reference
        return page

    def _numbered(self, features: list[Page]) -> dict[int, bytes]:
        if not self._id_field:
            return dict(enumerate(map(_compact, features)))
        key = self._id_field.casefold()
        found = {}
        for feature in features:
            numbers = (value for name, value in feature["attributes"].items() if name.casefold() == key)
            number = next(numbers, None)
            if not isinstance(number, int):
                raise PullFailed(f"a feature came without its {self._id_field}")
            found[number] = _compact(feature)
        return found

    def _count(self) -> int | None:
        count = self._if_offered("returnCountOnly").get("count")
        return _check_count(count) if isinstance(count, int) else None

    def _ids(self) -> set[int] | None:
        answer = self._if_offered("returnIdsOnly")
        self._id_field = self._id_field or as_cell(answer.get("objectIdFieldName"))
        numbers = answer.get("objectIds") or []  # It is null for an empty layer.
        is_sound = "objectIds" in answer and isinstance(numbers, list) and all(isinstance(n, int) for n in numbers)
        return set(numbers) if is_sound and self._id_field else None

    def _if_offered(self, option: str) -> Page:
        try:
            return self._server.ask("/query", **{"where": "1=1", option: "true"})
        except PullFailed as error:
            if error.code != 400:
                raise
            return {}


def _compact(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()


def _check_count(count: int) -> int:
    if count > MAX_ROWS:
        raise PullFailed(f"the layer has {count:,} features, which is more than the limit of {MAX_ROWS:,}")
    return count
