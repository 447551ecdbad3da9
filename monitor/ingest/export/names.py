"""What the files of an export are called."""

import re
from pathlib import Path
from unicodedata import normalize

RECORDS = "records.yaml"
CHECKSUMS = "SHA256SUMS"
"""Lists every other file. It is written last, so an export that was cut short has none."""

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def history_file(name: str) -> str:
    return f"history/{name}.jsonl"


def file_name(wanted: str, taken: set[str]) -> str:
    """One that any system can hold, any shell can take, and no other has in any letter case. It has no dot."""
    plain = normalize("NFKD", wanted).encode("ascii", "ignore").decode()
    stem = re.sub(r"[^\w-]+", "_", plain)[:60].strip("_-") or "unnamed"
    name = stem
    number = 1
    while name.lower() in taken or _WINDOWS_DEVICE.fullmatch(name):
        number += 1
        name = f"{stem}-{number}"
    taken.add(name.lower())
    return name


def stays_inside(name: str) -> bool:
    return name.isprintable() and not set(name) & set("\\:") and not {"", ".", ".."} & set(name.split("/"))
