"""What a rule pack says of rain and sensors."""

from typing import Annotated

from pydantic import Field

from monitor.model.fields import (
    Elapsed,
    Length,
    RainDepth,
    Value,
)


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
