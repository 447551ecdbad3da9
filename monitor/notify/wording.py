"""What a mail says: what, where, by when and under which clause, in a volunteer's words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from monitor.guarantees.expiry import Expiry
from monitor.guarantees.ledger import Balance
from monitor.model.fields import sentence
from monitor.model.gauges.rain import Rain
from monitor.model.mail.notices import Announcement
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.context import Context
from monitor.model.records.places import Site
from monitor.notify.money import about_expiry, about_money
from monitor.notify.sections import Entry, Section

_MAX_LISTED = 6


@dataclass(frozen=True)
class Item:
    """One notice, with its subject as it stands at the moment of sending."""

    stage: str
    subject: str
    obligation: Obligation | None = None
    balances: Sequence[Balance] = ()
    announcement: Announcement | None = None
    facts: Sequence[tuple[str, str]] = ()
    """About a source."""
    expiry: Expiry | None = None

    @property
    def told_as(self) -> str:
        return "sensed" if self.stage == "triggered" and self.obligation and self.obligation.sensor else self.stage

    @property
    def party(self) -> str | None:
        about = self.obligation or self.announcement
        return about.party if about else None


class _Words(NamedTuple):
    heading: str
    lead: str
    for_party: str
    for_staff: str


_REPORT = "When it is done, tell us the date and who did it. If you need more time, ask before the deadline."
_CATCH_UP = (
    "If it has been done, tell us the date and who did it, and we will correct our records. "
    "If not, please arrange it now, or ask for more time."
)
_RECORD = "Record the work, a waiver or an extension to close it or move it."

# The most pressing comes first, and gives the mail its subject.
_STAGES = {
    "triggered": _Words(
        "Due after rain",
        "",
        "When it is done, tell us the date and who did it. If the rain caused no runoff, tell us that.",
        "Record the inspection, or a waiver if there was no runoff.",
    ),
    "sensed": _Words("Due after a sensor's reading", "", _REPORT, _RECORD),
    "finding": _Words("Repair needed", "An inspection found something that must be put right.", _REPORT, _RECORD),
    "escalated": _Words(
        "Long overdue",
        "This is well past its deadline and is still not done.",
        "",
        "Nothing further is sent or charged unless a person decides so.",
    ),
    "overdue": _Words(
        "Overdue", "The deadline has passed, and we have no record that this was done.", _CATCH_UP, _RECORD
    ),
    "withdrawn": _Words(
        "No longer due",
        "We wrote to you about this earlier. The record behind it has been corrected.",
        "There is nothing to do.",
        "There is nothing to do.",
    ),
    "releasable": _Words(
        "Money can be released", "", "", "No money has moved. Once it has been returned, record the release."
    ),
    "expired": _Words(
        "A guarantee has expired",
        "It can no longer be drawn, and nothing was released.",
        "",
        "Ask for a renewal or a replacement, and record it. This is repeated each week until then.",
    ),
    "expiring": _Words(
        "A guarantee will expire",
        "",
        "",
        "Ask for a renewal or a replacement. If the party is in default, the Director must give notice in time.",
    ),
    "silent": _Words(
        "A gauge is silent",
        "Nothing has come from this gauge or sensor. Silence is not dry weather: a storm could pass unnoticed.",
        "",
        "Check its power and its signal. You will hear from us when it reports again.",
    ),
    "suspect": _Words(
        "Check a rain gauge",
        "This gauge reported more rain than can fall in that time, so that reading counts for nothing.",
        "",
        "Check the gauge. On its page you can accept the reading, or type in the true one.",
    ),
    "correction": _Words(
        "A correction waits for you",
        "This device has sent new values for old readings. They do not count until you accept them.",
        "",
        "Accept or decline them on the gauge's page.",
    ),
    "all_clear": _Words("A gauge is back", "This gauge or sensor is reporting again.", "", "There is nothing to do."),
    "reminder": _Words("Due soon", "", _REPORT, _RECORD),
    "still_overdue": _Words("Still overdue", "We still have no record that this was done.", _CATCH_UP, _RECORD),
}


def sections_of(items: Sequence[Item], context: Context, to_staff: bool) -> list[Section]:
    sections = []
    for stage, words in _STAGES.items():
        # One storm is told once, however many sites it touches; one duty once, however many periods it missed.
        groups: dict[str, dict[object, list[Item]]] = defaultdict(lambda: defaultdict(list))
        for item in items:
            if item.told_as == stage:
                owed = item.obligation
                trigger = context.trigger(owed) if owed and item.stage == "triggered" else None
                lead = trigger or words.lead
                together = (owed.under, owed.duty, owed.party) if owed and stage == "overdue" else item.subject
                groups[lead][together].append(item)
        for number, (lead, group) in enumerate(groups.items(), 1):
            entries = [_entry(same, context) for same in group.values()]
            next_step = (words.for_staff if to_staff else words.for_party) if number == len(groups) else ""
            sections.append(Section(words.heading, _subject(words.heading, entries), lead, entries, next_step))
        if stage == "triggered":  # Only a storm is more pressing than what a person has just done.
            sections += map(_as_section, dict.fromkeys(item.announcement for item in items if item.announcement))
    return sections


def _as_section(announcement: Announcement) -> Section:
    entry = Entry(announcement.title, "", announcement.facts)
    return Section(
        announcement.heading,
        _subject(announcement.heading, [entry]),
        announcement.lead,
        [entry],
        announcement.next_step,
    )


def _subject(heading: str, entries: Sequence[Entry]) -> str:
    places = list(dict.fromkeys(entry.place for entry in entries))
    where = f" at {places[0] if len(places) == 1 else f'{len(places)} sites'}" if places[0] else ""
    if len(entries) > 1:
        return f"{heading}: {len(entries)} items{where}"
    title = entries[0].title
    return f"{heading}: {title if len(title) <= 70 else title[:67].rpartition(' ')[0] + '...'}{where}"


def _entry(items: Sequence[Item], context: Context) -> Entry:
    item = items[0]
    owed = [item.obligation for item in items if item.obligation]
    if owed:
        return _about_work(item.stage, sorted(owed, key=lambda obligation: obligation.deadline), context)
    if item.balances:
        return about_expiry(item.balances, item.expiry, context) if item.expiry else about_money(item.balances, context)
    return Entry(context.source(item.subject), "", item.facts)


def spike_facts(source: str, spikes: Sequence[Rain], context: Context) -> list[tuple[str, str]]:
    words = context.rules.calendar.words
    return [("Not believed", f"{context.depth(source, r.depth)} on {words(r.at)}") for r in spikes[-_MAX_LISTED:]]


def silence_facts(last: datetime | None, sites: Sequence[Site], context: Context) -> list[tuple[str, str]]:
    """`sites` are those whose rain it gives."""
    facts = [("Last reading", context.rules.calendar.words(last))] if last else []
    for label, has_backup in (("Sites with no backup gauge", False), ("Sites covered by a backup gauge", True)):
        names = [site.name or site.id for site in sites if bool(site.backup_gauge) == has_backup]
        if names:
            more = f", and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
            facts.append((label, ", ".join(names[:_MAX_LISTED]) + more))
    return facts


def _about_work(stage: str, owed: Sequence[Obligation], context: Context) -> Entry:
    words = context.rules.calendar.words
    last = owed[-1]
    facts = [("Where", context.where(last))]
    if stage in ("triggered", "finding", "reminder"):
        if last.kind == "rain" and last.opens != last.arises:
            facts.append(("Not before", words(last.opens, weekday=True)))
        facts.append(("By when", words(last.due, weekday=True)))
    elif stage in ("still_overdue", "escalated"):
        facts.append(("Overdue since", words(last.due)))
    else:
        dates = "; ".join(words(obligation.due) for obligation in owed[-_MAX_LISTED:])
        earlier = f"; and {len(owed) - _MAX_LISTED} earlier dates" if len(owed) > _MAX_LISTED else ""
        facts.append(("Was due", dates + earlier))
    if last.extended_by:
        facts.append(("Extended from", words(last.first_due)))
    facts.append(("Who", context.party(last.party)))
    facts.append(("Why", sentence(last.basis)))
    trigger = context.trigger(last) if stage not in ("triggered", "withdrawn") and len(owed) == 1 else None
    if trigger:
        facts.append(("Reading" if last.sensor else "Rain", trigger))
    facts += [("Under", context.authority(last)), ("Reference", last.id)]
    return Entry(" ".join(last.task.split()), context.site(last.site), facts)
