"""A program that takes a PDF or a picture on standard input, and reads or draws one page of it.

It runs in a process of its own, so that a file which hangs or crashes a decoder can be cut off.
"""

import json
import subprocess
import sys

from PIL import Image
from pypdfium2 import PdfDocument

from monitor.ingest.printed import pictures
from monitor.ingest.printed.ink import turned
from monitor.ingest.printed.limits import PAGE_SECONDS
from monitor.ingest.printed.memory import refuse_if_it_grows
from monitor.ingest.printed.scanned import read_picture
from monitor.ingest.uploads import MAX_MEGAPIXELS, PDF, kind_of_print

_READ_DPI = 300
_SHOWN_PIXELS = 1400


def read(content: bytes, number: int) -> dict[str, object]:
    """What is typed on the page is left out, since that is known exactly."""
    if kind_of_print(content) != PDF:
        return read_picture(pictures.frame(pictures.opened(content), number))._asdict()
    return read_picture(pictures.drawn(pictures.without_text(PdfDocument(content)[number - 1]), _READ_DPI))._asdict()


def count(content: bytes) -> dict[str, object]:
    return {"count": pictures.page_count(pictures.opened(content))}


def show(content: bytes, number: int, turn: float) -> Image.Image:
    if kind_of_print(content) == PDF:
        picture = pictures.drawn(PdfDocument(content)[number - 1], 200)
    else:
        picture = pictures.frame(pictures.opened(content), number)
    picture = turned(picture, turn)
    picture.thumbnail((_SHOWN_PIXELS, 2 * _SHOWN_PIXELS), Image.Resampling.LANCZOS)
    return picture


def _main(job: str, number: str = "1", turn: str = "0") -> None:
    content = sys.stdin.buffer.read()
    if job == "show":
        refuse_if_it_grows("")
        show(content, int(number), float(turn)).save(sys.stdout.buffer, "JPEG", quality=80)
        return
    refuse_if_it_grows()
    try:
        answer = count(content) if job == "count" else read(content, int(number))
    except Image.DecompressionBombError:
        answer = {"refusal": f"has more than the limit of {MAX_MEGAPIXELS} megapixels on a page; scan it at 300 dpi"}
    except subprocess.TimeoutExpired:
        answer = {"refusal": f"takes longer than the limit of {PAGE_SECONDS} seconds to read page {number}"}
    except subprocess.CalledProcessError as error:
        answer = {"refusal": f"made Tesseract fail on page {number}: {error.stderr.decode(errors='replace')[-200:]}"}
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    _main(*sys.argv[1:])
