"""Money as whole cents."""

import re
from decimal import Decimal

from monitor.model.errors import quoted

_AMOUNT = re.compile(r"(-?)\$? ?([0-9]{1,12}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3})(\.[0-9]{0,12})?")


def parse_cents(text: str) -> int:
    found = _AMOUNT.fullmatch(text)
    if not found:
        raise ValueError(f"{quoted(text)} is not an amount of money; write it like 1200.50 or $1,200.50")
    cents = Decimal(found[2].replace(",", "") + (found[3] or "")) * 100
    if cents != int(cents):
        raise ValueError(f"{quoted(text)} has part of a cent")
    if found[1]:
        raise ValueError(f"{quoted(text)} is negative")
    return int(cents)


def as_decimal(cents: int) -> str:
    return f"{Decimal(cents).scaleb(-2):f}"


def as_dollars(cents: int) -> str:
    sign = "-" if cents < 0 else ""
    return f"{sign}${Decimal(abs(cents)).scaleb(-2):,f}"
