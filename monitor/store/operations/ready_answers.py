"""The tables, besides the obligations, that hold what follows from the facts."""

from collections import Counter
from collections.abc import Collection, Sequence

from sqlalchemy import Connection, select

from monitor.store import tables
from monitor.store.database import AnyRow

Answers = dict[str, dict[object, AnyRow]]
"""For each table, its rows by their keys."""
_COLUMNS = {
    "Periods yet to open": ("under", tables.upcoming.c.under),
    "Facilities' last inspections": ("under", tables.facility_state.c.under),
    "Facilities in a program's cycle": ("under", tables.in_cycle.c.under),
    "Rain triggers": ("source", tables.trigger.c.gauge),
    "Radar's rain triggers": ("cell", tables.trigger.c.gauge),
    "Sensors' spells past a limit": ("source", tables.excursion.c.sensor),
    "Proposed enforcement steps": ("under", tables.proposal.c.under),
    "Letters to be made": ("under", tables.unmade_letter.c.under),
    "Gaps": ("under", tables.noted_gap.c.under),
    "Parties under agreements and permits": ("under", tables.bound_party.c.under),
    "Parties with no email": ("party", tables.no_email.c.party),
}
"""Each with the topic whose step writes it, and the column that names the subject."""
_SEARCH = "Search entries"


def read(db: Connection, topic: str | None, noun: str, subjects: Sequence[str]) -> Answers:
    """`noun` is the subjects' kind of record."""
    wanted = {
        name: select(column.table).where(column.in_(subjects)) for name, (of, column) in _COLUMNS.items() if of == topic
    }
    wanted[_SEARCH] = select(tables.search).where(tables.search.c.kind == noun, tables.search.c.id.in_(subjects))
    keys = {name: [column for column in query.selected_columns if column.primary_key] for name, query in wanted.items()}
    return {
        name: {tuple(row._mapping[key] for key in keys[name]): row for row in db.execute(query)}
        for name, query in wanted.items()
    }


def differing(before: Answers, after: Answers, pending: Collection[str]) -> Counter[str]:
    """How many rows were added, changed or removed, apart from those of instruments that were due anyway."""
    counts = Counter[str]()
    for name, old in before.items():
        new = after[name]
        changed = (new.get(key) or old[key] for key in old.keys() | new.keys() if old.get(key) != new.get(key))
        counts[name] = sum(row._mapping.get("under") not in pending for row in changed)
    return +counts
