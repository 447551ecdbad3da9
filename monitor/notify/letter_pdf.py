"""Letters for the post: a town's wording, run in Jinja2's sandbox, and set as a PDF."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from monitor.model.errors import BadInput

# No user's text can hold these, so only a template can make a heading, a row or a paragraph.
_HEADING = "\x01"
_CELL = "\x02"
_BREAK = "\x03"
_LONGEST = 200_000
_DRAWING = {b"m", b"l", b"c", b"v", b"y", b"re", b"h", b"S", b"s", b"f", b"f*", b"B", b"B*", b"W", b"W*", b"n"}
_LAYOUT = Path(__file__).parent / "templates" / "letter.typ"


class Frame(NamedTuple):
    """All on a letter that is not its wording."""

    office: str
    letterhead: Sequence[str]
    address: Sequence[str]
    dateline: Sequence[str]
    signature: Sequence[str]
    reference: str
    link: str | None
    about_link: str
    logo: bytes | None


def worded(name: str, template: str, values: Mapping[str, Any]) -> tuple[str, list[dict[str, Any]]]:
    """The subject, which is the first line, and the parts of the body."""
    sandbox = ImmutableSandboxedEnvironment(
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: re.sub(r"\r?\n", _BREAK, str(value)),
    )
    marks = {"heading": lambda text: f"{_HEADING}{text}", "row": lambda left, right: f"{left}{_CELL}{right}"}
    try:
        text = sandbox.from_string(template).render(dict(values) | marks)
    except Exception as error:  # A town's own template can go wrong in any way.
        line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        raise BadInput(f"the template {name}{line}: {error}") from None
    if len(text) > _LONGEST:
        raise BadInput(f"the template {name} gives more than the limit of {_LONGEST:,} characters")
    subject, *lines = text.strip().split("\n")
    parts: list[dict[str, Any]] = []
    for kind, group in groupby((line.strip(" \t\r") for line in lines), key=_kind):
        if kind == "rows":
            parts.append(
                {"kind": kind, "cells": [c.replace(_BREAK, " ") for row in group for c in row.split(_CELL, 1)]}
            )
        elif kind:
            parts.append({"kind": kind, "lines": " ".join(group).replace(_HEADING, "").split(_BREAK)})
    return " ".join(subject.replace(_BREAK, " ").split()), parts


def as_pdf(subject: str, parts: Sequence[Mapping[str, Any]], frame: Frame) -> bytes:
    import segno
    import typst

    code = BytesIO()
    if frame.link:
        segno.make_qr(frame.link, error="m").save(code, kind="svg", border=2)
    letter = frame._asdict() | {"subject": subject, "parts": parts, "about_code": frame.about_link, "link": None}
    letter |= {"code": code.getvalue().decode() or None, "logo": list(frame.logo) if frame.logo else None}
    try:
        return typst.compile(_LAYOUT.read_bytes(), sys_inputs={"letter": json.dumps(letter)})
    except typst.TypstError as error:
        raise BadInput(f"the letter could not be set; is letters/logo.png a whole PNG? ({error})") from None


def text_of(pdf: bytes) -> str:
    """For a letter that was made here. Its pictures, and so its QR code, are left behind."""
    from pypdf import PdfReader

    return "\n".join(page.extract_text() for page in PdfReader(BytesIO(pdf)).pages)


def joined(documents: Iterable[bytes]) -> bytes:
    from pypdf import PdfWriter

    batch = PdfWriter()
    file = BytesIO()
    for document in documents:
        batch.append(BytesIO(document))
    batch.write(file)
    return file.getvalue()


def _kind(line: str) -> str:
    return "heading" if line.startswith(_HEADING) else "rows" if _CELL in line else "text" if line else ""


def without_code(letter: bytes) -> bytes:
    """The code is the only picture in a letter that is drawn with lines. Each picture has a description."""
    from pypdf import PdfWriter

    document = PdfWriter(clone_from=BytesIO(letter))
    file = BytesIO()
    for page in document.pages:
        content = page.get_contents()
        if content is None:
            continue
        is_picture: list[bool] = []
        kept = []
        for operands, operator in content.operations:
            if operator in (b"BDC", b"BMC"):
                is_picture.append(isinstance(operands[-1], dict) and "/Alt" in operands[-1])
            elif operator == b"EMC":
                is_picture.pop()
            if not (operator in _DRAWING and any(is_picture)):
                kept.append((operands, operator))
        content.operations = kept
        page.replace_contents(content)
    document.compress_identical_objects()  # Drops the page as it was.
    document.write(file)
    return file.getvalue()
