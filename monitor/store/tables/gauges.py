"""Readings and devices, and what is derived from them."""

from datetime import datetime

from sqlalchemy import BigInteger
from sqlmodel import Field, SQLModel

from monitor.store.tables.columns import Microseconds, only


class ReadingRow(SQLModel, table=True):
    """Every value that arrived. Of those for one instant, the one whose state is `counts` is used."""

    __tablename__ = "reading"
    __table_args__ = (only("ix_reading_waiting", "state = 'waiting'", "source"), {"sqlite_with_rowid": False})
    source: str = Field(primary_key=True)
    at: datetime = Field(primary_key=True, sa_type=Microseconds)
    revision: int = Field(primary_key=True)
    value: int = Field(sa_type=BigInteger)
    state: str
    recorded_at: datetime = Field(sa_type=Microseconds)
    recorded_by: str
    verdict: str | None


class ReadingId(SQLModel, table=True):
    """The ids of readings that came with no time, by which a retry is known."""

    __tablename__ = "reading_id"
    source: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    value: int = Field(sa_type=BigInteger)


class StrikeRow(SQLModel, table=True):
    """Rain in this span did not fall, whichever readings tell of it."""

    __tablename__ = "strike"
    source: str = Field(primary_key=True)
    first: datetime = Field(primary_key=True, sa_type=Microseconds)
    last: datetime = Field(sa_type=Microseconds)
    recorded_at: datetime = Field(sa_type=Microseconds)
    recorded_by: str


class RainChange(SQLModel, table=True):
    """What follows from a source's readings must be worked out again from this time on."""

    __tablename__ = "rain_change"
    seq: int | None = Field(None, primary_key=True)
    source: str
    since: datetime = Field(sa_type=Microseconds)
    began: datetime | None = Field(None, sa_type=Microseconds)
    """If earlier slices have worked out its rain from this time up to `since`, and no triggers yet."""


class RainRow(SQLModel, table=True):
    __tablename__ = "rain"
    # SQLite passes over the index unless it holds every column.
    __table_args__ = (
        only("ix_rain_fault", "fault IS NOT NULL", "source", "at", "fault", "depth"),
        {"sqlite_with_rowid": False},
    )
    source: str = Field(primary_key=True)
    at: datetime = Field(primary_key=True, sa_type=Microseconds)
    depth: int = Field(sa_type=BigInteger)
    fault: str | None


class RuleKey(SQLModel):
    gauge: str = Field(primary_key=True)
    backup: str = Field(primary_key=True, index=True)
    least: int = Field(primary_key=True, sa_type=BigInteger)
    window_seconds: int = Field(primary_key=True, sa_type=BigInteger)


class Watch(RuleKey, table=True):
    """Which agreements and permits need a reconcile when a rule's triggers change."""

    __tablename__ = "watch"
    under: str = Field(primary_key=True, index=True)
    per_storm: str = Field("each", primary_key=True)


class TriggerRow(RuleKey, table=True):
    __tablename__ = "rain_trigger"
    key: str = Field(primary_key=True)
    at: datetime = Field(sa_type=Microseconds)
    counted_from: datetime = Field(sa_type=Microseconds)
    depth: int = Field(sa_type=BigInteger)
    storm_start: datetime = Field(sa_type=Microseconds)
    storm_end: datetime = Field(sa_type=Microseconds)
    used_backup: bool
    withdrawn: bool
    per_storm: str = Field("each", primary_key=True)


class GapRow(SQLModel, table=True):
    __tablename__ = "gap"
    source: str = Field(primary_key=True)
    start: datetime = Field(primary_key=True, sa_type=Microseconds)
    end: datetime = Field(sa_type=Microseconds)


class BackupStormRow(SQLModel, table=True):
    """A heavy storm at a backup of this gauge. `caught` is the gauge's own rain, if it seems to have missed it."""

    __tablename__ = "backup_storm"
    __table_args__ = (only("ix_backup_storm_missed", "caught IS NOT NULL", "source"),)
    source: str = Field(primary_key=True)
    end: datetime = Field(primary_key=True, sa_type=Microseconds)
    start: datetime = Field(primary_key=True, sa_type=Microseconds)
    backup: str
    depth: int = Field(sa_type=BigInteger)
    caught: int | None = Field(sa_type=BigInteger)


class StandInRow(SQLModel, table=True):
    """Staff's word on whether the backup's rain counts, over a span in which a gauge seemed stuck."""

    __tablename__ = "stand_in"
    source: str = Field(primary_key=True)
    start: datetime = Field(primary_key=True, sa_type=Microseconds)
    end: datetime = Field(sa_type=Microseconds)
    counts: bool
    recorded_at: datetime = Field(sa_type=Microseconds)
    recorded_by: str


class LimitKey(SQLModel):
    sensor: str = Field(primary_key=True)
    depth: int = Field(primary_key=True, sa_type=BigInteger)
    is_upper: bool = Field(primary_key=True)


class SensorWatchRow(LimitKey, table=True):
    """Which agreements and permits need a reconcile when a sensor is past a limit, or the rain before that changes."""

    __tablename__ = "sensor_watch"
    under: str = Field(primary_key=True, index=True)
    gauge: str = Field(primary_key=True, index=True)
    backup: str = Field(primary_key=True, index=True)


class ExcursionRow(LimitKey, table=True):
    __tablename__ = "excursion"
    start: datetime = Field(primary_key=True, sa_type=Microseconds)
    end: datetime = Field(sa_type=Microseconds)
    key: str


class DeviceLogRow(SQLModel, table=True):
    """The latest messages of each source and fate. `number` counts them all, and picks the slot to overwrite."""

    __tablename__ = "heard"
    source: str = Field(primary_key=True)
    fate: str = Field(primary_key=True)
    slot: int = Field(primary_key=True)
    number: int = Field(sa_type=BigInteger)
    at: datetime = Field(sa_type=Microseconds)
    way: str
    text: str
    detail: str


class PollRow(SQLModel, table=True):
    __tablename__ = "poll"
    source: str = Field(primary_key=True)
    through: datetime = Field(sa_type=Microseconds)
    next_at: datetime = Field(sa_type=Microseconds)


class RadarHourRow(SQLModel, table=True):
    __tablename__ = "radar_hour"
    at: datetime = Field(primary_key=True, sa_type=Microseconds)
    radar_pass: str
    cells: int
    recorded_at: datetime = Field(sa_type=Microseconds)
    recorded_by: str


class RadarCellRow(SQLModel, table=True):
    """Numbered as they came into use, so that one count says which of them were read in an hour."""

    __tablename__ = "radar_cell"
    cell: str = Field(primary_key=True)
    number: int


class RadarValueRow(SQLModel, table=True):
    """Only for a cell that was not simply dry in its hour's best pass."""

    __tablename__ = "radar_value"
    __table_args__ = {"sqlite_with_rowid": False}
    cell: str = Field(primary_key=True)
    at: datetime = Field(primary_key=True, index=True, sa_type=Microseconds)
    depth: int | None = Field(sa_type=BigInteger)
    radar_pass: str
    is_doubted: bool
    replaced: int | None = Field(sa_type=BigInteger)


class DefaultGaugeRow(SQLModel, table=True):
    __tablename__ = "default_gauge"
    since: datetime = Field(primary_key=True, sa_type=Microseconds)
    gauge: str | None
