"""The tables, besides the obligations, that hold what follows from the facts."""

from sqlalchemy import Connection, select

from monitor.store import tables

Answers = dict[str, dict[object, object]]
"""For each table, its rows by their keys."""
_TABLES = {
    "Rain triggers": tables.trigger,
    "Sensors' spells past a limit": tables.excursion,
    "Proposed enforcement steps": tables.proposal,
    "Letters to be made": tables.unmade_letter,
    "Parties with no email": tables.no_email,
    "Search entries": tables.search,
}


def read(db: Connection) -> Answers:
    return {
        name: {tuple(row._mapping[key] for key in table.primary_key): row for row in db.execute(select(table))}
        for name, table in _TABLES.items()
    }


def differing(before: Answers, after: Answers) -> dict[str, int]:
    """How many rows were added, changed or removed in each table that has any."""
    counts = {
        name: sum(rows.get(key) != after[name].get(key) for key in rows.keys() | after[name].keys())
        for name, rows in before.items()
    }
    return {name: count for name, count in counts.items() if count}
