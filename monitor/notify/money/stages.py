"""When finance is told of a guarantee."""

from datetime import date, datetime

from monitor.model.calendar import DAY
from monitor.model.mail.notices import Told
from monitor.model.settings import Rules
from monitor.notify.stages import Directory, Due, digest_on, to_role


def for_guarantee(
    releasable_since: datetime | None, lapses: date | None, told: Told, people: Directory, rules: Rules, now: datetime
) -> Due:
    notices = to_role("finance", "releasable", releasable_since, told, people)
    if not lapses:
        return Due(notices, None)
    calendar = rules.calendar
    if now <= calendar.end(lapses):
        stage = "expiring"
        days = [calendar.day_after(lapses, span, -1) for span in rules.pack.notices.before_expiry]
    else:
        weeks = (calendar.day(now) - lapses - DAY).days // 7
        stage = "expired"
        days = [lapses + DAY + week * 7 * DAY for week in range(max(weeks - 1, 0), weeks + 2)]
    times = [digest_on(rules, day) for day in days]
    notices += to_role("finance", stage, max((at for at in times if at <= now), default=None), told, people)
    return Due(notices, min(at for at in [*times, calendar.start(lapses + DAY)] if at > now))
