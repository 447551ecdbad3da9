"""The layer behind a token: as two files, and as OGC API - Features. The token is in the address or in a header."""

import re
from base64 import b64decode
from datetime import datetime
from threading import Lock
from typing import NamedTuple

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from monitor.actions.access import tokens
from monitor.ingest.gis_files import LAYER_TYPES, layer_file
from monitor.model.records.layer import NAME, Layer
from monitor.reports.records.facility_layer import facility_layer
from monitor.store.access import audit
from monitor.web.backend import Backend, Served
from monitor.web.guard import BY_BEARER, allow
from monitor.web.pages.records.gis.ogc_features import answer_to

router = APIRouter(include_in_schema=False)
_METHODS = ["GET", "HEAD"]
_FILES = {f"{NAME}.{kind}": kind for kind in LAYER_TYPES}
# A web map runs on another site. No cookie opens the layer, so that site gains nothing without the token.
_TO_ANY_SITE = {"Access-Control-Allow-Origin": "*"}


class _Edition(NamedTuple):
    served: Backend
    moment: tuple[datetime, int]
    layer: Layer
    files: dict[str, bytes]


class _Recent:
    """A map asks again for each page and each pan, so the layer is kept until the next minute or the next entry."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._kept: _Edition | None = None

    def edition(self, served: Backend) -> _Edition:
        with self._lock, served.town.view() as session:
            moment = (session.now.replace(second=0, microsecond=0), audit.newest(session.db))
            if not self._kept or self._kept.served is not served or self._kept.moment != moment:
                self._kept = None  # Or memory would hold two.
                self._kept = _Edition(served, moment, facility_layer(session), {})
            return self._kept


_recent = _Recent()


@router.api_route("/layer/{secret}", methods=_METHODS)
@router.api_route("/layer/{secret}/{page:path}", methods=_METHODS)
@allow(BY_BEARER)
def serve_by_address(request: Request, served: Served, secret: str) -> Response:
    # Addresses get shared with maps, so a token that can do more is not taken here.
    if not tokens.is_layer_token(served.town, secret):
        raise HTTPException(403, "this address has been revoked, or is not one for the layer", _TO_ANY_SITE)
    return _serve(request, served, f"/layer/{secret}")


@router.api_route("/api/v1/layer", methods=_METHODS)
@router.api_route("/api/v1/layer/{page:path}", methods=_METHODS)
@allow(BY_BEARER)
def serve_by_header(request: Request, served: Served) -> Response:
    token = _token_in(request.headers.get("authorization") or request.headers.get("x-esri-authorization", ""))
    if not (tokens.is_layer_token(served.town, token) or tokens.caller_with(served.town, token)):
        refusal = "send a valid token, as 'Authorization: Bearer <token>' or as the password of any user name"
        raise HTTPException(401, refusal, {"WWW-Authenticate": 'Basic realm="layer"'})
    return _serve(request, served, "/api/v1/layer")


def _token_in(header: str) -> str:
    scheme, _, given = header.partition(" ")
    if scheme.lower() != "basic":
        return given.strip()
    try:
        return b64decode(given).decode().partition(":")[2]
    except ValueError:
        return ""


def _serve(request: Request, served: Backend, root: str) -> Response:
    page = request.path_params.get("page", "").strip("/")
    _, (minute, _), layer, files = _recent.edition(served)
    if page in _FILES:
        files[page] = files.get(page) or layer_file(layer, _FILES[page], minute)
        return _file(files[page], LAYER_TYPES[_FILES[page]], request.headers.get("range", ""))
    settings = served.town.rules.settings
    base = (settings.base_url or str(request.base_url)).rstrip("/")
    body, media_type = answer_to(page, request.query_params, layer, base + root, settings.office)
    return JSONResponse(body, media_type=media_type, headers=_TO_ANY_SITE)


def _file(content: bytes, media_type: str, wanted: str) -> Response:
    """GDAL, and so QGIS, reads a remote file a piece at a time."""
    headers = _TO_ANY_SITE | {"Accept-Ranges": "bytes"}
    piece = re.fullmatch(r"bytes=([0-9]{1,12})-([0-9]{0,12})", wanted)
    if not piece:
        return Response(content, 200, headers, media_type)
    first = int(piece[1])
    part = content[first : int(piece[2] or len(content)) + 1]
    span = f"{first}-{first + len(part) - 1}" if part else "*"
    return Response(part, 206 if part else 416, headers | {"Content-Range": f"bytes {span}/{len(content)}"}, media_type)
