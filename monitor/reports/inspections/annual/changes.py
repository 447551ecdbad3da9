"""How today's report differs from a filed one."""

from decimal import Decimal
from typing import NamedTuple

from monitor.reports.inspections.annual.report import Placed, Report, Row


class ChangedCount(NamedTuple):
    """A line that has nothing in it may be left out of either report."""

    key: str
    label: str
    filed: Placed | None
    today: Placed | None


class ChangedRow(NamedTuple):
    section: str
    row: Row
    change: str


def changed_counts(filed: Report, today: Report) -> list[ChangedCount]:
    """A section that the filed one never had, such as one that a later release added, is no change to it."""
    had = {section.key for section in filed.sections}
    then, now = ({placed.key: placed for placed in report.counts()} for report in (filed, today))
    return [
        ChangedCount(key, placed.label, then.get(key), now.get(key))
        for key, placed in (now | then).items()
        if placed.section.key in had and _figures(then.get(key)) != _figures(now.get(key))
    ]


def changed_rows(filed: Report, today: Report) -> list[ChangedRow]:
    """One entry voided and another added leave a count as it was, and still show here."""
    now = {section.key: section.table for section in today.sections}
    found = []
    for section in filed.sections:
        then = section.table
        table = now.get(section.key, section.table)
        before = {row.id: row for row in then.rows}
        after = {row.id: row for row in table.rows}
        found += [ChangedRow(section.title, row, "No longer counts") for row in then.rows if row.id not in after]
        for row in table.rows:
            if row.id not in before:
                found.append(ChangedRow(section.title, row, "New"))
                continue
            old = dict(zip(then.columns, before[row.id].cells, strict=True))
            new = dict(zip(table.columns, row.cells, strict=True))
            moved = [name for name in old if name in new and old[name] != new[name]]
            if moved:
                words = (f"{name}: was {old[name] or 'none'}, now {new[name] or 'none'}" for name in moved)
                found.append(ChangedRow(section.title, row, "; ".join(words)))
    return found


def _figures(placed: Placed | None) -> tuple[int, int, Decimal | int]:
    return (len(placed.count.rows), placed.count.on_time or 0, placed.count.acres or 0) if placed else (0, 0, 0)
