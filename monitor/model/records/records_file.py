"""The sections of a records file."""

from collections.abc import Mapping
from typing import Any

from monitor.model.access.staff import Staff
from monitor.model.errors import BadInput
from monitor.model.fields import Line, Many, Moment, Value
from monitor.model.gauges.sources import Source
from monitor.model.inspections.inspectors import Inspector
from monitor.model.inspections.programs import Program
from monitor.model.money.guarantee import Guarantee
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Record
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site

MAX_LISTED = 100_000
"""Records and events in one file."""


class Records(Value):
    """A records file. Its events are read one by one, since a scenario goes on after a refused one."""

    staff: Many[Staff] = ()
    parties: Many[Party] = ()
    sources: Many[Source] = ()
    sites: Many[Site] = ()
    agreements: Many[Agreement] = ()
    permits: Many[Permit] = ()
    guarantees: Many[Guarantee] = ()
    events: Many[Any] = ()
    programs: Many[Program] = ()
    inspectors: Many[Inspector] = ()


def check_count(sections: Mapping[str, object]) -> None:
    """Before they are parsed, which takes ten times the memory."""
    items = [item for section in sections.values() if isinstance(section, list) for item in section]
    nested = (item.get("facilities") for item in items if isinstance(item, dict))
    facilities = (one for some in nested if isinstance(some, list) for one in some if isinstance(one, dict))
    if len(items) + sum(1 for _ in facilities) > MAX_LISTED:
        raise BadInput(f"lists more records and events than the limit of {MAX_LISTED:,}; split it")


KINDS: dict[str, type[Record]] = {
    kind.noun: kind for kind in (Staff, Party, Source, Site, Agreement, Permit, Guarantee, Facility, Program, Inspector)
}
EXPORT_FORMAT = 1
"""Raise it when an earlier release would misread an export. Every earlier format must still load."""


class Exported(Value):
    """The `export` line, which marks a records file as part of a full export."""

    format: int
    made: Moment
    release: Line
