"""What a mail says of a guarantee."""

from collections.abc import Sequence

from monitor.guarantees.expiry import Expiry
from monitor.guarantees.ledger import Balance
from monitor.model.money.cents import as_dollars
from monitor.model.records.context import Context
from monitor.notify.sections import Entry, StageWords

MONEY_STAGES = {
    "releasable": StageWords(
        "Money can be released", "", "", "No money has moved. Once it has been returned, record the release."
    ),
    "expired": StageWords(
        "A guarantee has expired",
        "It can no longer be drawn, and nothing was released.",
        "",
        "Ask for a renewal or a replacement, and record it. This is repeated each week until then.",
    ),
    "expiring": StageWords(
        "A guarantee will expire",
        "",
        "",
        "Ask for a renewal or a replacement. If the party is in default, the Director must give notice in time.",
    ),
}


def about_expiry(balances: Sequence[Balance], expiry: Expiry, context: Context) -> Entry:
    guarantee = balances[0].guarantee
    rules = context.rules
    days = {"Last day": expiry.day, "Last day for a notice of default": expiry.last_day_for_notice(rules)}
    facts = [("Where", context.site_of(guarantee.under))]
    facts += [(label, rules.calendar.words(day, weekday=True)) for label, day in days.items() if day]
    facts += [(label, text) for label, text in (("Why", expiry.why), ("Issuer", guarantee.issuer)) if text]
    held = as_dollars(sum(balance.held for balance in balances))
    return Entry(
        f"{held} of {guarantee.title}", context.site_of(guarantee.under), [*facts, ("Reference", guarantee.id)]
    )


def about_money(balances: Sequence[Balance], context: Context) -> Entry:
    guarantee = balances[0].guarantee
    rules = context.rules
    facts = [("Where", context.site_of(guarantee.under))]
    for balance in balances:
        if balance.releasable and balance.earned_by:
            sums = f"{as_dollars(balance.releasable)} ({balance.arithmetic})"
            facts.append((f"{balance.portion.capitalize()} portion", sums))
            day = rules.calendar.words(rules.calendar.day(balance.earned_by.at))
            facts.append(("Why", f"{balance.reason.capitalize()} on {day}"))
    if guarantee.posted_by:
        facts.append(("Posted by", context.party(guarantee.posted_by)))
    if guarantee.issuer:
        facts.append(("Issuer", guarantee.issuer))
    if rules.settings.release_needs_approval:
        approved = sum(balance.ready for balance in balances)
        facts.append(("Approved", f"{as_dollars(approved)} so far. A release needs the Director's approval."))
    facts.append(("Under", "; ".join(filter(None, [balances[0].clause, context.instrument(guarantee.under)]))))
    facts.append(("Reference", guarantee.id))
    total = as_dollars(sum(balance.releasable for balance in balances))
    return Entry(f"{total} of {guarantee.title}", context.site_of(guarantee.under), facts)
