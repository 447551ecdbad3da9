"""A list that filters, sorts, pages and exports."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from heapq import nlargest, nsmallest
from itertools import chain, islice, repeat
from math import ceil
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from fastapi import Response
from sqlalchemy import or_

from monitor.model.calendar import Calendar
from monitor.model.extra import Extra
from monitor.model.fields import sentence, slug
from monitor.model.money.cents import as_decimal, as_dollars
from monitor.model.records.base import Record
from monitor.model.times import MONTHS, When
from monitor.reports.printouts import stamp
from monitor.reports.spreadsheets import sorted_on_disk
from monitor.store.database import batches
from monitor.store.records import listed
from monitor.store.records.search import words_of
from monitor.store.selection import Selection
from monitor.store.session import Session
from monitor.store.texts import folded, natural
from monitor.web.downloads import MEDIA_TYPES, as_file, as_stream
from monitor.web.listing.own_columns import OwnColumns, is_asked_for
from monitor.web.page_request import PageRequest
from monitor.web.templating import url

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
PAGE = 50
MAX_LISTED = 5000


class Cell(NamedTuple):
    text: str
    link: str | None = None
    style: str = ""
    """`status`, `sum`, or `long` for words that may have to be broken."""
    plain: str | None = None
    """What an export holds, where that differs."""
    order: float | None = None


Row = Sequence[Cell | str | None]


def dated(when: When | None, calendar: Calendar) -> Cell:
    if not when:
        return Cell("")
    return Cell(calendar.brief(when), style="when", plain=stamp(when, calendar), order=calendar.start(when).timestamp())


def dollars(cents: int) -> Cell:
    return Cell(as_dollars(cents), style="sum", plain=as_decimal(cents), order=cents)


def number(count: int) -> Cell:
    return Cell(f"{count:,}", style="sum", plain=str(count), order=count)


def status(text: str) -> Cell:
    return Cell(sentence(text), style="status")


@dataclass
class Paged:
    """Rows that stay in the database. Only those that are shown are drawn."""

    session: Session
    selection: Selection
    draw: Callable[[Sequence[Any]], Iterable[Row]]
    """Makes a row of each of a batch."""
    kind: type[Record] | None = None
    """If they are records, with the town's own columns."""
    arrange: Callable[[Selection], Iterator[Any]] | None = None
    """Gives them in the usual order, where the database cannot."""
    is_whole: bool = False
    """Whether the page needs every row that matches, in `Listing.rows`."""
    is_cut: bool = False
    """Whether to stop at `MAX_LISTED`, as for what grows with the years."""
    totals: Mapping[str, int] = field(default_factory=dict)
    """The cents in each totalled column, with no filter."""

    def drawn(self, found: Iterable[Any]) -> Iterator[tuple[Row, Extra]]:
        for batch in batches(found):
            yield from zip(self.draw(batch), map(listed.extra_of, batch) if self.kind else repeat(()), strict=False)


class Counted(Sized, Iterable[T_co], Protocol[T_co]):
    pass


@dataclass
class Drawn(Generic[T]):
    """What is in order already. Unless they are filtered or sorted, only those shown become rows."""

    items: Counted[T]
    draw: Callable[[Sequence[T]], Iterable[Row]]
    """Makes a row of each of a batch."""

    def rows(self, part: slice = slice(None)) -> Iterator[Row]:
        return chain.from_iterable(map(self.draw, batches(islice(self.items, part.start, part.stop))))


@dataclass
class Listing:
    request: PageRequest
    title: str
    columns: Sequence[str]
    given: Iterable[Row] | Paged | Drawn[Any]
    """If it is not a list, only the first `MAX_LISTED` that match are kept."""
    filters: Sequence[str] = ()
    """Columns whose values can be chosen from."""
    dates: str | None = None
    """The column that can be bounded by two dates."""
    actions: Mapping[str, str] = field(default_factory=dict)
    lead: str = ""
    by_name: bool = False
    """Whether the usual order is that of the first column, and not the one given."""
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a filter whose values the rows may not all show. A list that is `Paged` or `Drawn` needs them for each."""
    totalled: Sequence[str] = ()
    """Columns of dollars that are added up under the list."""
    extras: Sequence[Extra] = ()
    """The town's own columns, for each of the rows."""

    def __post_init__(self) -> None:
        query = self.request.query
        given = self.given
        self._format = query("format") if query("format") in MEDIA_TYPES else None
        if isinstance(given, Paged) and given.kind:
            self.extras = listed.extras(given.session.db, given.kind, is_asked_for(self.request))
        self.own = OwnColumns(self.request, self.extras, bool(self._format))
        self.columns = [*self.columns, *self.own.headings(self.columns)]
        self._seen: dict[str, set[str]] = {name: set() for name in self.filters}
        self._wanted = {name: query(slug(name)).casefold() for name in self.filters if query(slug(name))}
        self._is_bounded = bool(self.dates and (query("from") or query("to")))
        self._words = words_of(query("q"))
        self._sort = next((name for name in self.columns if slug(name) == query("sort")), None)
        self.has_any = False
        self.rows: list[list[Cell]] = []
        """All that match, unless the database did the paging."""
        self._shown: list[list[Cell]] | None = None
        self.count = 0
        self.is_cut = False
        if isinstance(given, Paged):
            self._ask_database(given)
        elif isinstance(given, Drawn):
            self._draw(given)
        else:
            most = None if isinstance(given, Sequence) else MAX_LISTED + 1
            self._go_through(zip(given, self.extras or repeat(()), strict=False), most)

    def _draw(self, drawn: Drawn[Any]) -> None:
        if self._format or self._sort or self._wanted or self._is_bounded or self._words:
            self._go_through(zip(drawn.rows(), repeat(())), None)
        else:
            self.count = len(drawn.items)
            self.has_any = bool(self.count)
            self._shown = list(map(_cells, drawn.rows(slice((self.page - 1) * PAGE, self.page * PAGE))))

    def _ask_database(self, paged: Paged) -> None:
        """Whatever the database cannot settle is then done to the rows that it gives."""
        db = paged.session.db
        selection, is_settled = self._narrowed(paged.selection)
        if self._sort and self._sort in selection.sorts:
            selection = selection.sorted_by(self._sort, bool(self.request.query("down")))
            self._sort = None
        found = paged.arrange(selection) if paged.arrange else selection.each(db)
        most = MAX_LISTED + 1 if paged.is_cut else None
        is_filtered = self._wanted or self._is_bounded
        if self._format or self._sort or not is_settled or paged.is_whole or (self.totalled and is_filtered):
            self._go_through(paged.drawn(found), most)
        else:
            self._note_count(selection.count(db, most), most)
            skip = (self.page - 1) * PAGE
            size = min(PAGE, self.count - skip)
            found = islice(found, skip, skip + size) if paged.arrange else iter(selection.page(db, skip, size))
            self._shown = [self._whole(_cells(row), extra) for row, extra in paged.drawn(found)]
        self.has_any = bool(self.count or paged.selection.count(db, 1))

    def _narrowed(self, selection: Selection) -> tuple[Selection, bool]:
        """Also whether it now gives exactly the rows that match."""
        filters = selection.filters
        conditions = [filters[name](value) for name, value in self._wanted.items() if name in filters]
        is_settled = len(conditions) == len(self._wanted) and not self._words
        if self._is_bounded:
            first = _day(self.request.query("from") or "1000-01-01")
            last = _day(self.request.query("to") or "9000-01-01")
            if first and last and selection.between:
                conditions.append(selection.between(first, last))
            else:
                is_settled = False
        for word in self._words:
            chosen = [(name, one) for name in self.filters for one in self.choices[name] if word in folded(one)]
            if selection.holding and not _may_be_in_a_date(word):
                conditions.append(
                    or_(selection.holding(word), *(filters[name](one.casefold()) for name, one in chosen))
                )
        return selection.where(*conditions), is_settled and not any(one.wanted for one in self.own.filters)

    def _go_through(self, given: Iterable[tuple[Row, Extra]], most: int | None) -> None:
        rows: Iterable[list[Cell]] = self._matching(given)
        rows = sorted(rows, key=lambda row: _order(row[0])) if self.by_name else rows
        column = self.columns.index(self._sort) if self._sort else None
        is_down = bool(self.request.query("down"))
        if self._format:
            if column is None:
                whole: Iterable[Sequence[str | Decimal]] = map(_exported, rows)
            else:
                whole = sorted_on_disk(((*_order(row[column]), _exported(row)) for row in rows), is_down)
            self._file = as_file(chain([self.columns], whole), self._format)
            return
        if column is not None:
            rows = (nlargest if is_down else nsmallest)(most or sys.maxsize, rows, key=lambda row: _order(row[column]))
        self.rows = list(islice(rows, most))
        self._note_count(len(self.rows), most)
        del self.rows[self.count :]

    def _note_count(self, count: int, most: int | None) -> None:
        self.is_cut = count == most
        self.count = count - self.is_cut

    def _matching(self, given: Iterable[tuple[Row, Extra]]) -> Iterator[list[Cell]]:
        place = self.columns.index
        wanted = [(place(name), self._wanted.get(name), seen) for name, seen in self._seen.items()]
        dates = place(self.dates) if self.dates and self._is_bounded else None
        first = self.request.query("from") or "0"
        last = self.request.query("to") or "9"
        for cells, extra in given:
            row = _cells(cells)
            self.has_any = True
            for column, _, seen in wanted:
                seen.add(row[column].text)
            if any(value and row[column].text.casefold() != value for column, value, _ in wanted):
                continue
            if dates is not None and not first <= (row[dates].plain or "")[:10] <= last:
                continue
            if not self.own.lets_through(extra):
                continue
            text = folded(" ".join([*(cell.text for cell in row), *dict(extra).values()])) if self._words else ""
            if all(word in text for word in self._words):
                yield self._whole(row, extra)

    def _whole(self, row: list[Cell], extra: Extra) -> list[Cell]:
        return row + [_own_cell(value) for value in self.own.values(extra)]

    @property
    def pages(self) -> int:
        return max(1, ceil(self.count / PAGE))

    @property
    def page(self) -> int:
        text = self.request.query("page")
        return min(max(int(text), 1), self.pages) if re.fullmatch(r"[0-9]{1,9}", text) else 1

    @property
    def shown(self) -> list[list[Cell]]:
        return self.rows[(self.page - 1) * PAGE : self.page * PAGE] if self._shown is None else self._shown

    def total(self, name: str) -> str:
        """Of all the rows that match, on whichever page."""
        if isinstance(self.given, Paged) and self._shown is not None:
            return as_dollars(self.given.totals[name])
        column = self.columns.index(name)
        return as_dollars(sum(int(row[column].order or 0) for row in self.rows))

    def options(self, name: str) -> Sequence[str]:
        return self.choices.get(name) or sorted(self._seen[name] - {""})

    def link(self, **changes: object) -> str:
        return url(
            self.request.http.url.path, **{**self.request.http.query_params, **self.own.kept, "page": None, **changes}
        )

    def show(self, template: str = "list.html", **values: Any) -> Response:
        if self._format:
            return as_stream(self._file, slug(self.title), self._format)
        return self.request.render(template, self.title, listing=self, slug=slug, **values)


def _cells(row: Row) -> list[Cell]:
    return [cell if isinstance(cell, Cell) else Cell(cell or "") for cell in row]


def _day(text: str) -> date | None:
    """Only as a date field sends it, and far enough from the ends of time to have a start and an end."""
    try:
        return date.fromisoformat(text) if re.fullmatch(r"[1-8]...-..-..|9000-01-01", text) else None
    except ValueError:
        return None


def _may_be_in_a_date(word: str) -> bool:
    words = ("am", "pm", *(month[:3].casefold() for month in MONTHS))
    return (word.isdigit() and len(word) <= 4) or any(word in one for one in words)


def _own_cell(value: str) -> Cell:
    """It stays text, but 0.25 comes before 0.5."""
    is_number = re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", value)
    return Cell(value, style="long" if len(value) > 20 else "", order=float(value) if is_number else None)


def _exported(row: Iterable[Cell]) -> list[str | Decimal]:
    return [Decimal(cell.plain) if cell.plain and cell.style == "sum" else cell.plain or cell.text for cell in row]


def _order(cell: Cell) -> tuple[float, str]:
    return cell.order or 0, natural(cell.text)


def add_action(request: PageRequest, what: str) -> dict[str, str]:
    return {f"Add {what}": f"/{what.split()[1]}/edit"} if request.may("staff", "director") else {}
