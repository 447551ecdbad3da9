"""Settings from monitor.toml and the environment, and the pack that they name."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import monitor
from monitor.ingest.documents import Document, read_document
from monitor.ingest.text import read_text
from monitor.model.errors import BadInput, Problem, unknown
from monitor.model.fields import as_word
from monitor.model.pack import Pack
from monitor.model.settings import Rules, Settings

SETTINGS_FILE = "monitor.toml"
_PACKAGE = Path(monitor.__file__).parent
# A wheel carries config/ inside the package; a checkout has it alongside.
CONFIG = _PACKAGE / "config" if (_PACKAGE / "config").is_dir() else _PACKAGE.parent / "config"


def home_folder(environment: Mapping[str, str]) -> Path:
    return Path(environment.get("MONITOR_HOME") or "~/.stormwater-monitor").expanduser()


def read_rules(home: Path, environment: Mapping[str, str]) -> Rules:
    """The environment outranks the file."""
    file = Document(home / SETTINGS_FILE, {})
    if file.path.is_file():
        try:
            file.data = {as_word(key): v for key, v in tomllib.loads(read_text(file.path, 1)).items()}
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise BadInput(f"{file.path}: broken TOML: {error}") from None
    names = {name: f"MONITOR_{name.upper()}" for name in Settings.model_fields}
    given: dict[str, Any] = {name: environment[key] for name, key in names.items() if environment.get(key)}
    if "closed_days" in given:
        given["closed_days"] = re.findall(r"[^\s,;\[\]\"']+", given["closed_days"])
    try:
        return rules_of(Settings.parse(file.data | given), Path() if "pack" in given else home)
    except BadInput as error:
        causes = [
            f"{names[str(p.place[0])]}: {p.cause}" if p.place and p.place[0] in given else file.describe(p)
            for p in error.problems
        ]
        raise BadInput.of(Problem((), cause) for cause in causes) from None


def rules_of(settings: Settings, folder: Path) -> Rules:
    """`folder` is where a pack's relative path starts."""
    shipped = {path.stem: path for path in (CONFIG / "packs").glob("*.yaml")}
    path = shipped.get(settings.pack.lower()) or folder / settings.pack
    if not os.path.isfile(path):  # noqa: PTH113  Path.is_file raises on a name that is too long.
        raise BadInput(unknown("pack or file", settings.pack, shipped), "pack")
    try:
        document = read_document(path)
        with document.blamed():
            return Rules(settings, Pack.parse(document.data))
    except BadInput as error:
        raise BadInput(str(error), "pack") from None


def write_example_settings(home: Path) -> None:
    file = home / SETTINGS_FILE
    if not file.exists():
        file.touch(mode=0o600)  # It may come to hold passwords.
        file.write_bytes((CONFIG / "monitor.example.toml").read_bytes())
