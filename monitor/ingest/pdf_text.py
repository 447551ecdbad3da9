"""A program that takes a PDF on standard input, and prints its pages' text or a refusal as JSON."""

import json
import sys
from io import BytesIO

from pypdf import PdfReader
from pypdf.errors import FileNotDecryptedError, LimitReachedError

MAX_PAGES = 200
LARGEST_PAGE_MB = 4
_TOO_DENSE = f"has a page that unpacks to more than the limit of {LARGEST_PAGE_MB} MB; give only the exhibit's pages"


def read(content: bytes) -> dict[str, object]:
    try:
        pages = PdfReader(BytesIO(content)).pages
        if len(pages) > MAX_PAGES:
            return {"refusal": f"has more pages than the limit of {MAX_PAGES}; give only the exhibit's pages"}
        drawn = (page.get_contents() for page in pages)
        if any(one is not None and len(one.get_data()) > LARGEST_PAGE_MB * 1024 * 1024 for one in drawn):
            return {"refusal": _TOO_DENSE}
        return {"pages": [page.extract_text() for page in pages]}
    except FileNotDecryptedError:
        return {"refusal": "has a password; save a copy without one"}
    except LimitReachedError:
        return {"refusal": _TOO_DENSE}


if __name__ == "__main__":
    json.dump(read(sys.stdin.buffer.read()), sys.stdout)
