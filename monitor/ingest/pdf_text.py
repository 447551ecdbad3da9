"""A program that takes a PDF on standard input, and prints what is typed on its pages, or a refusal, as JSON."""

import json
import sys
from io import BytesIO
from statistics import median

from pypdf import PdfReader
from pypdf.errors import FileNotDecryptedError, LimitReachedError
from pypdfium2 import PdfDocument, PdfObject, PdfPage, raw

from monitor.ingest.printed.ink import ink_of, rules_in, turned
from monitor.ingest.printed.layout import laid_out
from monitor.ingest.printed.limits import MAX_CHARACTERS, MAX_PAGES, TOO_LONG, TOO_MANY_PAGES
from monitor.ingest.printed.memory import refuse_if_it_grows
from monitor.ingest.printed.pictures import drawn, without_text
from monitor.ingest.printed.typed import Typed, typed_on
from monitor.ingest.printed.words import Page, Printed, Rule, Rules

LARGEST_PAGE_MB = 4
_TOO_DENSE = f"has a page that unpacks to more than the limit of {LARGEST_PAGE_MB} MB; give only the exhibit's pages"
_LEAST_ON_A_PAGE = 40
"""Letters. A scan may carry a page number or a recorder's stamp as text."""
_PICTURED = 0.1
"""The share of a page that pictures must cover to be read. A seal or a signature is smaller."""
_RULES_DPI = 100


def read(content: bytes) -> dict[str, object]:
    try:
        pages = PdfReader(BytesIO(content)).pages
        if len(pages) > MAX_PAGES:
            return {"refusal": TOO_MANY_PAGES}
        contents = (page.get_contents() for page in pages)
        if any(one is not None and len(one.get_data()) > LARGEST_PAGE_MB * 1024 * 1024 for one in contents):
            return {"refusal": _TOO_DENSE}
    except FileNotDecryptedError:
        return {"refusal": "has a password; save a copy without one"}
    except LimitReachedError:
        return {"refusal": _TOO_DENSE}
    document = PdfDocument(content)
    if sum(page.get_textpage().count_chars() for page in document) > 2 * MAX_CHARACTERS:  # Spaces count here.
        return {"refusal": TOO_LONG}
    found = [_page(page) for page in document]
    return {"pages": ["\n".join(line.text for line in page.lines) for page in found], "printed": found}


def _page(page: PdfPage) -> Page:
    typed = typed_on(page)
    objects = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]))
    images = [one for one in objects if one.type == raw.FPDF_PAGEOBJ_IMAGE]
    is_ruled = typed.words and len(images) < len(objects)
    lines = laid_out(typed.words, _rules(page, typed) if is_ruled else Rules([], []), typed.height)
    lines += [Printed(""), Printed(typed.aside, 0, 1)] if typed.aside else []
    # With hardly any text, what is drawn may be letters in outline, as on a plan sheet.
    is_bare = sum(letter.isalpha() for line in lines for letter in line.text) < _LEAST_ON_A_PAGE
    is_pictured = sum(map(_area, images)) > _PICTURED * page.get_width() * page.get_height()
    is_scan = bool(is_pictured or (is_bare and objects))
    return Page(lines, typed.turn, is_scan, is_bare, is_scan and typed.is_hidden)


def _area(image: PdfObject) -> float:
    """On the page, though it may be drawn inside forms that each scale it."""
    matrix = image.get_matrix()
    area: float = abs(matrix.a * matrix.d - matrix.b * matrix.c)
    return area * _area(image.container) if image.container else area


def _rules(page: PdfPage, typed: Typed) -> Rules:
    """From its picture, since there are many ways to draw a line."""
    picture = turned(drawn(without_text(page), _RULES_DPI), typed.turn)
    scale = picture.height / typed.height
    rules, _ = rules_in(ink_of(picture, 215), scale * median(word.size for word in typed.words))
    across, down = ([Rule(*(length / scale for length in rule)) for rule in some] for some in rules)
    return Rules(across, down)


if __name__ == "__main__":
    refuse_if_it_grows()
    json.dump(read(sys.stdin.buffer.read()), sys.stdout)
