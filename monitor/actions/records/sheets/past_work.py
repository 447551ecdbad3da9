"""Rows of past work. An event is never edited, so a row that has changed voids its old entry and makes a new one."""

import re
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from typing import Any

from monitor.actions.records.merging.incoming import means_facility
from monitor.actions.records.sheets.register import Register
from monitor.ingest.sheets.rows import Row
from monitor.model.errors import BadInput, inside, quoted, unknown
from monitor.model.events.entries import Entry
from monitor.model.events.obligations import Work
from monitor.model.records.history import History
from monitor.model.records.places import Facility
from monitor.model.times import parse_when
from monitor.schedules.refusals import check_event
from monitor.store.records import events, histories, merges

PREFIX = "past-"


class PastWork:
    def __init__(self, register: Register) -> None:
        self._register = register
        self._session = register.session
        self._histories: dict[str, History] = {}
        self._seen: Counter[str] = Counter()
        self._rows: set[str] = set()
        self._merged_visits: dict[str, list[Entry]] = {}
        self.events: list[tuple[int, dict[str, Any]]] = []
        """To record, each with its row."""
        self.unchanged = 0
        self._meeting_nothing = 0
        self._replaced = 0

    def notes(self) -> Iterator[str]:
        if self._meeting_nothing:
            yield f"Visits that name no duty, and so close no deadline: {self._meeting_nothing}."
        if self._replaced:
            yield f"Visits of an earlier import that have changed, and are voided and entered again: {self._replaced}."

    def add(self, row: Row) -> None:
        given = row.fields
        calendar = self._session.rules.calendar
        facility = self._register.need(Facility, given["facility"], "facility") if "facility" in given else None
        if facility and self._register.was_merged_into(facility) and self._came_before_merge(row, facility):
            self.unchanged += 1
            return
        history = self._history(self._under(row, facility))
        duties = _duties(given["duties"], history, facility) if "duties" in given else []
        whole = repr((given, row.extra))
        if whole in self._rows:
            return
        self._rows.add(whole)
        # Logs number their visits afresh each year, and two people may visit on one day.
        which = [given["id"], given["date"][:4]] if "id" in given else [given["date"], given.get("by"), *sorted(duties)]
        place = facility.id if facility else history.record.id
        event_id = PREFIX + sha256(repr([place, *which]).encode()).hexdigest()[:12]
        self._seen[event_id] += 1
        if self._seen[event_id] > 1 and "id" in given:
            raise BadInput(f"{quoted(given['id'])} is used by an earlier row too", "id")
        if self._seen[event_id] > 1:
            event_id += f"-{self._seen[event_id]}"
        fields = {key: given.get(key) for key in ("kind", "done_by", "phase", "note")} | {"extra": row.extra}
        if "id" in given:
            row.extra["Id in the log"] = given["id"]
        fields |= {"type": "work", "under": history.record.id, "at": given["date"], "duties": duties}
        fields |= {"by": given.get("by", "Not recorded"), "facility": facility and facility.id}
        if "repair_due" in given:
            if "findings" not in given:
                raise BadInput("is required, to say what is to be repaired", "findings")
            fields["findings"] = [{"id": f"repair-{event_id}", "text": given["findings"], "due": given["repair_due"]}]
        elif "findings" in given:  # It was most likely repaired long ago, and must not be chased now.
            fields["note"] = "\n".join(filter(None, [f"Found: {given['findings']}", given.get("note")]))
        work = Work.parse(fields, calendar.zone)
        with inside("date"):
            calendar.not_in_future(work.at, self._session.now)
        check_event(work.model_copy(update={"findings": ()}), history)
        if history.every_duty and not duties:
            self._meeting_nothing += 1
        self._record(row, event_id, work, history)

    def _record(self, row: Row, event_id: str, work: Work, history: History) -> None:
        last = None
        new_id = event_id
        for edition in count(2):
            entry = events.one(self._session.db, new_id)
            if not entry:
                break
            last = entry
            new_id = f"{event_id}~{edition}"
        if last.event.as_dict() == work.as_dict() | {"id": last.id} if last else _is_on_record(work, history):
            self.unchanged += 1
            return
        if last and last.id not in self._history(last.under).voids:
            self._replaced += 1
            void = {"type": "void", "at": self._session.now.isoformat(), "event": last.id}
            self.events.append((row.number, void | {"reason": "A later import changed it."}))
        self.events.append((row.number, work.as_dict() | {"id": new_id}))

    def _came_before_merge(self, row: Row, facility: Facility) -> bool:
        """A visit's id is made from those of its facility and duties, which a merge may have changed."""
        db, rules, _ = self._session
        if facility.id not in self._merged_visits:
            last = max(
                one.made_at for one in merges.standing(db) if (one.kind, one.kept) == (facility.noun, facility.id)
            )
            entries = (one for one in events.mentioning(db, facility.id) if one.id.startswith(PREFIX))
            self._merged_visits[facility.id] = [one for one in entries if one.recorded_at <= last]
        with inside("date"):
            day = rules.calendar.day(parse_when(row.fields["date"], rules.calendar.zone))
        for entry in self._merged_visits[facility.id]:
            visit = entry.event
            if isinstance(visit, Work) and (rules.calendar.day(visit.at), visit.by) == (
                day,
                row.fields.get("by", "Not recorded"),
            ):
                named = (
                    text
                    for duty in self._history(entry.under).every_duty
                    if duty.id in visit.duties
                    for text in (duty.id, duty.task)
                    if text
                )
                cell = row.fields.get("duties", "").casefold()
                if any(text.casefold() in cell for text in named) or not (cell or visit.duties):
                    return True
        return False

    def _under(self, row: Row, facility: Facility | None) -> str:
        if "under" in row.fields:
            given = row.fields["under"]
            if means_facility(self._session, given):
                given = merges.kept_id(self._session.db, Facility.noun, given)
            is_facility = given in self._register.every(Facility) and self._history(given).record.noun == "facility"
            if not is_facility:
                return self._register.instrument(given, "under").id
            facility = self._register.every(Facility)[given]
        if not facility:
            raise BadInput("is required, unless an agreement or permit is named", "facility")
        agreement = self._register.agreement_at(facility.site or "", "facility", facility)
        if agreement:
            return agreement.id
        if self._history(facility.id).record != facility:
            raise BadInput(f"{facility.id} has no agreement, and its id is that of an agreement elsewhere", "facility")
        return facility.id

    def _history(self, instrument_id: str) -> History:
        if instrument_id not in self._histories:
            self._histories[instrument_id] = histories.one(self._session.db, self._session.rules, instrument_id)
        return self._histories[instrument_id]


def _duties(cell: str, history: History, facility: Facility | None) -> list[str]:
    own = [duty for duty in history.every_duty if not facility or duty.facility in (None, facility.id)]
    current = [duty for duty in own if duty.id not in getattr(history.record, "repeats", ())] or own

    def named(text: str) -> list[str]:
        wanted = text.casefold().split()
        by_id = [duty.id for duty in own if duty.id.casefold().split() == wanted]
        return list(
            dict.fromkeys(by_id or [duty.id for duty in current if (duty.task or "").casefold().split() == wanted])
        )

    found = []
    for part in re.split(r"\s*[;|\n]\s*", cell.strip(";| ")):
        for text in [part] if named(part) else re.split(r"\s*,\s*", part):  # A task may have a comma in it.
            duty_ids = named(text)
            if len(duty_ids) > 1:
                raise BadInput(f"{quoted(text)} could be {duty_ids[0]} or {duty_ids[1]}; name the facility", "duties")
            if not duty_ids:
                known = {name for duty in own for name in (duty.id, duty.task) if name}
                raise BadInput(unknown(f"duty under {history.record.id}:", text, known), "duties")
            found += duty_ids
    return list(dict.fromkeys(found))


def _is_on_record(work: Work, history: History) -> bool:
    """Whether someone has already entered this visit by hand."""
    day = history.calendar.day
    return any(
        not entry.id.startswith(PREFIX)
        and (day(other.at), set(other.duties)) == (day(work.at), set(work.duties))
        and (other.facility == work.facility or (bool(work.duties) and None in (other.facility, work.facility)))
        for entry, other in history.events(Work)
    )
