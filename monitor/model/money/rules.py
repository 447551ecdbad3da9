"""What a rule pack says of guarantees."""

from monitor.model.fields import (
    Line,
    Value,
    WholeDays,
)


class GuaranteeRules(Value):
    clause: Line | None = None
    erosion_clause: Line | None = None
    undated_letter_lasts: WholeDays
    perpetual_letter_lasts: WholeDays
    letter_law: Line | None = None
    default_notice_allows: WholeDays
    time_to_draw: WholeDays
