"""A list that filters, sorts, pages and exports."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from math import ceil
from typing import Any, NamedTuple

from fastapi import Response

from monitor.model.calendar import Calendar
from monitor.model.fields import slug
from monitor.model.money import as_decimal, as_dollars
from monitor.model.times import When
from monitor.reports.search import matches
from monitor.web.exports import MEDIA_TYPES, as_csv, as_xlsx
from monitor.web.templating import sentence, url
from monitor.web.visit import Visit

PAGE = 50


class Cell(NamedTuple):
    text: str
    link: str | None = None
    style: str = ""
    """`status` or `sum`."""
    plain: str | None = None
    """What an export holds, where that differs."""
    order: float | None = None


Row = Sequence[Cell | str | None]


def dated(when: When | None, calendar: Calendar) -> Cell:
    if not when:
        return Cell("")
    plain = calendar.iso(when)[:16].replace("T", " ")
    return Cell(calendar.brief(when), style="when", plain=plain, order=calendar.start(when).timestamp())


def dollars(cents: int) -> Cell:
    return Cell(as_dollars(cents), style="sum", plain=as_decimal(cents), order=cents)


def number(count: int) -> Cell:
    return Cell(f"{count:,}", style="sum", plain=str(count), order=count)


def status(text: str) -> Cell:
    return Cell(sentence(text), style="status")


@dataclass
class Listing:
    here: Visit
    title: str
    columns: Sequence[str]
    given: Sequence[Row]
    filters: Sequence[str] = ()
    """Columns whose values can be chosen from."""
    dates: str | None = None
    """The column that can be bounded by two dates."""
    actions: Mapping[str, str] = field(default_factory=dict)
    lead: str = ""
    by_name: bool = False
    """Whether the usual order is that of the first column, and not the one given."""

    @cached_property
    def everything(self) -> list[list[Cell]]:
        rows = [[cell if isinstance(cell, Cell) else Cell(cell or "") for cell in row] for row in self.given]
        return sorted(rows, key=lambda row: _order(row[0])) if self.by_name else rows

    @cached_property
    def rows(self) -> list[list[Cell]]:
        rows, query = self.everything, self.here.query
        for name in self.filters:
            if wanted := query(slug(name)).casefold():
                rows = [row for row in rows if row[self.columns.index(name)].text.casefold() == wanted]
        if self.dates and (query("from") or query("to")):
            first, last, column = query("from") or "0", query("to") or "9", self.columns.index(self.dates)
            rows = [row for row in rows if first <= (row[column].plain or "")[:10] <= last]
        if wanted := query("q"):
            rows = [row for row in rows if matches(wanted, " ".join(cell.text for cell in row))]
        for column, name in enumerate(self.columns):
            if slug(name) == query("sort"):
                rows = sorted(rows, key=lambda row: _order(row[column]), reverse=bool(query("down")))
        return rows

    @property
    def pages(self) -> int:
        return max(1, ceil(len(self.rows) / PAGE))

    @property
    def page(self) -> int:
        text = self.here.query("page")
        return min(max(int(text), 1), self.pages) if re.fullmatch(r"[0-9]{1,9}", text) else 1

    @property
    def shown(self) -> list[list[Cell]]:
        return self.rows[(self.page - 1) * PAGE : self.page * PAGE]

    def options(self, name: str) -> list[str]:
        return sorted({row[self.columns.index(name)].text for row in self.everything} - {""})

    def link(self, **changes: object) -> str:
        return url(self.here.request.url.path, **{**self.here.request.query_params, "page": None, **changes})

    def show(self, template: str = "list.html", **values: Any) -> Response:
        if (kind := self.here.query("format")) not in MEDIA_TYPES:
            return self.here.page(template, self.title, listing=self, slug=slug, **values)
        rows = [self.columns, *([_exported(cell) for cell in row] for row in self.rows)]
        headers = {"Content-Disposition": f'attachment; filename="{slug(self.title)}.{kind}"'}
        return Response(as_csv(rows) if kind == "csv" else as_xlsx(rows), media_type=MEDIA_TYPES[kind], headers=headers)


def _exported(cell: Cell) -> str | Decimal:
    return Decimal(cell.plain) if cell.plain and cell.style == "sum" else cell.plain or cell.text


def _order(cell: Cell) -> tuple[float, str]:
    """MA-2 comes before MA-10."""
    return cell.order or 0, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), cell.text.casefold())
