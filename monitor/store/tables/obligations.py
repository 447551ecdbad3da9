"""The obligations that were issued, and the reconcile queue."""

from datetime import date, datetime

from sqlalchemy import BigInteger, Index
from sqlmodel import Field, SQLModel

from monitor.store.tables.columns import DayOrInstant, Microseconds, only


class ReconcileQueueRow(SQLModel, table=True):
    """The next time at which reconcile must look at something."""

    __tablename__ = "look"
    __table_args__ = (
        only("ix_look_failing", "error IS NOT NULL", "topic", "subject"),
        Index("ix_look_turn", "topic", "at", "subject"),
    )
    topic: str = Field(primary_key=True)
    subject: str = Field(primary_key=True)
    at: datetime = Field(index=True, sa_type=Microseconds)
    error: str | None


class UpcomingRow(SQLModel, table=True):
    """The next period of a schedule that has none open, such as a season's in winter."""

    __tablename__ = "upcoming"
    id: str = Field(primary_key=True)
    under: str = Field(index=True)
    duty: str
    task: str
    party: str
    site: str = Field(index=True)
    facility: str | None
    opens: date
    due: date


class StormDutiesRow(SQLModel, table=True):
    """What a storm later than `after` makes due. `rules` is the fingerprint of those that it was worked out under."""

    __tablename__ = "storm_duties"
    under: str = Field(primary_key=True)
    rules: str
    after: datetime = Field(sa_type=Microseconds)
    body: str


class TriggerChangeRow(SQLModel, table=True):
    """The triggers that an agreement or permit follows have changed from this time on."""

    __tablename__ = "trigger_change"
    seq: int | None = Field(None, primary_key=True)
    under: str = Field(index=True)
    since: datetime = Field(sa_type=Microseconds)


class FacilityStateRow(SQLModel, table=True):
    """When a facility was last inspected, how it was rated, and when the city is next due."""

    __tablename__ = "facility_state"
    under: str = Field(primary_key=True)
    site: str
    type: str | None
    status: str
    last_inspected: date | None
    last_by_city: date | None
    condition: str | None
    rated_on: date | None
    next_due: date | None
    acres: float | None


class InCycleRow(SQLModel, table=True):
    """A facility that a program covers, with its unclosed inspection."""

    __tablename__ = "in_cycle"
    __table_args__ = (
        Index("ix_in_cycle_last", "program", "last_inspected"),
        Index("ix_in_cycle_due", "program", "due"),
    )
    under: str = Field(primary_key=True)
    program: str = Field(primary_key=True)
    last_inspected: date | None
    due: date
    obligation: str
    acres: float | None


class ObligationRow(SQLModel, table=True):
    __tablename__ = "obligation"
    __table_args__ = (
        Index("ix_obligation_under_deadline", "under", "deadline"),
        only("ix_obligation_unclosed", "outcome IS NULL", "duty_key", "deadline"),
        # With these columns, Today's counts are read from the indexes alone.
        only("ix_obligation_coming", "outcome IS NULL", "deadline", "id", "kind", "duty_key", "party", "outcome"),
        only("ix_obligation_rain", "outcome IS NULL AND kind = 'rain'", "deadline", "id"),
        only("ix_obligation_owed", "outcome IS NULL", "party", "deadline"),
        only("ix_obligation_closed", "outcome IS NOT NULL", "deadline", "id", "kind", "outcome"),
        only("ix_obligation_repairs", "kind = 'finding'", "duty"),
        only("ix_obligation_triggered", "kind = 'rain'", "arises"),
        Index("ix_obligation_site", "site", "outcome", "deadline"),
    )
    id: str = Field(primary_key=True)
    under: str
    duty: str
    duty_key: str
    kind: str
    opens: date = Field(sa_type=DayOrInstant)
    due: date = Field(sa_type=DayOrInstant)
    first_due: date = Field(sa_type=DayOrInstant)
    arises: datetime = Field(sa_type=Microseconds)
    deadline: datetime = Field(sa_type=Microseconds)
    basis: str
    gauge: str | None
    backup: str | None
    rain_from: datetime | None = Field(sa_type=Microseconds)
    rain_depth: int | None = Field(sa_type=BigInteger)
    sensor: str | None
    level: int | None = Field(sa_type=BigInteger)
    found_by: str | None
    outcome: str | None
    closed_by: str | None
    closed_at: datetime | None = Field(sa_type=Microseconds)
    extended_by: str | None
    notices_from: datetime = Field(sa_type=Microseconds)
    behind_since: datetime | None = Field(sa_type=Microseconds)
    party: str = Field(index=True)
    site: str
    facility: str | None
    task: str
    clause: str | None
    remind: str | None
    version: int | None
    forecast: str | None = None
    storm_end: datetime | None = Field(None, sa_type=Microseconds)
    long_storm_from: datetime | None = Field(None, sa_type=Microseconds)
    snow: str | None = None
