"""The entries of the ledger. None moves money: each records what a person has done."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import ValidatorFunctionWrapHandler, field_validator

from monitor.model.events.base import Event, Under
from monitor.model.fields import DIRECTORS, FIELD_ROLES, FINANCE, Amount, Cents, Day, Id, Percent, Portion, Share, Word


class Sum(Under):
    """Owed to the city, or recovered by it, whether or not there is a guarantee."""

    roles = FINANCE
    portion: Portion
    amount: Amount


class Cost(Sum):
    """The city spent money on what the party owed."""

    roles = FIELD_ROLES | FINANCE
    type: Annotated[Literal["cost"], Word]
    case: Id | None = None


class Recovery(Sum):
    """It goes to the debts of the `case` or `party` that it names, in either portion. Else to its portion's oldest."""

    case: Id | None = None
    party: Id | None = None


class Payment(Recovery):
    """The party paid."""

    type: Annotated[Literal["payment"], Word]


class TaxRoll(Recovery):
    """The city charged the site's parcels, equally or by `shares`."""

    type: Annotated[Literal["tax_roll"], Word]
    shares: dict[Id, Share] = {}  # noqa: RUF012  pydantic copies it.

    @field_validator("shares", mode="wrap")
    @classmethod
    def _percentages_add_up(cls, given: Any, read: ValidatorFunctionWrapHandler) -> Any:
        """Only here is the percent sign still seen. Without it, shares are weights."""
        shares = read(given)
        total = sum(shares.values())
        if any("%" in str(share) for share in given.values()) and round(total) != 100:
            raise ValueError(f"should come to 100%, not {total}%")
        return shares


class Refund(Sum):
    """The city gave back what it had recovered beyond its costs."""

    type: Annotated[Literal["refund"], Word]
    party: Id | None = None


class AboutGuarantee(Event):
    roles = FINANCE
    guarantee: Id


class Stage(AboutGuarantee):
    """The Director allows this share of the construction portion in all, less any `retainage`."""

    roles = DIRECTORS
    type: Annotated[Literal["stage"], Word]
    percent: Percent
    retainage: Percent = Decimal(0)


class DefaultNotice(AboutGuarantee):
    """Written notice of default, which a draw needs."""

    roles = DIRECTORS
    type: Annotated[Literal["default_notice"], Word]


class Renewal(AboutGuarantee):
    """The issuer gave a new expiry date."""

    type: Annotated[Literal["renewal"], Word]
    expires: Day


class NonRenewal(AboutGuarantee):
    """The issuer of an evergreen letter gave notice that it will not renew."""

    type: Annotated[Literal["non_renewal"], Word]


class Replacement(AboutGuarantee):
    """Another instrument takes over what this one holds, and this one goes back."""

    roles = DIRECTORS
    type: Annotated[Literal["replacement"], Word]
    to: Id


class OpeningBalance(AboutGuarantee):
    """What had been released or drawn before these records began."""

    type: Annotated[Literal["opening_balance"], Word]
    portion: Portion
    released: Cents = 0
    drawn: Cents = 0


class FromPortion(AboutGuarantee):
    portion: Portion
    amount: Amount


class Approval(FromPortion):
    """The Director allows a release."""

    roles = DIRECTORS
    type: Annotated[Literal["approval"], Word]


class Release(FromPortion):
    """Finance has returned the money."""

    type: Annotated[Literal["release"], Word]


class Draw(FromPortion):
    """The city took money. `estimate` is the cost of work not yet done. It goes first to the costs of its `case`."""

    type: Annotated[Literal["draw"], Word]
    estimate: Cents = 0
    case: Id | None = None


GuaranteeEvent = Stage | DefaultNotice | Renewal | NonRenewal | Replacement | OpeningBalance | Approval | Release | Draw
MoneyEvent = Cost | Payment | TaxRoll | Refund | GuaranteeEvent
