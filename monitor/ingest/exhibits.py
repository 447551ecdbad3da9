"""The text of a maintenance exhibit, from a PDF, a Word document or plain text."""

import json
import subprocess
import sys
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from monitor.ingest.text import MB, decoded
from monitor.ingest.uploads import LARGEST_MB

MAX_CHARACTERS = 100_000
LARGEST_UNPACKED_MB = 10
PDF_SECONDS = 20
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_GAPS = {f"{_WORD}tab": "\t", f"{_WORD}br": "\n", f"{_WORD}noBreakHyphen": "-"}
_SCAN = "is a scan, with no text in it; run text recognition (OCR) on it, or type the exhibit in"
_LEAST_ON_A_PAGE = 40
"""Letters. A scan may carry a page number or a recorder's stamp as text."""


class Exhibit(NamedTuple):
    text: str
    note: str = ""


def read_exhibit(content: bytes) -> Exhibit:
    if len(content) > LARGEST_MB * MB:
        raise ValueError(f"is larger than the limit of {LARGEST_MB} MB; give only the exhibit's pages")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("is an old Word file, or has a password; save it as plain DOCX")
    if content.startswith((b"\xff\xd8\xff", b"\x89PNG", b"II*\x00", b"MM\x00*")):
        raise ValueError(_SCAN)
    if b"%PDF-" in content[:1024]:
        exhibit = _from_pdf(content)
    elif content.startswith(b"PK\x03\x04"):
        exhibit = Exhibit(_from_word(content))
    else:
        try:
            exhibit = Exhibit(decoded(content) if content else "")
        except ValueError:
            raise ValueError("is not a PDF, a DOCX or plain text") from None
    if len(exhibit.text) > MAX_CHARACTERS:
        raise ValueError(f"has more text than the limit of {MAX_CHARACTERS:,} characters; give only the exhibit")
    if not exhibit.text.strip():
        raise ValueError("has no text")
    return exhibit._replace(text="".join(c if c.isprintable() or c in "\t\r\n" else _blank(c) for c in exhibit.text))


def _blank(character: str) -> str:
    """Symbol fonts keep their bullets in the private area."""
    return "•" if "\ue000" <= character <= "\uf8ff" else "" if character == "\xad" else " "


def _from_pdf(content: bytes) -> Exhibit:
    # In a process of its own, since a small PDF can keep a reader busy without end.
    command = [sys.executable, "-P", "-m", "monitor.ingest.pdf_text"]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=PDF_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise ValueError(f"takes longer to read than the limit of {PDF_SECONDS} seconds; paste its text") from None
    answer = json.loads(done.stdout or "{}")
    if "pages" not in answer:
        raise ValueError(answer.get("refusal", "is not a whole PDF file"))
    pages: list[str] = answer["pages"]
    bare = [str(n) for n, page in enumerate(pages, 1) if sum(map(str.isalpha, page)) < _LEAST_ON_A_PAGE]
    if len(bare) == len(pages):
        raise ValueError(_SCAN)
    note = f"These pages have little or no text, and may be scans: {', '.join(bare)}. Look them over yourself."
    return Exhibit("\n".join(pages), note if bare else "")


def _from_word(content: bytes) -> str:
    try:
        with ZipFile(BytesIO(content)) as archive, archive.open("word/document.xml") as part:
            xml = part.read(LARGEST_UNPACKED_MB * MB + 1)
            has_pictures = "word/media/" in "".join(archive.namelist())
        text = "" if len(xml) > LARGEST_UNPACKED_MB * MB else "\n\n".join(_lines(ElementTree.fromstring(xml)))
    except Exception:  # Damage can show in the archive, its compression or the XML.
        raise ValueError("is not a whole DOCX document; save it again, or paste its text") from None
    if len(xml) > LARGEST_UNPACKED_MB * MB:
        raise ValueError(f"unpacks to more than the limit of {LARGEST_UNPACKED_MB} MB; give only the exhibit")
    if has_pictures and not text.strip():
        raise ValueError(_SCAN)
    return text


def _lines(element: ElementTree.Element) -> Iterator[str]:
    """As it reads with tracked changes accepted. Word adds a list's numbers only on screen, so they become bullets."""
    if element.tag == f"{_WORD}tr":
        yield "\t".join(" ".join(" ".join(_lines(cell)).replace("•", "").split()) for cell in element)
    elif element.tag == f"{_WORD}p":
        parts = (part for run in element.iter(f"{_WORD}r") for part in run)
        text = "".join(part.text or "" if part.tag == f"{_WORD}t" else _GAPS.get(part.tag, "") for part in parts)
        yield f"• {text}" if element.find(f"{_WORD}pPr/{_WORD}numPr") is not None else text
    else:
        yield from (line for child in element for line in _lines(child))
