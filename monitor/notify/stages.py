"""Who should be told what, now.

Each function looks only at how things stand and at what has been sent, and returns the notices that are due.
The outbox is made to match, so an outage or late data leaves just the latest stage of each subject.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from monitor.model.access.staff import Staff
from monitor.model.calendar import DAY
from monitor.model.mail.notices import Notice, Overdue, Told
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.parties import CITY, Party
from monitor.model.settings import Rules
from monitor.model.spans import Span
from monitor.model.times import CLOCK_DRIFT, LONG_AGO

_SECOND = timedelta(seconds=1)
_RADAR_AGAIN = timedelta(minutes=1)


@dataclass(frozen=True)
class Directory:
    staff: Sequence[Staff]
    parties: Mapping[str, Party]
    today: date
    channels: Sequence[str] = ()

    @property
    def alerted(self) -> list[str]:
        """Staff, and the channels on which they get their alerts."""
        return [*self.in_role("staff"), *self.channels]

    def in_role(self, role: str) -> list[str]:
        """The admins stand in for a role that nobody holds."""
        holders = [person.email for person in self.staff if person.active and person.role == role]
        return holders or ([] if role == "admin" else self.in_role("admin"))

    def is_inside(self, to: str) -> bool:
        return to in self.channels or any(person.email == to for person in self.staff)

    def of_party(self, party: str) -> list[str]:
        contacts = self.parties[party].emails_on(self.today) if party in self.parties else []
        return contacts + (self.in_role("staff") if party == CITY else [])


class Due(NamedTuple):
    notices: list[Notice]
    look_again: datetime | None


class _Stage(NamedTuple):
    at: datetime
    name: str
    to_staff: bool
    since: datetime | None
    """It is not sent again if it was sent since then. None: if anything at all was said on the subject."""


def for_obligation(
    obligation: Obligation,
    told: Told,
    people: Directory,
    rules: Rules,
    now: datetime,
    paused_until: datetime,
    awaits_radar: bool = False,
) -> Due:
    """Until `paused_until` the party hears nothing, because staff have yet to review what it sent.

    One pass of radar may take a storm under its trigger and the next put it back, so that news `awaits_radar`.
    """
    if obligation.outcome:
        taken_back = obligation.outcome == "withdrawn" and obligation.kind not in ("calendar", "permit", "program")
        informed = _informed(told) if taken_back else []
        if informed and awaits_radar:
            return Due([], now + _RADAR_AGAIN)
        return Due([Notice(to, "withdrawn", obligation.id) for to in informed], None)
    stages = sorted(_stages(obligation, rules), key=lambda stage: stage.at)
    party = people.of_party(obligation.party) if paused_until <= now else []
    staff = people.alerted
    latest: dict[str, _Stage] = {}
    for stage in stages:
        if stage.at <= now and (stage.name == "overdue" or now <= obligation.deadline):
            latest |= dict.fromkeys(party + staff if stage.to_staff else party, stage)
    informed = _informed(told)
    notices = [
        Notice(to, stage.name, obligation.id)
        for to, stage in latest.items()
        if to not in informed or (stage.since and not _sent(told, to, stage.name, stage.since))
    ]
    times = [stage.at for stage in stages] + [obligation.deadline + _SECOND, paused_until]
    return Due(notices, min((at for at in times if at > now), default=None))


def for_duty(
    unclosed: Sequence[Overdue],
    reported: Mapping[str, datetime],
    told: Told,
    people: Directory,
    rules: Rules,
    now: datetime,
    paused: Mapping[str, datetime],
) -> Due:
    """The weekly reminder and the escalation, which cover a duty's periods together.

    `unclosed` is in order of deadline. `reported` has when each person first heard of one that is still overdue.
    """
    if not unclosed:
        return Due([], None)
    calendar = rules.calendar
    notices = []
    oldest = unclosed[0]
    overdue = [found for found in unclosed if found.deadline < now]
    weekly = _weekly_digest(rules, now)
    about = dict.fromkeys(people.in_role("staff"), oldest.id) if overdue else {}
    chased = [found for found in overdue if paused.get(found.id, now) <= now]
    for party, obligation_id in {found.party: found.id for found in reversed(chased)}.items():
        about = dict.fromkeys(people.of_party(party), obligation_id) | about
    for to, obligation_id in about.items():
        heard_before = to in reported and calendar.day(reported[to]) < calendar.day(weekly)
        if heard_before and not _sent(told, to, "still_overdue", weekly):
            notices.append(Notice(to, "still_overdue", obligation_id))

    escalates = digest_on(rules, calendar.day_after(calendar.day(oldest.deadline), rules.pack.notices.escalate_after))
    if escalates <= now:
        notices += to_role("director", "escalated", oldest.behind_since, told, people, oldest.id)
    next_weekly = digest_on(rules, calendar.day(_weekly_digest(rules, max(now, oldest.deadline))) + 7 * DAY)
    return Due(notices, min(next_weekly, escalates) if escalates > now else next_weekly)


def for_source(
    is_silent: bool, suspect_since: datetime | None, waiting_since: datetime | None, told: Told, people: Directory
) -> list[Notice]:
    """Each is said once for a spell. An all-clear goes only to those who last heard that it was silent."""
    spells = {"suspect": suspect_since and suspect_since - CLOCK_DRIFT, "correction": waiting_since}
    notices = []
    for to in people.alerted:
        if is_silent != (told.get((to, "silent"), LONG_AGO) > told.get((to, "all_clear"), LONG_AGO)):
            notices.append(Notice(to, "silent" if is_silent else "all_clear"))
        notices += [Notice(to, stage) for stage, since in spells.items() if since and not _sent(told, to, stage, since)]
    return notices


def to_role(
    role: str, stage: str, since: datetime | None, told: Told, people: Directory, obligation: str | None = None
) -> list[Notice]:
    """Once to each holder of a role, about something that has been so since `since`."""
    recipients = people.in_role(role) if since else []
    return [Notice(to, stage, obligation) for to in recipients if since and not _sent(told, to, stage, since)]


def _stages(obligation: Obligation, rules: Rules) -> Iterator[_Stage]:
    end = obligation.storm_end
    storm_over = end + rules.dry_gap if end else LONG_AGO
    if end and obligation.long_storm_from:
        # Only once it is over is the last day known, but they need half of their time at least.
        halfway = end + (rules.calendar.end(obligation.first_due) - end) / 2
        yield _Stage(min(storm_over, halfway), "triggered", True, obligation.arises)
    elif obligation.is_triggered:
        yield _Stage(LONG_AGO, "triggered", True, None)
        if obligation.kind == "forecast" and not obligation.extended_by:  # The storm may come sooner than they heard.
            yield _Stage(LONG_AGO, "triggered", False, obligation.notices_from)
    elif obligation.kind == "finding":
        yield _Stage(LONG_AGO, "finding", False, None)
    for at in _reminders(obligation, rules):
        if at >= storm_over:  # Or each day of the storm would bring another.
            yield _Stage(at, "reminder", False, max(at, obligation.notices_from))
    due = obligation.due
    overdue = due + _SECOND if isinstance(due, datetime) else digest_on(rules, due + DAY)
    # Late data may nudge a storm's deadline, which is no reason to say it twice.
    passed = LONG_AGO if obligation.is_triggered else obligation.deadline
    yield _Stage(max(overdue, storm_over), "overdue", True, max(passed, obligation.notices_from))


def _reminders(obligation: Obligation, rules: Rules) -> Iterable[datetime]:
    calendar = rules.calendar
    due = obligation.due
    times = []
    if not isinstance(due, datetime):
        length = due - calendar.day(obligation.arises) + (DAY if obligation.kind == "calendar" else timedelta(0))
        tiers = (t for t in rules.pack.notices.reminders if not t.period_up_to or length <= t.period_up_to.length)
        before = next((tier.before for tier in tiers), ())
        times = [digest_on(rules, calendar.day_after(due, span, -1)) for span in before]
        times = [at for at in times if at > obligation.arises]
    if obligation.remind:
        span = Span.parse(obligation.remind)
        at = obligation.deadline - span.length
        if not span.is_elapsed:
            at = digest_on(rules, max(calendar.day_after(calendar.day(due), span, -1), calendar.day(obligation.arises)))
        times += [at] if at > obligation.arises else []
    return times


def _informed(told: Told) -> list[str]:
    """Those who have heard of it, and have not since heard that it was withdrawn."""
    last = {to: stage for (to, stage), _ in sorted(told.items(), key=lambda item: item[1])}
    return [to for to, stage in last.items() if stage != "withdrawn"]


def _sent(told: Told, to: str, stage: str, since: datetime) -> bool:
    return (to, stage) in told and told[to, stage] >= since


def digest_on(rules: Rules, day: date) -> datetime:
    return rules.calendar.at(day, rules.pack.notices.digest)


def _weekly_digest(rules: Rules, now: datetime) -> datetime:
    """The latest one, up to now."""
    today = rules.calendar.day(now)
    day = today - (today.weekday() - rules.pack.notices.weekly_on) % 7 * DAY
    return digest_on(rules, day if digest_on(rules, day) <= now else day - 7 * DAY)
