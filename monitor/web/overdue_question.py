"""Asks, on a record's form, what becomes of the work that the change would leave behind."""

from collections.abc import Sequence
from typing import get_args

from monitor.actions.records.left_behind import Fate, LeftBehind
from monitor.model.errors import BadInput
from monitor.model.records.context import Context
from monitor.web.forms import Field, Form

_MAX_LISTED = 5


def ask_fate(form: Form, left: Sequence[LeftBehind], names: Context) -> Fate:
    """Adds the question to the form, and returns the answer. There is no usual one, so the user must choose."""
    brief = names.rules.calendar.brief
    listed = [f"{one.obligation.task} (due {brief(one.obligation.due)})" for one in left[:_MAX_LISTED]]
    listed += [f"and {len(left) - _MAX_LISTED} more"] if left[_MAX_LISTED:] else []
    owing = " and ".join(dict.fromkeys(names.party(one.obligation.party) for one in left))
    heirs = " and ".join(dict.fromkeys(names.party(one.heir) for one in left if one.heir))
    choices = {"passes": f"It passes to {heirs}, with its deadlines and any case's debts"} if heirs else {}
    choices |= {"stays": f"It stays with {owing}, who will still be chased", "waived": "It is waived"}
    question = Field("fate", "What becomes of the unfinished work", "radios", f"{'; '.join(listed)}.", True, choices)
    form.parts = [question, *form.parts]
    answer = form.request.posted("fate")
    fates: tuple[Fate, ...] = get_args(Fate)
    for fate in fates:
        if fate == answer and fate in choices:
            return fate
    raise BadInput("is not settled by this change. Choose one.", "fate")
