"""The rows behind coverage and acres treated: the facilities as they stood on the period's last day."""

from collections.abc import Iterator
from datetime import date

from monitor.model.events.obligations import Work
from monitor.model.inspections.programs import Program
from monitor.model.period import Period
from monitor.model.records.context import Context
from monitor.model.records.places import Facility
from monitor.reports.inspections.annual.rows import Fact
from monitor.reports.inspections.coverage import cycle_start, state_of
from monitor.reports.printouts import stamp
from monitor.store.database import batches
from monitor.store.records import events, histories, records
from monitor.store.session import Session


class Inventory:
    def __init__(self, session: Session, period: Period, names: Context) -> None:
        db, rules, _ = session
        self.period = period
        self.names = names
        self.calendar = rules.calendar
        self.day = min(period.last, session.today)
        self.facilities = [one for one in names.facilities.values() if self._was_in_use(one)]
        self.programs = []
        for versions in records.versions(db, [Program], records.ids(db, Program)).values():
            program = versions[-1].record
            starts = program.starts or self.calendar.day(versions[0].recorded_at)
            if starts <= period.last and not program.has_ended(period.first):
                self.programs.append(program)
        self._last: dict[tuple[str, str], date] = {}
        visited = [one for one in events.instruments_with(db, ["work"]) if one in names.facilities]
        some = batches(visited if self.programs else (), 100)
        for history in (one for batch in some for one in histories.each(db, rules, batch)):
            for _entry, work in history.events(Work):
                day = self.calendar.day(work.at)
                self._last |= {(history.record.id, duty): day for duty in work.duties if day <= self.day}

    def covered(self, program: Program) -> Iterator[Fact]:
        since = cycle_start(program, self.day, self.calendar)
        for facility in (one for one in self.facilities if program.takes_type(one.type)):
            listed = facility.last_inspected
            last = self._last.get((facility.id, program.id)) or (listed if listed and listed <= self.day else None)
            yield self._place(facility) | {
                "Last": stamp(last, self.calendar),
                "Coverage": state_of(last, since),
                "In the period": "yes" if last and last >= self.period.first else "",
            }

    def draining(self) -> Iterator[Fact]:
        for facility in self.facilities:
            yield self._place(facility) | {
                "Receiving water": facility.receiving_water or "",
                "Installed": stamp(facility.installed, self.calendar),
            }

    def _place(self, facility: Facility) -> Fact:
        acres = facility.drainage_acres
        return {
            "id": facility.id,
            "page": "facility",
            "Facility": self.names.place_of(facility.id),
            "Id": facility.id,
            "Acres": "" if acres is None else str(acres),
        }

    def _was_in_use(self, facility: Facility) -> bool:
        retirement = self.names.retired.facilities.get(facility.id)
        is_gone = retirement and self.calendar.day(retirement.at) <= self.day
        is_built = facility.status != "planned" and (facility.installed or date.min) <= self.day
        return is_built and not is_gone
