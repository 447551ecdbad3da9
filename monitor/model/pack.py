"""A rule pack: one ordinance's numbers and clauses, as data."""

from datetime import time
from typing import Annotated, Self

from pydantic import Field, model_validator

from monitor.model.errors import unknown
from monitor.model.fields import (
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
from monitor.model.ladders import Ladders
from monitor.model.records import Duty, PermitType
from monitor.model.times import WEEKDAYS, parse_zone


def _weekday(text: str) -> int:
    if text.capitalize() not in WEEKDAYS:
        raise ValueError(unknown("weekday", text, WEEKDAYS))
    return WEEKDAYS.index(text.capitalize())


ZoneName = Annotated[str, written(lambda text: parse_zone(text).key, "America/Chicago")]


class Holiday(Value):
    name: Line
    on: HolidayDay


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


class DutyRules(Value):
    """What goes with an agreement, or with one type of permit."""

    clause: Line | None = None
    cure: Length
    cure_clause: Line | None = None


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


class PermitRules(DutyRules):
    duties: Many[Duty] = ()

    @model_validator(mode="after")
    def _no_wording(self) -> Self:
        if any(schedule.wording for duty in self.duties for schedule in duty.schedule):
            raise ValueError("a pack states its schedules in fields, such as {every: 7 days}, and not in words")
        return self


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
    seasons: dict[Annotated[Line, Word], Season] = Field(default_factory=dict)
    rain: RainRules
    sensors: SensorRules
    agreements: AgreementRules
    permits: dict[PermitType, PermitRules]
    guarantees: GuaranteeRules
    enforcement: Ladders = Field(default_factory=Ladders)
    notices: NoticeRules
