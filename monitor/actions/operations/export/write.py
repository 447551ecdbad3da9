"""Writes a full export, from one consistent view of the town."""

from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from monitor import progress
from monitor.actions.obligations.reconcile import make_way
from monitor.actions.operations.export.readings import write_readings
from monitor.actions.operations.export.readme import readme
from monitor.actions.operations.export.records import write_records
from monitor.actions.operations.export.settings import write_settings
from monitor.actions.operations.export.uploads import write_uploads
from monitor.actions.town import Town
from monitor.ingest.export.names import history_file
from monitor.ingest.export.writer import new_export
from monitor.model.records.records_file import EXPORT_FORMAT, Exported
from monitor.store.access import audit
from monitor.store.operations import exported_tables


@dataclass(frozen=True)
class Written:
    files: int
    notes: list[str]


def write_export(town: Town, path: Path, by: str) -> Written:
    """A ZIP if `path` ends in .zip, and else a folder."""
    zone = town.rules.calendar.zone
    notes = list[str]()
    with new_export(path, town.clock().astimezone(zone)) as out:
        make_way(town)
        with town.change() as session:
            audit.add(session, by, "exported", "everything", path.name.encode(errors="replace").decode())
        with town.view() as session:
            mark = Exported.parse(
                {"format": EXPORT_FORMAT, "made": session.now, "release": version("stormwater-monitor")}
            )
            with progress.step("Writing the records"):
                write_records(out, session, mark)
            write_settings(out, session.rules, town.home, town.settings_file.pack_folder)
            tables = write_readings(out, session)
            with progress.step("Copying the photos and documents"):
                uploads = write_uploads(out, session, town.home, notes)
            for name in progress.counted("Writing the history", exported_tables.TABLES):
                rows = uploads if name == "files" else exported_tables.rows(session.db, name, zone)
                out.put_rows(history_file(name), rows)
            out.put("README.txt", readme(session, mark, tables, notes))
    return Written(len(out.checksums), notes)
