"""Rows of duties. One with no id is known by its agreement, facility and task."""

from collections import defaultdict
from collections.abc import Iterator

from monitor.actions.records.merging.incoming import left_out
from monitor.actions.records.sheets.register import Register
from monitor.ingest.sheets.rows import Row
from monitor.model.errors import BadInput, inside, quoted
from monitor.model.fields import LONGEST_ID, free_id, slug
from monitor.model.records.agreements import Agreement, Duty
from monitor.model.records.parties import CITY
from monitor.model.records.places import Facility
from monitor.store.records import histories
from monitor.wording.reading import schedules_in


class Duties:
    def __init__(self, register: Register) -> None:
        self._register = register
        self._wordings: dict[object, dict[str, None]] = defaultdict(dict)
        self._listed: dict[str, set[str]] = defaultdict(set)

    def add(self, row: Row) -> None:
        register = self._register
        given = row.fields
        facility = register.need(Facility, given["facility"], "facility") if "facility" in given else None
        agreement = self._agreement(row, facility)
        place = facility.id if facility else None
        duties = {duty.id: duty for duty in agreement.duties}
        duty_id = given.get("id") or self._id(row, agreement, place)
        if duty_id in agreement.repeats:
            register.notes.append(left_out(agreement.id, duty_id))
            return
        old = duties.get(duty_id)
        fields = {key: given.get(key) for key in ("task", "clause", "estimate", "starts", "remind")}
        fields |= {
            "id": duty_id,
            "facility": place,
            "wording": given.get("schedule"),
            "party": self._party(row, agreement),
        }
        # Someone may have answered a question about the same words by hand.
        if "schedule" in given and not (old and old.wording == given["schedule"]):
            with inside("schedule"):
                read = schedules_in(given["schedule"], register.session.rules.pack)
            fields["schedule"] = [schedule.as_dict() for schedule in read]
        duties[duty_id] = register.updated(Duty, (agreement.id, duty_id), old, row, fields)
        register.replace(agreement.model_copy(update={"duties": tuple(duties.values())}), row)
        self._listed[agreement.id].add(duty_id)

    def notes(self) -> Iterator[str]:
        for agreement_id, listed in self._listed.items():
            duties = self._register.every(Agreement)[agreement_id].duties
            others = [quoted(duty.task or duty.id) for duty in duties if duty.id not in listed]
            if others:
                yield f"{agreement_id} also keeps duties that this file does not list: {', '.join(others[:6])}."

    def _agreement(self, row: Row, facility: Facility | None) -> Agreement:
        if "agreement" in row.fields:
            return self._register.need(Agreement, row.fields["agreement"], "agreement")
        if not facility:
            raise BadInput("is required, unless a facility is named", "agreement")
        for covered in (facility, None):
            found = self._register.agreement_at(facility.site or "", "facility", covered)
            if found:
                return found
        raise BadInput(f"{facility.id} has no agreement; import that first", "facility")

    def _id(self, row: Row, agreement: Agreement, place: str | None) -> str:
        """A task that is listed again with another schedule is another duty."""
        task = slug(row.fields.get("task", ""), 1000)
        if not task:
            raise BadInput("is required, unless there is an id", "task")
        wordings = self._wordings[agreement.id, place, task]
        wording = row.fields.get("schedule", "")
        wordings[wording] = None
        same = [d.id for d in agreement.duties if slug(d.task or d.id, 1000) == task and d.facility == place]
        nth = list(wordings).index(wording)
        if nth < len(same):
            return same[nth]
        dropped = self._dropped(agreement, task, place)
        if dropped:
            return dropped
        taken = {*agreement.repeats, *(duty.id for duty in agreement.duties)}
        stem = slug(task)
        stem = f"{stem}-{place}"[: LONGEST_ID - 5] if stem in taken and place else stem
        return free_id(stem, taken)

    def _dropped(self, agreement: Agreement, task: str, place: str | None) -> str | None:
        """The id of such a duty that a merge dropped."""
        db, rules, _ = self._register.session
        ever = histories.one(db, rules, agreement.id).every_duty if agreement.repeats else []
        same = (d.id for d in ever if slug(d.task or d.id, 1000) == task and d.facility == place)
        return next((duty_id for duty_id in same if duty_id in agreement.repeats), None)

    def _party(self, row: Row, agreement: Agreement) -> str | None:
        """Naming whoever is responsible anyway would keep the duty with them after a transfer."""
        if "party" not in row.fields:
            return None
        party = self._register.party(row.fields["party"], "party")
        db, rules, _ = self._register.session
        responsible = histories.one(db, rules, agreement.id).responsible(self._register.session.today, agreement)
        return party if party == CITY or party != responsible else None
