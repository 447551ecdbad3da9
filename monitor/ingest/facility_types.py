"""Reads the checklists and templates for the types of facility: the home's own, or else those that are shipped."""

from pathlib import Path

from monitor.ingest.documents import Document, read_document
from monitor.ingest.packs import CONFIG
from monitor.model.inspections.checklists import Checklists
from monitor.model.records.templates import Template, Templates

CHECKLISTS = "checklists.yaml"
TEMPLATES = "templates.yaml"
FILES = (CHECKLISTS, TEMPLATES)


def read_checklists(home: Path) -> Checklists:
    document = _document(home, CHECKLISTS)
    with document.blamed():
        return Checklists.parse(document.data)


def read_templates(home: Path) -> dict[str, Template]:
    document = _document(home, TEMPLATES)
    with document.blamed():
        return Templates.parse(document.data).facilities


def _document(home: Path, name: str) -> Document:
    return read_document(home / name if (home / name).is_file() else CONFIG / name)
