"""Opens a table or a GIS layer by its content, whatever it is called."""

from collections.abc import Collection, Iterable

from monitor.ingest.files import workbook
from monitor.ingest.layers.axes import find_axes
from monitor.ingest.layers.features import LARGEST_LAYER_MB
from monitor.ingest.sheets.columns import KINDS, OF_FACILITIES, folded
from monitor.ingest.sheets.exported_layer import settle_if_exported
from monitor.ingest.sheets.layer import chosen_layer, layers_in
from monitor.ingest.sheets.mending import take_marks
from monitor.ingest.sheets.table import Table, TooHeavy, table_of
from monitor.ingest.text import MB, decoded
from monitor.model.errors import BadInput, quoted, unknown

LARGEST_MB = 25
LARGEST_UNPACKED_MB = 50
ROW_WEIGHTS = dict.fromkeys(KINDS, 12) | dict.fromkeys(("inventory", "agreements", "duties", "permits"), 55)
"""In cells: what a row of each kind makes, such as a site, a party and a year of obligations."""


def open_table(content: bytes, kind: str, headings: Iterable[str] = (), sheet: str | None = None) -> Table:
    """`headings` are those that the user has named. If several sheets fit and none is chosen, `sheet` stays None."""
    known = {name for column in KINDS[kind] for name in column.headings} | {folded(name) for name in headings if name}
    try:
        _check_size(content, LARGEST_LAYER_MB)
        layers = layers_in(content)
        table = _table(content, kind, known, sheet) if layers is None else chosen_layer(layers, kind, sheet)
        table.check_weight(ROW_WEIGHTS[kind])
        take_marks(table)
        if kind in OF_FACILITIES:
            settle_if_exported(table)
        if not table.settled and any(column.holds == "degrees" for column in KINDS[kind]):
            find_axes(table)
        if not table.rows and not table.faults and not (layers and table.sheets and not table.sheet):
            raise ValueError(f"has no {table.noun}s to import")
    except TooHeavy as error:
        raise BadInput(str(TooHeavy(*error.measured, ROW_WEIGHTS[kind]))) from None
    except ValueError as error:
        raise BadInput(str(error)) from None
    return table


def _check_size(content: bytes, most_mb: int) -> None:
    if len(content) > most_mb * MB:
        raise ValueError(f"is larger than the limit of {most_mb} MB; split it")


def _table(content: bytes, kind: str, known: Collection[str], sheet: str | None) -> Table:
    _check_size(content, LARGEST_MB)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("is an old .xls workbook, or has a password; save it as plain XLSX or CSV")
    if content.startswith(b"%PDF"):
        raise ValueError("is a PDF; a table must be CSV, XLSX or a GIS layer")
    if workbook.is_workbook(content):
        return _sheet(workbook.sheets(content, LARGEST_UNPACKED_MB, as_shown=True), kind, known, sheet)
    return table_of(decoded(content) if content else "", known)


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
