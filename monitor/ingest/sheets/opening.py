"""Opens a CSV, XLSX or GeoJSON file by its content, whatever it is called."""

from collections.abc import Collection, Iterable

from monitor.ingest.files import workbook
from monitor.ingest.sheets.columns import KINDS, folded
from monitor.ingest.sheets.layer import layer_of
from monitor.ingest.sheets.table import Table, table_of
from monitor.ingest.text import MB, decoded
from monitor.model.errors import BadInput, quoted, unknown

LARGEST_MB = 25
LARGEST_UNPACKED_MB = 50


def open_table(content: bytes, kind: str, headings: Iterable[str] = (), sheet: str | None = None) -> Table:
    """`headings` are those that the user has named. If several sheets fit and none is chosen, `sheet` stays None."""
    known = {name for column in KINDS[kind] for name in column.headings} | {folded(name) for name in headings if name}
    try:
        if len(content) > LARGEST_MB * MB:
            raise ValueError(f"is larger than the limit of {LARGEST_MB} MB; split it")
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            raise ValueError("is an old .xls workbook, or has a password; save it as plain XLSX or CSV")
        if content.startswith(b"%PDF"):
            raise ValueError("is a PDF; a table must be CSV, XLSX or GeoJSON")
        if workbook.is_workbook(content):
            table = _sheet(workbook.sheets(content, LARGEST_UNPACKED_MB, as_shown=True), kind, known, sheet)
        else:
            text = decoded(content) if content else ""
            table = layer_of(text) if text.lstrip().startswith(("{", "[{")) else table_of(text, known)
        if not table.rows and not table.faults:
            raise ValueError(f"has no {table.noun}s to import")
    except ValueError as error:
        raise BadInput(str(error)) from None
    return table


def _sheet(sheets: dict[str, str], kind: str, known: Collection[str], chosen: str | None) -> Table:
    named = [name for name in sheets if name.casefold() == (chosen or kind).casefold()]
    if chosen and not named:
        raise ValueError(unknown("sheet", chosen, sheets))
    tables = {name: table_of(sheets[name], known, ",") for name in named or sheets}
    fit = {name: (bool(table.rows), sum(folded(h) in known for h in table.header)) for name, table in tables.items()}
    best = [name for name in tables if fit[name] == max(fit.values())]
    if not best:
        raise ValueError("has no rows to import")
    table = tables[best[0]]
    table.sheet = None if best[1:] else best[0]
    table.sheets = list(sheets)
    if table.sheet and len(sheets) > 1:
        table.notes.append(f"Only the sheet {quoted(table.sheet)} was read.")
    return table
