"""The forms for entries in the ledger."""

import re
from collections.abc import Callable
from datetime import date
from typing import assert_never

from monitor.guarantees.ledger import Balance, Ledger
from monitor.model.errors import BadInput
from monitor.model.events.money import (
    AboutGuarantee,
    Approval,
    Cost,
    DefaultNotice,
    Draw,
    NonRenewal,
    OpeningBalance,
    Payment,
    Refund,
    Release,
    Renewal,
    Replacement,
    Stage,
    Sum,
    TaxRoll,
)
from monitor.model.fields import PORTIONS, Portion
from monitor.model.money.cents import as_decimal, as_dollars
from monitor.model.records.history import History
from monitor.reports.money.finance import warnings
from monitor.web.event_form import EventForm, FormContext
from monitor.web.forms import Entered, Field
from monitor.web.page_request import found
from monitor.web.templating import spaced

_PORTION = Field("portion", "Portion", "radios", required=True, choices={name: spaced(name) for name in PORTIONS})
_AMOUNT = Field("amount", "Amount", "number", "In dollars.", required=True)
_STAGE = [
    Field("percent", "Percent complete", "number", "In all, counting earlier stages.", required=True),
    Field("retainage", "Percent retained", "number", "Of that, kept until the as-builts. Often 10 to 12.5."),
]
_OPENING_BALANCE = [
    _PORTION,
    Field("released", "Already released", "number"),
    Field("drawn", "Already drawn", "number"),
]
_NO_MONEY = "Saving this moves no money."


def sum_form(form_context: FormContext) -> EventForm:
    history = form_context.history
    ledger = Ledger.of(history)
    case_id = form_context.request.query("case")
    fixed = {"under": history.record.id}
    unpaid = f"{as_dollars(ledger.debts.unpaid)} is unpaid. {_NO_MONEY}"
    blank = form_context.blank
    assert isinstance(blank, Sum)
    match blank:
        case Cost():
            usual = "construction" if history.record.noun == "permit" else "maintenance"
            lead = "It is kept back from any guarantee until it is paid."
            if case_id:
                lead += " The note goes on the bill."
            initial: Entered = {"portion": usual if case_id else ""}
            return EventForm("Record a city cost", [_PORTION, _AMOUNT], lead, initial, fixed | {"case": case_id})
        case Payment():
            initial = _suggested(ledger, ledger.collectable, case_id)
            return EventForm("Record a payment", [_PORTION, _AMOUNT], unpaid, initial, fixed)
        case Refund():
            lead = f"{as_dollars(ledger.debts.refundable)} was recovered beyond the city's costs. {_NO_MONEY}"
            initial = _suggested(ledger, ledger.debts.refundable_from, case_id)
            return EventForm("Record a refund", [_PORTION, _AMOUNT], lead, initial, fixed)
        case TaxRoll():
            return _tax_roll_form(history, unpaid, _suggested(ledger, ledger.collectable, case_id))
        case _:
            assert_never(blank)


def _suggested(ledger: Ledger, most_from: Callable[[Portion], int], case_id: str) -> Entered:
    """The first portion that allows anything, and how much. From a case's page, no more than that case's debt."""
    in_case = ledger.debts.unpaid_in(case_id, ledger.rules.calendar) if case_id else 0
    for portion in PORTIONS:
        cents = most_from(portion)
        if cents:
            return {"portion": portion, "amount": as_decimal(min(cents, in_case or cents))}
    return {"portion": None, "amount": None}


def _tax_roll_form(history: History, lead: str, initial: Entered) -> EventForm:
    parcels = history.sites[history.record.site or ""][-1].record.parcels
    hint = "One parcel on each line, with its share. Equal numbers split it equally; remove a line to leave one out."
    parts = [_PORTION, _AMOUNT, Field("shares", "Shares", "lines", hint)]
    initial["shares"] = "\n".join(f"{parcel} = 1" for parcel in parcels)
    unable = [] if parcels else ["The site has no parcel numbers yet. Staff can add them on its page."]
    fixed = {"under": history.record.id}
    return EventForm("Put a charge on the tax roll", parts, lead, initial, fixed, unable, _with_shares)


def _with_shares(entered: Entered) -> Entered:
    pairs = [re.fullmatch(r"(.+?)(?: *[=:\t] *| +)([\d.]+ ?%?)", line) for line in entered["shares"]]
    shares = {pair[1]: pair[2] for pair in pairs if pair}
    if len(shares) < len(pairs):
        raise BadInput("should name each parcel once, such as 0713-01 = 2", "shares")
    return entered | {"shares": shares}


def guarantee_form(form_context: FormContext) -> EventForm:
    ledger = Ledger.of(form_context.history)
    guarantee_id = found(ledger.guarantees.get(form_context.request.query("guarantee"))).id
    fixed = {"guarantee": guarantee_id}
    holds = f"{guarantee_id} holds {as_dollars(ledger.holds(guarantee_id))}."
    blank = form_context.blank
    assert isinstance(blank, AboutGuarantee)
    match blank:
        case Stage():
            lead = f"This share of the construction portion of {guarantee_id} becomes releasable."
            return EventForm("Allow a stage", _STAGE, lead, fixed=fixed)
        case DefaultNotice():
            lead = f"{holds} Say in the note what has not been done: it goes in the letter."
            late = _lateness(ledger, guarantee_id, form_context.session.today)
            return EventForm("Give notice of default", [], lead, {}, fixed, late, submit="Approve, and make the letter")
        case Renewal():
            expires = Field("expires", "New expiry date", "date", required=True)
            return EventForm("Record a renewal", [expires], holds, fixed=fixed)
        case NonRenewal():
            lead = f"{holds} It will then end on its next expiry date."
            return EventForm("Record a notice of non-renewal", [], lead, fixed=fixed)
        case Replacement():
            others = {one.id: f"{one.id}: {one.title}" for one in ledger.guarantees.values() if one.id != guarantee_id}
            to = Field("to", "Replaced by", "radios", "Add the new guarantee first.", True, others)
            lead = f"{holds} The new one must hold as much. {_NO_MONEY}"
            return EventForm("Replace a guarantee", [to], lead, fixed=fixed)
        case OpeningBalance():
            lead = f"For what left {guarantee_id} before these records began."
            return EventForm("Enter an opening balance", _OPENING_BALANCE, lead, fixed=fixed)
        case Draw():
            return _draw_form(form_context, ledger, guarantee_id)
        case Approval() | Release():
            return _release_form(form_context, ledger, guarantee_id)
        case _:
            assert_never(blank)


def _lateness(ledger: Ledger, guarantee_id: str, today: date) -> list[str]:
    last = ledger.expiry(guarantee_id, today).last_day_for_notice(ledger.rules)
    if last and last < today:
        return [f"This should have gone by {ledger.rules.calendar.words(last)}, to leave time to draw."]
    return []


def _draw_form(form_context: FormContext, ledger: Ledger, guarantee_id: str) -> EventForm:
    balance = found(ledger.balance(guarantee_id, form_context.request.query("portion")))
    calendar = ledger.rules.calendar
    notices = [event.at for event in ledger.events[guarantee_id] if isinstance(event, DefaultNotice)]
    warned = []
    if notices:
        ends = calendar.day_after(calendar.day(notices[0]), ledger.rules.pack.guarantees.default_notice_allows)
        if form_context.session.today <= ends:
            warned.append(f"The notice of default allows until {calendar.words(ends)}.")
    else:
        warned.append("The Director must first give written notice of default.")
    owed = ledger.drawable(balance.portion)
    lead = f"{as_dollars(balance.held)} is held, and {as_dollars(owed)} is owed."
    form = _portion_form("Record a draw", balance, lead, min(owed, balance.held), warned)
    estimate = Field("estimate", "Estimate for work not yet done", "number", "What is never spent is refundable.")
    form.parts = [*form.parts, estimate]
    return form


def _release_form(form_context: FormContext, ledger: Ledger, guarantee_id: str) -> EventForm:
    balance = found(ledger.balance(guarantee_id, form_context.request.query("portion")))
    lead = (
        f"{as_dollars(balance.releasable)} is releasable ({balance.arithmetic}) "
        f"and {as_dollars(balance.approved_unreleased)} is approved."
    )
    warned = warnings(form_context.session, ledger, balance)
    if form_context.kind == "approval":
        return _portion_form("Approve a release", balance, lead, balance.releasable - balance.ready, warned)
    most = balance.ready if ledger.rules.settings.release_needs_approval else balance.releasable
    return _portion_form("Record a release", balance, lead, most, warned)


def _portion_form(title: str, balance: Balance, lead: str, most: int, warned: list[str]) -> EventForm:
    lead = f"Of the {balance.portion} portion of {balance.guarantee.id}, {lead} {_NO_MONEY}"
    fixed = {"guarantee": balance.guarantee.id, "portion": balance.portion}
    return EventForm(title, [_AMOUNT], lead, {"amount": most and as_decimal(most)}, fixed, warned)
