"""What every action and report works with."""

from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import Connection

from monitor.model.settings import Rules


class Session(NamedTuple):
    """One transaction, under one set of rules, at one moment."""

    db: Connection
    rules: Rules
    now: datetime

    @property
    def today(self) -> date:
        return self.rules.calendar.day(self.now)

    @property
    def quiet_until(self) -> datetime | None:
        hours = self.rules.settings.quiet_hours
        return hours.until(self.now, self.rules.calendar) if hours else None
