"""The fields of the report's parts about money. Amounts are decimal strings."""

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12.


class GuaranteeRow(TypedDict):
    id: str
    under: str
    portion: str
    posted: str
    released: str
    drawn: str
    held: str
    withheld: str
    releasable: str
    approved: str
    refundable: str
    expires: str | None
    expired: bool
    default_notice_by: str | None


class AccountRow(TypedDict):
    under: str
    costs: str
    own_costs: str
    paid: str
    charged: str
    drawn: str
    refunded: str
    unpaid: str
    unpaid_by: dict[str, str]
    refundable: str


class StatementRow(TypedDict):
    date: str
    under: str
    guarantee: str | None
    party: str | None
    portion: str
    entry: str
    event: str | None
    change: str
    balance: str


class ShortfallRow(TypedDict):
    under: str
    amount: str


class ChargeRow(ShortfallRow):
    parcel: str
    date: str
    kind: str
    event: str
