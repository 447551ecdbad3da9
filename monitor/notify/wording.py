"""What a mail says: what, where, by when and under which clause, in a volunteer's words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from monitor.guarantees.expiry import Expiry
from monitor.guarantees.ledger import Balance
from monitor.model.fields import sentence
from monitor.model.gauges.radar import is_cell
from monitor.model.gauges.rain import Cover, Rain, measured_or_estimated
from monitor.model.gauges.stuck import Missed
from monitor.model.mail.notices import Announcement
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.context import Context
from monitor.model.records.places import Site
from monitor.notify.announcements import TOLD_TOGETHER
from monitor.notify.crowds import MAX_LISTED, Crowd
from monitor.notify.money.wording import MONEY_STAGES, about_expiry, about_money
from monitor.notify.sections import Entry, Section, StageWords

_COVERS: dict[Cover, str] = {
    "none": "Sites with no backup gauge",
    "silent": "Sites whose backup is silent too",
    "uncovered": "Sites that relied on it while their own gauge is silent",
    "gauge": "Sites covered by a backup gauge",
    "radar": "Sites covered by radar",
}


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
    doubt: str = ""
    """Why a source is suspect, if not for a spike: `stuck`, `blink`, `range` or `no_echo`."""
    crowd: Crowd | None = None
    """If it stands for many notices. `obligation` is then the first of theirs."""

    @property
    def told_as(self) -> str:
        if self.doubt in _STAGES:
            return self.doubt
        if self.obligation and self.obligation.kind == "forecast":
            return {"triggered": "foreseen", "withdrawn": "called_off"}.get(self.stage, self.stage)
        if self.stage == "triggered" and self.obligation and self.obligation.snow:
            return "melted"
        return "sensed" if self.stage == "triggered" and self.obligation and self.obligation.sensor else self.stage

    @property
    def party(self) -> str | None:
        about = self.obligation or self.announcement
        return about.party if about else None


_REPORT = "When it is done, tell us the date and who did it. If you need more time, ask before the deadline."
_CATCH_UP = (
    "If it has been done, tell us the date and who did it, and we will correct our records. "
    "If not, please arrange it now, or ask for more time."
)
_RECORD = "Record the work, a waiver or an extension to close it or move it."
_SPREAD = "The coverage page lists them all, and can spread them over the season."
_STILL_DUE = ("triggered", "melted", "foreseen", "sensed", "finding", "reminder")
_ALL_FOR_STAFF = "There are too many to list here. Today leads to them all."
_ALL_FOR_PARTY = "There are too many to list here. Your page has them all."

# The most pressing comes first, and gives the mail its subject.
_STAGES = {
    "triggered": StageWords(
        "Due after rain",
        "",
        "When it is done, tell us the date and who did it. If the rain caused no runoff, tell us that.",
        "Record the inspection, or a waiver if there was no runoff.",
    ),
    "melted": StageWords(
        "Due after snowmelt", "", "When it is done, tell us the date, the time and who did it.", _RECORD
    ),
    "foreseen": StageWords(
        "Due before a storm", "", "When it is done, tell us the date, the time and who did it.", _RECORD
    ),
    "sensed": StageWords("Due after a sensor's reading", "", _REPORT, _RECORD),
    "finding": StageWords("Repair needed", "An inspection found something that must be put right.", _REPORT, _RECORD),
    "escalated": StageWords(
        "Long overdue",
        "This is well past its deadline and is still not done.",
        "",
        "Nothing further is sent or charged unless a person decides so.",
    ),
    "overdue": StageWords(
        "Overdue", "The deadline has passed, and we have no record that this was done.", _CATCH_UP, _RECORD
    ),
    "withdrawn": StageWords(
        "No longer due",
        "We wrote to you about this earlier. The record behind it has been corrected.",
        "There is nothing to do.",
        "There is nothing to do.",
    ),
    "called_off": StageWords(
        "No longer due",
        "We wrote to you about this earlier. Since then the forecast, or our record of the site, has changed.",
        "There is nothing to do. We will write again if that changes.",
        "There is nothing to do.",
    ),
    **MONEY_STAGES,
    "silent": StageWords(
        "A gauge is silent",
        "Nothing has come from this gauge or sensor. Silence is not dry weather: a storm could pass unnoticed.",
        "",
        "Check its power and its signal. You will hear from us when it reports again.",
    ),
    "suspect": StageWords(
        "Check a rain gauge",
        "This gauge reported more rain than can fall in that time, so that reading counts for nothing.",
        "",
        "Check the gauge. On its page you can accept the reading, or type in the true one.",
    ),
    "stuck": StageWords(
        "A rain gauge may be stuck",
        "This gauge kept reporting, but caught almost none of a heavy storm that its backup had. Storms are local, so "
        "the backup's rain does not count unless you say so, and an inspection may be owed that nobody was told of.",
        "",
        "Look for a clogged funnel or a jammed bucket. Then say on the gauge's page whether the backup's rain counts.",
    ),
    "blink": StageWords(
        "Check a rain gauge",
        "This gauge's daily total fell in dry weather and was back within minutes. That was not taken for a restart, "
        "so no rain was counted twice.",
        "",
        "Check its clock and its power, and the hour at which it is set to restart.",
    ),
    "range": StageWords(
        "Check a gauge or sensor",
        "It sent a value outside the range that it can measure. That reading is kept, but is not used.",
        "",
        "Check the device. On its page you can accept the reading, or change its range.",
    ),
    "no_echo": StageWords(
        "Check a sensor",
        "This sensor sent a distance of 0, as it does when it hears no echo. That reading is kept, but is not used.",
        "",
        "Look for a web, ice or foam in front of it, and for water right up to its face.",
    ),
    "correction": StageWords(
        "A correction waits for you",
        "This device has sent new values for old readings. They do not count until you accept them.",
        "",
        "Accept or decline them on the gauge's page.",
    ),
    "all_clear": StageWords(
        "A gauge is back", "This gauge or sensor is reporting again.", "", "There is nothing to do."
    ),
    "reminder": StageWords("Due soon", "", _REPORT, _RECORD),
    "still_overdue": StageWords("Still overdue", "We still have no record that this was done.", _CATCH_UP, _RECORD),
}


_RUNOFF_OR_NOT = _STAGES["triggered"]._replace(
    for_party="When it is done, tell us the date, the time and who did it.", for_staff="Record the inspection."
)
_BY_RADAR = "Radar shows that enough rain fell to call for this work."
"""Each site has a depth of its own, so that goes with the site."""


def sections_of(items: Sequence[Item], context: Context, to_staff: bool) -> list[Section]:
    sections = []
    storms: dict[object, str] = {}
    for stage, words in _STAGES.items():
        # One storm is told once, however many sites it touches; one duty once, however many periods it missed.
        groups: dict[str, dict[object, list[Item]]] = defaultdict(lambda: defaultdict(list))
        if stage == "triggered" and not all(_runoff_matters(one, context) for one in items if one.told_as == stage):
            words = _RUNOFF_OR_NOT
        for item in items:
            owed = item.obligation
            if item.told_as == stage and not item.crowd:
                trigger = context.trigger(owed) if owed and item.stage == "triggered" else None
                if trigger and owed and owed.gauge:  # A corrected depth may not have reached all of them yet.
                    trigger = storms.setdefault((owed.gauge, owed.backup, owed.rain_from, owed.arises), trigger)
                lead = _BY_RADAR if trigger and owed and owed.is_estimated else trigger or words.lead
                together = (owed.under, owed.duty, owed.party) if owed and stage == "overdue" else item.subject
                groups[lead][together].append(item)
        for number, (lead, group) in enumerate(groups.items(), 1):
            entries = [_entry(same, context) for same in group.values()]
            next_step = (words.for_staff if to_staff else words.for_party) if number == len(groups) else ""
            sections.append(Section(words.heading, _subject(words.heading, entries), lead, entries, next_step))
        for crowd in (item.crowd for item in items if item.crowd and item.told_as == stage):
            sections.append(_about_crowd(stage, words, crowd, context, to_staff))
        if stage == "triggered":  # Only a storm is more pressing than what a person has just done.
            sections += _announced(dict.fromkeys(item.announcement for item in items if item.announcement))
    return sections


def _runoff_matters(item: Item, context: Context) -> bool:
    """Under most permits an inspection is owed even if nothing ran off, and a mail must not suggest otherwise."""
    if item.crowd:
        return False  # Any of them may be under such a permit.
    permit = context.permits.get(item.obligation.under) if item.obligation else None
    rules = context.rules.pack.permits.get(permit.type) if permit else None
    return not rules or rules.no_runoff_excuses


def _about_crowd(stage: str, words: StageWords, crowd: Crowd, context: Context, to_staff: bool) -> Section:
    entry = crowd.in_words(stage in _STILL_DUE, context)
    subject = f"{words.heading}: {entry.title}"
    if crowd.first[0].kind == "program":
        return Section(words.heading, subject, "", [entry], _SPREAD)
    next_step = f"{_ALL_FOR_STAFF} {words.for_staff}" if to_staff else f"{_ALL_FOR_PARTY} {words.for_party}"
    return Section(words.heading, subject, words.lead, [entry], next_step)


def _announced(announcements: Iterable[Announcement]) -> Iterator[Section]:
    groups: dict[object, list[Announcement]] = defaultdict(list)
    for one in announcements:
        groups[(one.heading, one.lead, one.next_step) if one.stage in TOLD_TOGETHER else one].append(one)
    for same in groups.values():
        first = same[0]
        entries = [Entry(one.title, "", one.facts) for one in same]
        entries.sort(key=lambda entry: list(entry.facts))  # By permit, so that a builder finds each site's together.
        yield Section(first.heading, _subject(first.heading, entries), first.lead, entries, first.next_step)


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
    """Of any readings that make a source suspect."""
    gauge = context.gauge(source)
    facts = []
    for row in spikes[-MAX_LISTED:]:
        when = context.rules.calendar.words(row.at)
        if row.fault == "blink":
            facts.append(("Blinked", f"Down by {gauge.in_words(-row.depth)} on {when}"))
        elif row.fault == "no_echo":
            facts.append(("Not used", f"A distance of 0 on {when}"))
        elif row.fault == "range":
            sent = gauge.as_sent(gauge.height.nanometres - row.depth if gauge.height else row.depth)
            facts.append(("Not used", f"{sent} on {when}, outside its range of {gauge.range}"))
        else:
            facts.append(("Not believed", f"{gauge.in_words(row.depth)} on {when}"))
    return facts


def missed_facts(missed: Sequence[Missed], context: Context) -> list[tuple[str, str]]:
    words = context.rules.calendar.words
    facts = []
    for storm in (one.storm for one in missed[-MAX_LISTED:]):
        own, other = (context.depth(storm.source, depth) for depth in (storm.caught or 0, storm.depth))
        backup = "by radar's estimate" if is_cell(storm.backup) else f"at {context.source(storm.backup)}"
        facts.append(("Missed storm", f"{own} here, against {other} {backup}, from {words(storm.start)}"))
    return facts


def silence_facts(
    last: datetime | None, sites: Sequence[Site], context: Context, covers: Mapping[str, Cover] | None = None
) -> list[tuple[str, str]]:
    """`sites` are those whose rain it gives, and `covers` says by their ids what stands in for it now."""
    facts = [("Last reading", context.rules.calendar.words(last))] if last else []
    covers = covers or {site.id: "gauge" if site.backup_gauge else "none" for site in sites}
    for cover, label in _COVERS.items():
        names = [site.name or site.id for site in sites if covers[site.id] == cover]
        if names:
            more = f", and {len(names) - MAX_LISTED} more" if len(names) > MAX_LISTED else ""
            facts.append((label, ", ".join(names[:MAX_LISTED]) + more))
    return facts


def _about_work(stage: str, owed: Sequence[Obligation], context: Context) -> Entry:
    words = context.rules.calendar.words
    last = owed[-1]
    facts = [("Where", context.where(last))]
    if stage in _STILL_DUE:
        if last.kind == "rain" and last.opens != last.arises:
            facts.append(("Not before", words(last.opens, weekday=True)))
        facts.append(("By when", words(last.due, weekday=True)))
        storm_end = context.storm_end(last)
        if storm_end and stage == "triggered":
            facts.append(("Storm's end", storm_end))
    elif stage in ("still_overdue", "escalated"):
        facts.append(("Overdue since", words(last.due)))
    else:
        dates = "; ".join(words(obligation.due) for obligation in owed[-MAX_LISTED:])
        earlier = f"; and {len(owed) - MAX_LISTED} earlier dates" if len(owed) > MAX_LISTED else ""
        facts.append(("Was due", dates + earlier))
    if last.extended_by:
        facts.append(("Extended from", words(last.first_due)))
    facts.append(("Who", context.party(last.party)))
    facts.append(("Why", sentence(last.basis)))
    is_in_lead = stage == "triggered" and not last.is_estimated
    trigger = context.trigger(last) if not is_in_lead and stage != "withdrawn" and len(owed) == 1 else None
    if trigger:
        label = "Reading" if last.sensor else "Forecast" if last.forecast else "Snowmelt" if last.snow else "Rain"
        facts.append((label, trigger))
    elif last.gauge and stage != "triggered":
        kinds = sorted({measured_or_estimated(one.gauge or "", one.backup) for one in owed if one.gauge}, reverse=True)
        facts.append(("Rain", f"{sentence(' or '.join(kinds))}{' by radar' if 'estimated' in kinds else ''}"))
    facts += [("Under", context.authority(last)), ("Reference", last.id)]
    return Entry(" ".join(last.task.split()), context.site(last.site), facts)
