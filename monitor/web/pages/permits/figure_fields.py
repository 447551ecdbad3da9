"""A pack's facts and figures as form fields, and back."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from monitor.model.permits.standards import Figure, read_figures
from monitor.web.forms import Entered, Field


def field_of(figure: Figure, fixed: bool = False) -> Field:
    name = f"figure-{figure.id}"
    hint = figure.hint or ""
    also = (figure.id,)
    if figure.unit:
        label = figure.label if figure.unit == "number" else f"{figure.label} ({figure.unit})"
        return Field(name, label, "number", hint, fixed=fixed, also=also)
    if figure.choices or figure.must_answer:
        choices = figure.choices or {"yes": "Yes", "no": "No"}
        return Field(name, figure.label, "select", hint, choices=choices, fixed=fixed, also=also)
    return Field(name, figure.label, "area" if figure.is_text else "check", hint, fixed=fixed, also=also)


def initial_of(known: Sequence[Figure], given: Iterable[tuple[str, str]]) -> Entered:
    asked = {figure.id for figure in known if figure.must_answer}
    initial = {}
    for figure_id, value in read_figures(known, dict(given), "")[0].items():
        if value is True:
            word = "yes"
        elif value is False:
            word = "no" if figure_id in asked else ""
        else:
            word = f"{value:f}" if isinstance(value, Decimal) else value
        initial[f"figure-{figure_id}"] = word
    return initial


def take_figures(known: Iterable[Figure], entered: Entered) -> dict[str, str]:
    """Takes them out of `entered`."""
    values = {figure.id: entered.pop(f"figure-{figure.id}", "") for figure in known}
    return {figure_id: "yes" if value is True else value for figure_id, value in values.items() if value}
