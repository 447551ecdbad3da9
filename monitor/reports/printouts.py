"""A printout as a file, and values as the text of its cells."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Literal

from monitor.model.calendar import Calendar
from monitor.model.printout import Printout
from monitor.model.times import When
from monitor.reports.spreadsheets import Rows, as_workbook

Format = Literal["pdf", "xlsx"]
FORMATS: dict[str, Format] = {"pdf": "pdf", "xlsx": "xlsx"}


def as_file(printout: Printout, kind: Format) -> bytes:
    if kind == "pdf":
        return printed(printout)
    return workbook_of(printout, {part.title: [part.columns, *part.rows] for part in printout.parts if part.columns})


def workbook_of(printout: Printout, sheets: dict[str, Rows]) -> bytes:
    """Those sheets, and then one with all the printout's text."""
    about = [("Report", printout.title), ("Office", printout.office), *(("", line) for line in printout.lead)]
    return as_workbook(sheets | {"About": about + [(part.title, part.text) for part in printout.parts if part.text]})


def stamp(when: When | None, calendar: Calendar) -> str:
    """Local time to the minute, in a form that sorts."""
    return calendar.iso(when)[:16].replace("T", " ") if when else ""


def printed(printout: Printout) -> bytes:
    import typst

    layout = Path(__file__).with_name("printout.typ").read_bytes()
    return typst.compile(layout, sys_inputs={"printout": json.dumps(asdict(printout))})
