"""A rule pack: one ordinance's numbers and clauses, as data."""

from datetime import UTC, time, tzinfo
from functools import cached_property
from typing import Annotated, Self

from pydantic import Field

from monitor.model import pack_checks
from monitor.model.errors import BadInput, unknown
from monitor.model.fields import (
    Day,
    Elapsed,
    HolidayDay,
    Id,
    Length,
    Line,
    Many,
    RainDepth,
    Season,
    Value,
    WholeDays,
    Word,
    written,
)
from monitor.model.formulas import Written
from monitor.model.ladders import Ladders
from monitor.model.permit_events import STEP_NAMES
from monitor.model.permit_rules import DutyRules, OwnMilestone, PermitRules
from monitor.model.records import PermitType
from monitor.model.standards import Figure, Group, Name, Quantity, Standard
from monitor.model.times import WEEKDAYS, parse_zone


def _weekday(text: str) -> int:
    if text.capitalize() not in WEEKDAYS:
        raise ValueError(unknown("weekday", text, WEEKDAYS))
    return WEEKDAYS.index(text.capitalize())


ZoneName = Annotated[str, written(lambda text: parse_zone(text).key, "America/Chicago")]


class Holiday(Value):
    name: Line
    on: HolidayDay


class LegalHolidays(Value):
    """With Sundays, they are left out of a deadline in hours. One that falls on a Sunday is kept on the Monday."""

    holidays: Many[HolidayDay]
    days: Many[Day] = ()


class RainRules(Value):
    dry_gap: Elapsed
    window: Elapsed
    within: Length
    believed_at_once: RainDepth
    believed_per_hour: RainDepth
    suspect_for: Elapsed
    corrections_wait_after: Elapsed
    restart_within: Elapsed
    """Of midnight, for a daily total."""


class SensorRules(Value):
    within: Length
    least_storm: RainDepth
    least_rise: RainDepth
    """Below either of these, a storm is too small to time a drawdown by."""
    drained_percent: Annotated[int, Field(ge=1, le=100)]
    slower_percent: Annotated[int, Field(ge=1)]


class Provision(Value):
    id: Annotated[Id, Word]
    says: Line
    clause: Line | None = None


class AgreementRules(DutyRules):
    provisions: Many[Provision] = ()
    """What every agreement must contain."""
    recording_clause: Line | None = None
    transfer_within: WholeDays | None = None
    """Of the as-builts. A developer who is responsible for longer is listed as a gap."""


class GuaranteeRules(Value):
    clause: Line | None = None
    erosion_clause: Line | None = None
    undated_letter_lasts: WholeDays
    perpetual_letter_lasts: WholeDays
    letter_law: Line | None = None
    default_notice_allows: WholeDays
    time_to_draw: WholeDays


class Reminders(Value):
    period_up_to: Elapsed | None = None
    before: Many[WholeDays]


class NoticeRules(Value):
    digest: Annotated[time, written(lambda text: time.fromisoformat(text.zfill(5)), "07:00")]
    weekly_on: Annotated[int, written(_weekday, "Monday", WEEKDAYS.__getitem__)]
    escalate_after: WholeDays
    pause_for_review: Elapsed
    reminders: Many[Reminders]
    before_expiry: Many[WholeDays]
    by_post_within: WholeDays
    """How far ahead an owner with no email is reminded by letter."""


class Pack(Value):
    name: Line
    timezone: ZoneName
    holidays: Many[Holiday] = ()
    hours_leave_out: LegalHolidays | None = None
    seasons: dict[Annotated[Line, Word], Season] = Field(default_factory=dict)
    rain: RainRules
    sensors: SensorRules
    agreements: AgreementRules
    permits: dict[PermitType, PermitRules]
    guarantees: GuaranteeRules
    enforcement: Ladders = Field(default_factory=Ladders)
    notices: NoticeRules
    milestones: dict[Name, OwnMilestone] = Field(default_factory=dict)
    facts: Many[Figure] = ()
    figures: dict[Name, Group] = Field(default_factory=dict)
    terms: dict[Name, Written] = Field(default_factory=dict)
    tables: dict[Name, dict[Name, dict[Name, Quantity] | Quantity]] = Field(default_factory=dict)
    standards: Many[Standard] = ()

    @classmethod
    def parse(cls, given: object, zone: tzinfo = UTC) -> Self:
        pack = super().parse(given, zone)
        if problems := list(pack_checks.problems(pack)):
            raise BadInput.of(problems)
        return pack

    @cached_property
    def every_figure(self) -> dict[str, Figure]:
        return {one.id: one for one in (*self.facts, *(f for group in self.figures.values() for f in group.figures))}

    def step_name(self, step: str) -> str:
        return self.milestones[step].name if step in self.milestones else STEP_NAMES.get(step, step)

    def permit_name(self, kind: PermitType) -> str:
        return (kind in self.permits and self.permits[kind].name) or f"{kind.capitalize()} permit"
