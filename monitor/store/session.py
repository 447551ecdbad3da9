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
