"""The forms for entries in the ledger."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import assert_never

from monitor.guarantees.debts import Debts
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
from monitor.model.records.parties import CITY
from monitor.reports.money.finance import warnings
from monitor.store.records import context
from monitor.web.event_form import EventForm, FormContext
from monitor.web.forms import Entered, Field
from monitor.web.page_request import found
from monitor.web.templating import spaced

_PORTION = Field("portion", "Portion", "radios", required=True, choices={name: spaced(name) for name in PORTIONS})
_FIRST_PORTION = replace(_PORTION, hint="What is left over goes to the other portion.")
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
    ledger = Ledger.of(history, today=form_context.session.today)
    blank = form_context.blank
    assert isinstance(blank, Sum)
    match blank:
        case Cost():
            return _cost_form(form_context, ledger)
        case Payment():
            return _recovery_form("Record a payment", "Paid by", form_context, ledger)
        case Refund():
            form = _account_form("Record a refund", "Refunded to", form_context, ledger, Debts.refundable_from)
            form.lead = f"{as_dollars(ledger.debts.refundable)} was recovered beyond the city's costs. {_NO_MONEY}"
            return form
        case TaxRoll():
            return _with_parcels(
                _recovery_form("Put a charge on the tax roll", "Owed by", form_context, ledger), history
            )
        case _:
            assert_never(blank)


def _cost_form(form_context: FormContext, ledger: Ledger) -> EventForm:
    record = ledger.history.record
    case_id = form_context.request.query("case")
    usual = "construction" if record.noun == "permit" else "maintenance"
    lead = "It is kept back from the party's guarantees until it is paid."
    if case_id:
        lead += " The note goes on the bill."
    elif ledger.accounts.parties.responsible(ledger.today) == CITY:
        lead = "The city is responsible here, so nobody will owe the cost of upkeep."
    initial: Entered = {"portion": usual if case_id else ""}
    return EventForm("Record a city cost", [_PORTION, _AMOUNT], lead, initial, {"under": record.id, "case": case_id})


def _recovery_form(title: str, label: str, form_context: FormContext, ledger: Ledger) -> EventForm:
    accounts = ledger.accounts
    case_id = form_context.request.query("case")
    if case_id:
        party = found(accounts.parties.of_case.get(case_id))
        unpaid = accounts.unpaid_by_portion(party, case_id)
        lead = f"{as_dollars(unpaid.total())} is unpaid in this case."
        fixed = {"under": ledger.history.record.id, "case": case_id}
        form = EventForm(title, [_FIRST_PORTION, _AMOUNT], lead, _suggested(unpaid), fixed)
    else:
        form = _account_form(title, label, form_context, ledger, _unpaid)
        form.parts = [_FIRST_PORTION if part is _PORTION else part for part in form.parts]
        form.lead = f"{as_dollars(ledger.debts.unpaid)} is unpaid."
    form.lead += f" {_NO_MONEY}"
    return form


def _unpaid(debts: Debts, portion: Portion) -> int:
    return min(debts.unpaid, max(0, debts.net(portion)))


def _account_form(
    title: str, label: str, form_context: FormContext, ledger: Ledger, most_from: Callable[[Debts, Portion], int]
) -> EventForm:
    """Where several parties have an account, it asks whose."""
    session = form_context.session
    accounts = ledger.accounts.in_use
    named = form_context.request.posted("party") or form_context.request.query("party")
    if named in ledger.accounts.parties.every:  # Its costs may have been voided since the form was opened.
        accounts[named] = ledger.accounts.of(named)
    names = context.load(session.db, session.rules, [], parties=accounts)
    sums = {party: Counter({one: most_from(debts, one) for one in PORTIONS}) for party, debts in accounts.items()}
    with_some = [party for party in sums if sums[party].total()]
    party = named or (with_some[0] if len(with_some) == 1 else "")
    form = EventForm(title, [_PORTION, _AMOUNT], "", _suggested(sums.get(party, Counter())))
    form.fixed = {"under": ledger.history.record.id}
    if len(accounts) > 1:
        choices = {one: f"{names.party(one)} ({as_dollars(sums[one].total())})" for one in accounts}
        form.parts = [Field("party", label, "radios", required=True, choices=choices), *form.parts]
        form.initial["party"] = party
    else:
        form.fixed["party"] = next(iter(accounts), None)
    return form


def _suggested(sums: Counter[Portion]) -> Entered:
    """All of it, starting with the first portion that has any."""
    portion = next((one for one in PORTIONS if sums[one]), None)
    return {"portion": portion, "amount": as_decimal(sums.total()) if portion else None}


def _with_parcels(form: EventForm, history: History) -> EventForm:
    parcels = history.sites[history.record.site or ""][-1].record.parcels
    hint = "One parcel on each line, with its share. Equal numbers split it equally; remove a line to leave one out."
    form.parts = [*form.parts, Field("shares", "Shares", "lines", hint)]
    form.initial["shares"] = "\n".join(f"{parcel} = 1" for parcel in parcels)
    form.warnings = [] if parcels else ["The site has no parcel numbers yet. Staff can add them on its page."]
    form.complete = _with_shares
    return form


def _with_shares(entered: Entered) -> Entered:
    pairs = [re.fullmatch(r"(.+?)(?: *[=:\t] *| +)([\d.]+ ?%?)", line) for line in entered["shares"]]
    shares = {pair[1]: pair[2] for pair in pairs if pair}
    if len(shares) < len(pairs):
        raise BadInput("should name each parcel once, such as 0713-01 = 2", "shares")
    return entered | {"shares": shares}


def guarantee_form(form_context: FormContext) -> EventForm:
    ledger = Ledger.of(form_context.history, today=form_context.session.today)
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
    owed = ledger.drawable(balance.portion, guarantee_id)
    lead = f"{as_dollars(balance.held)} is held, and {as_dollars(owed)} is owed."
    case_id = form_context.request.query("case")
    in_case = ledger.accounts.unpaid_by_portion(ledger.secured_party(guarantee_id), case_id or None).total()
    form = _portion_form("Record a draw", balance, lead, min(owed, in_case, balance.held), warned)
    form.fixed["case"] = case_id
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
        return _portion_form("Approve a release", balance, lead, balance.unapproved, warned)
    most = balance.ready if ledger.rules.settings.release_needs_approval else balance.releasable
    return _portion_form("Record a release", balance, lead, most, warned)


def _portion_form(title: str, balance: Balance, lead: str, most: int, warned: list[str]) -> EventForm:
    lead = f"Of the {balance.portion} portion of {balance.guarantee.id}, {lead} {_NO_MONEY}"
    fixed = {"guarantee": balance.guarantee.id, "portion": balance.portion}
    return EventForm(title, [_AMOUNT], lead, {"amount": most and as_decimal(most)}, fixed, warned)
