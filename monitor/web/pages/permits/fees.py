"""The fee schedule, which the ordinances leave to the city."""

from fastapi import Response

from monitor.model.errors import BadInput, Problem
from monitor.model.permits.rules import Price
from monitor.web.forms import Entered, Field, Group
from monitor.web.guard import DIRECTOR, CurrentRequest, Pages
from monitor.web.pages.operations.setting_fields import save_settings, settings_form

router = Pages()


@router.form("/settings/fees", DIRECTOR)
def edit_fees(request: CurrentRequest) -> Response:
    rules = request.town.rules
    fees = {fee.id: fee for permit in rules.pack.permits.values() for fee in permit.fees}

    def save(entered: Entered) -> Response:
        prices = {fee_id: price.as_dict() for fee_id, price in rules.settings.fees.items() if fee_id not in fees}
        for fee_id in fees:
            given = {key: entered.get(f"{key}-{fee_id}") for key in ("base", "rate")}
            try:
                prices |= {fee_id: Price.parse(given).as_dict() or {"base": "0"}} if any(given.values()) else {}
            except BadInput as error:
                raise BadInput.of(
                    Problem((f"{place[0]}-{fee_id}",), cause) for place, cause in error.problems
                ) from None
        return save_settings(request, {"fees": prices or None})

    parts = []
    for fee_id, fee in fees.items():
        fields = [Field(f"base-{fee_id}", "Base amount, in dollars", "number", fee.clause or "")]
        fact = rules.pack.every_figure.get(fee.per or "")
        if fact:
            fields.append(
                Field(f"rate-{fee_id}", "Plus a rate, in dollars", "number", f"Times: {fact.label} ({fact.unit}).")
            )
        parts.append(Group(fee.name, fields))
    set_now = {fee_id: {"base": "0"} | price.as_dict() for fee_id, price in rules.settings.fees.items()}
    initial = {f"{key}-{fee_id}": value for fee_id, price in set_now.items() for key, value in price.items()}
    form = settings_form(request, "Fee schedule", parts, initial)
    form.lead = (
        "A fee that is left empty is whatever the clerk records. "
        "A change applies to every permit, paid or not. Nothing here collects money."
    )
    return form.handle(save)
