"""Reads the inspection checklists: the home's own, or else those that are shipped."""

from pathlib import Path

from monitor.ingest.documents import read_document
from monitor.ingest.settings import CONFIG
from monitor.model.checklists import Checklists

FILE = "checklists.yaml"


def read_checklists(home: Path) -> Checklists:
    document = read_document(home / FILE if (home / FILE).is_file() else CONFIG / FILE)
    with document.blamed():
        return Checklists.parse(document.data)
