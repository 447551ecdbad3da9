"""The forms for entries in the ledger."""

import re

from monitor.guarantees.ledger import Ledger
from monitor.model.errors import BadInput
from monitor.model.events.money import DefaultNotice
from monitor.model.fields import PORTIONS
from monitor.model.money.cents import as_decimal, as_dollars
from monitor.reports.money.finance import warnings
from monitor.web.event_form import EventForm, FormContext
from monitor.web.forms import Entered, Field
from monitor.web.page_request import found
from monitor.web.templating import spaced

_PORTION = Field("portion", "Portion", "radios", required=True, choices={name: spaced(name) for name in PORTIONS})
_AMOUNT = Field("amount", "Amount", "number", "In dollars.", required=True)
_NO_MONEY = "Saving this moves no money."


def sum_form(form_context: FormContext) -> EventForm:
    ledger = Ledger.of(form_context.history)
    kind = form_context.kind
    history = form_context.history
    fixed = {"under": history.record.id}
    if kind == "cost":
        usual = "construction" if history.record.noun == "permit" else "maintenance"
        case = form_context.request.query("case")
        lead = "It is kept back from any guarantee until it is paid." + " The note goes on the bill." * bool(case)
        return EventForm(
            "Record a city cost", [_PORTION, _AMOUNT], lead, {"portion": case and usual}, fixed | {"case": case}
        )
    most = {p: ledger.debts.refundable_from(p) if kind == "refund" else ledger.collectable(p) for p in PORTIONS}
    case = form_context.request.query("case")
    if case and (own := ledger.debts.unpaid_in(case, history.calendar)):
        most = {name: min(cents, own) for name, cents in most.items()}
    portion = next((name for name in PORTIONS if most[name]), None)
    initial = {"portion": portion, "amount": portion and as_decimal(most[portion])}
    lead = f"{as_dollars(ledger.debts.unpaid)} is unpaid. {_NO_MONEY}"
    if kind == "payment":
        return EventForm("Record a payment", [_PORTION, _AMOUNT], lead, initial, fixed)
    if kind == "refund":
        lead = f"{as_dollars(ledger.debts.refundable)} was recovered beyond the city's costs. {_NO_MONEY}"
        return EventForm("Record a refund", [_PORTION, _AMOUNT], lead, initial, fixed)
    parcels = history.sites[history.record.site or ""][-1].record.parcels
    hint = "One parcel on each line, with its share. Equal numbers split it equally; remove a line to leave one out."
    parts = [_PORTION, _AMOUNT, Field("shares", "Shares", "lines", hint)]
    initial["shares"] = "\n".join(f"{parcel} = 1" for parcel in parcels)
    unable = [] if parcels else ["The site has no parcel numbers yet. Staff can add them on its page."]
    return EventForm("Put a charge on the tax roll", parts, lead, initial, fixed, unable, _with_shares)


def _with_shares(entered: Entered) -> Entered:
    pairs = [re.fullmatch(r"(.+?)(?: *[=:\t] *| +)([\d.]+ ?%?)", line) for line in entered["shares"]]
    shares = {pair[1]: pair[2] for pair in pairs if pair}
    if len(shares) < len(pairs):
        raise BadInput("should name each parcel once, such as 0713-01 = 2", "shares")
    return entered | {"shares": shares}


def guarantee_form(form_context: FormContext) -> EventForm:
    ledger = Ledger.of(form_context.history)
    kind = form_context.kind
    words = form_context.history.calendar.words
    guarantee = found(ledger.guarantees.get(form_context.request.query("guarantee")))
    name = guarantee.id
    expiry = ledger.expiry(guarantee.id, form_context.session.today)
    fixed = {"guarantee": name}
    holds = f"{name} holds {as_dollars(ledger.holds(name))}."
    if kind == "stage":
        parts = [
            Field("percent", "Percent complete", "number", "In all, counting earlier stages.", required=True),
            Field("retainage", "Percent retained", "number", "Of that, kept until the as-builts. Often 10 to 12.5."),
        ]
        return EventForm(
            "Allow a stage", parts, f"This share of the construction portion of {name} becomes releasable.", {}, fixed
        )
    if kind == "default_notice":
        last = expiry.last_day_for_notice(ledger.rules)
        late = (
            [f"This should have gone by {words(last)}, to leave time to draw."]
            if last and last < form_context.session.today
            else []
        )
        lead = f"{holds} Say in the note what has not been done: it goes in the letter."
        return EventForm("Give notice of default", [], lead, {}, fixed, late, submit="Approve, and make the letter")
    if kind == "renewal":
        return EventForm(
            "Record a renewal", [Field("expires", "New expiry date", "date", required=True)], holds, {}, fixed
        )
    if kind == "non_renewal":
        return EventForm(
            "Record a notice of non-renewal", [], f"{holds} It will then end on its next expiry date.", {}, fixed
        )
    if kind == "replacement":
        others = {other.id: f"{other.id}: {other.title}" for other in ledger.guarantees.values() if other.id != name}
        to = Field("to", "Replaced by", "radios", "Add the new guarantee first.", True, others)
        return EventForm("Replace a guarantee", [to], f"{holds} The new one must hold as much. {_NO_MONEY}", {}, fixed)
    if kind == "opening_balance":
        parts = [_PORTION, Field("released", "Already released", "number"), Field("drawn", "Already drawn", "number")]
        return EventForm(
            "Enter an opening balance", parts, f"For what left {name} before these records began.", {}, fixed
        )
    return _from_a_portion(form_context, ledger, name)


def _from_a_portion(form_context: FormContext, ledger: Ledger, name: str) -> EventForm:
    balance = found(ledger.balance(name, form_context.request.query("portion")))
    calendar = form_context.history.calendar
    fixed = {"guarantee": name, "portion": balance.portion}
    which = f"Of the {balance.portion} portion of {name},"
    if form_context.kind == "draw":
        owed = ledger.drawable(balance.portion)
        notices = [event.at for event in ledger.events[name] if isinstance(event, DefaultNotice)]
        ends = notices and calendar.day_after(
            calendar.day(notices[0]), ledger.rules.pack.guarantees.default_notice_allows
        )
        early = (
            [f"The notice of default allows until {calendar.words(ends)}."]
            if ends and form_context.session.today <= ends
            else []
        )
        estimate = Field("estimate", "Estimate for work not yet done", "number", "What is never spent is refundable.")
        lead = f"{which} {as_dollars(balance.held)} is held, and {as_dollars(owed)} is owed. {_NO_MONEY}"
        most = min(owed, balance.held)
        unnoticed = [] if notices else ["The Director must first give written notice of default."]
        return EventForm(
            "Record a draw", [_AMOUNT, estimate], lead, {"amount": most and as_decimal(most)}, fixed, early + unnoticed
        )
    most = balance.ready if ledger.rules.settings.release_needs_approval else balance.releasable
    most = balance.releasable - balance.ready if form_context.kind == "approval" else most
    lead = (
        f"{which} {as_dollars(balance.releasable)} is releasable ({balance.arithmetic}) "
        f"and {as_dollars(balance.approved_unreleased)} is approved. {_NO_MONEY}"
    )
    title = "Approve a release" if form_context.kind == "approval" else "Record a release"
    warned = warnings(form_context.session, ledger, balance)
    return EventForm(title, [_AMOUNT], lead, {"amount": most and as_decimal(most)}, fixed, warned)
