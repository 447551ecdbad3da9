"""What was read in a file."""

from collections import Counter
from dataclasses import dataclass, field

from monitor.model.gauges.series import Series


@dataclass
class Table:
    format: str
    readings: Series = field(default_factory=lambda: Series.of([]))
    skipped: Counter[str] = field(default_factory=Counter)
    """How many rows, for each reason. Unknown is not zero, so a row with no value is one."""
    notes: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    """Where the values tell against the way in which they were read. Each names the option that settles it."""
    totals: Series = field(default_factory=lambda: Series.of([]))
    """In order, if `readings` are the rises of a running total."""
    totals_kind: str | None = None
    digest: str = ""
    has_dates_alone: bool = False
    is_tip_log: bool = False
    """Whether the tips of each minute were added."""
