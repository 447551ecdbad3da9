"""Photos and documents, judged by their content and not by their names."""

from threading import Lock
from typing import NamedTuple

from monitor.ingest.text import MB
from monitor.model.errors import BadInput, quoted

LARGEST_MB = 25
MAX_MEGAPIXELS = 64
FEWER_MEGAPIXELS = {"WebP": 20, "CMYK JPEG": 40, "progressive JPEG": 50, "transparent HEIC": 25, "HDR HEIC": 51}
"""Their decoders take several times the memory."""
LONGEST_SIDE = 65_535
DISPLAY_PIXELS = 1600
PDF = "application/pdf"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_ENDINGS = {"sheet": "xlsx", "document": "docx", "jpeg": "jpg"}
_SCANS = {b"\xff\xd8\xff": "image/jpeg", b"\x89PNG": "image/png", b"II*\x00": "image/tiff", b"MM\x00*": "image/tiff"}
_decoding = Lock()  # A decoded photo can take 400 MB.


class Upload(NamedTuple):
    name: str
    media_type: str
    original: bytes
    display: bytes | None = None
    """An upright JPEG, with no place or camera details in it."""


def read_pdf(name: str, content: bytes) -> Upload:
    _check_size(name, content)
    if b"%PDF-" not in content[:1024] or b"%%EOF" not in content:
        raise BadInput(f"{quoted(name)} is not a whole PDF file")
    return Upload(_printable(name), PDF, content)


def kind_of_print(content: bytes) -> str | None:
    """The media type, if it is a PDF or a picture such as a scanner makes."""
    picture = next((media_type for start, media_type in _SCANS.items() if content.startswith(start)), None)
    return picture or (PDF if b"%PDF-" in content[:1024] else None)


def read_print(name: str, content: bytes) -> Upload:
    """A PDF, a scan or a Word document. Damage inside it shows only when it is read."""
    _check_size(name, content)
    is_word = content.startswith(b"PK\x03\x04") and b"word/document.xml" in content
    media_type = kind_of_print(content) or (DOCX if is_word else None)
    if not media_type:
        raise BadInput(f"{quoted(name)} is not a PDF, DOCX, PNG, JPEG or TIFF")
    return Upload(_printable(name), media_type, content)


def read_photo(name: str, content: bytes) -> Upload:
    from PIL import Image

    from monitor.ingest.photos import small_copy

    _check_size(name, content)
    try:
        with _decoding:
            media_type, display = small_copy(content, DISPLAY_PIXELS, MAX_MEGAPIXELS, FEWER_MEGAPIXELS)
    except Image.DecompressionBombError as error:
        raise BadInput(f"{quoted(name)} {error}") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise BadInput(f"{quoted(name)} is not a whole JPEG, PNG, WebP or HEIC photo") from None
    return Upload(_printable(name), media_type, content, display)


def _check_size(name: str, content: bytes) -> None:
    if len(content) > LARGEST_MB * MB:
        raise BadInput(f"{quoted(name)} is larger than the limit of {LARGEST_MB} MB")


def _printable(name: str) -> str:
    last = name.replace("\\", "/").rpartition("/")[2]
    return "".join(filter(str.isprintable, last))[-100:] or "upload"


def ending_of(media_type: str) -> str:
    """By what it is, since a sender can call a file anything."""
    kind = media_type.rpartition("/")[2]
    return f".{_ENDINGS.get(kind.rpartition('.')[2], kind)}"
