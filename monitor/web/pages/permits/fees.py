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
        prices = {name: price.as_dict() for name, price in rules.settings.fees.items() if name not in fees}
        for name in fees:
            given = {key: entered.get(f"{key}-{name}") for key in ("base", "rate")}
            try:
                prices |= {name: Price.parse(given).as_dict() or {"base": "0"}} if any(given.values()) else {}
            except BadInput as error:
                raise BadInput.of(Problem((f"{place[0]}-{name}",), cause) for place, cause in error.problems) from None
        return save_settings(request, {"fees": prices or None})

    parts = []
    for name, fee in fees.items():
        fields = [Field(f"base-{name}", "Base amount, in dollars", "number", fee.clause or "")]
        fact = rules.pack.every_figure.get(fee.per or "")
        if fact:
            fields.append(
                Field(f"rate-{name}", "Plus a rate, in dollars", "number", f"Times: {fact.label} ({fact.unit}).")
            )
        parts.append(Group(fee.name, fields))
    set_now = {name: {"base": "0"} | price.as_dict() for name, price in rules.settings.fees.items()}
    initial = {f"{key}-{name}": value for name, price in set_now.items() for key, value in price.items()}
    form = settings_form(request, "Fee schedule", parts, initial)
    form.lead = "A fee that is left empty is whatever the clerk records. Nothing here collects money."
    return form.handle(save)
