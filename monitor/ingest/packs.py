"""Reads the rule pack and the device presets that the settings name."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from monitor.ingest.documents import read_document
from monitor.model.errors import BadInput, unknown
from monitor.model.gauges.devices import Devices
from monitor.model.pack import Pack
from monitor.model.settings import Rules, Settings

T = TypeVar("T")
_PACKAGE = Path(__file__).parents[1]
# A wheel carries config/ inside the package; a checkout has it alongside.
CONFIG = _PACKAGE / "config" if (_PACKAGE / "config").is_dir() else _PACKAGE.parent / "config"


def shipped_packs() -> dict[str, Path]:
    return {path.stem: path for path in sorted((CONFIG / "packs").glob("*.yaml"))}


def pack_path(name: str, folder: Path) -> Path:
    path = shipped_packs().get(name.lower()) or folder / name
    if not os.path.isfile(path):  # noqa: PTH113  Path.is_file raises on a name that is too long.
        raise BadInput(unknown("pack or file", name, shipped_packs()), "pack")
    return path


def rules_of(settings: Settings, folder: Path) -> Rules:
    """`folder` is where a pack's relative path starts."""
    path = pack_path(settings.pack, folder)
    pack = _shipped_pack(path) if settings.pack.lower() in shipped_packs() else _read(path, "pack", Pack.parse)
    devices = _shipped_devices()
    if settings.devices:
        devices = _read(folder / settings.devices, "devices", _with_own_presets)
    return Rules(settings, pack, devices)


@cache
def _shipped_pack(path: Path) -> Pack:
    return _read(path, "pack", Pack.parse)


@cache
def _shipped_devices() -> Devices:
    return _read(CONFIG / "devices.yaml", "devices", Devices.parse)


def _with_own_presets(given: dict[str, Any]) -> Devices:
    """A preset with a shipped name keeps the shipped fields that it does not give."""
    shipped = _shipped_devices().as_dict()
    own = given.get("presets")
    if not isinstance(own, dict) or not all(isinstance(one, dict) for one in own.values()):
        raise BadInput("should hold a set of fields for each device", "presets")
    presets = shipped["presets"] | {name: shipped["presets"].get(name, {}) | fields for name, fields in own.items()}
    return Devices.parse(shipped | given | {"presets": presets})


def _read(path: Path, setting: str, parse: Callable[[Any], T]) -> T:
    try:
        document = read_document(path)
        with document.blamed():
            return parse(document.data)
    except BadInput as error:
        raise BadInput(str(error), setting) from None
