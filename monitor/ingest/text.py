"""A user's file as text."""

from pathlib import Path

from charset_normalizer import from_bytes

from monitor.model.errors import BadInput

MB = 1024 * 1024


def read_text(path: Path, most_mb: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most_mb * MB + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    if len(data) > most_mb * MB:
        raise BadInput(f"{path}: is larger than the limit of {most_mb} MB; split it")
    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if decoded is None or "\x00" in str(decoded):
        raise BadInput(f"{path}: is not a text file; if it is a workbook, save it as CSV")
    return str(decoded)
