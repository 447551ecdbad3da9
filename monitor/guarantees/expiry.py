"""When a guarantee ends, and how late the city can still act on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from monitor.model.calendar import DAY
from monitor.model.events.money import NonRenewal, Renewal
from monitor.model.money.guarantee import Guarantee
from monitor.model.settings import Rules
from monitor.model.spans import Span

_YEAR = Span(1, "year")


@dataclass(frozen=True)
class Expiry:
    day: date | None
    """The last on which it can be drawn."""
    why: str = ""
    renews: bool = False

    @property
    def lapses(self) -> date | None:
        return None if self.renews else self.day

    @property
    def is_unknown(self) -> bool:
        """It will lapse, but nobody has said when."""
        return bool(self.why and not self.day)

    def is_past(self, today: date) -> bool:
        return bool(self.day and self.day < today)

    def last_day_to_draw(self, rules: Rules) -> date | None:
        """The bank and the office must both be open."""
        day = self.lapses
        while day and not rules.calendar.is_business_day(day):
            day -= DAY
        return day

    def last_day_for_notice(self, rules: Rules) -> date | None:
        """The party's time to put things right, and then finance's to present the draw, must both fit."""
        day = self.last_day_to_draw(rules)
        terms = rules.pack.guarantees
        before = rules.calendar.day_after
        return day and before(before(day, terms.time_to_draw, -1), terms.default_notice_allows, -1)


def expiry_of(guarantee: Guarantee, notices: Sequence[Renewal | NonRenewal], rules: Rules, today: date) -> Expiry:
    calendar = rules.calendar
    terms = rules.pack.guarantees
    day = guarantee.expires
    why = ""
    ending = None
    if not day and (guarantee.is_letter_of_credit or guarantee.evergreen):
        life = terms.perpetual_letter_lasts if guarantee.perpetual else terms.undated_letter_lasts
        cited = f" ({terms.letter_law})" if terms.letter_law else ""
        why = f"It states no expiry, so by law it ends {life} after it was issued{cited}."
        day = guarantee.posted_on and calendar.day_after(guarantee.posted_on, life)
        why += "" if day else " Enter that day, or nobody will be warned."
    for notice in sorted(notices, key=lambda notice: calendar.start(notice.at)):
        if isinstance(notice, Renewal):
            day = notice.expires
            why = f"It was renewed on {calendar.words(calendar.day(notice.at))}."
            ending = None
        else:
            ending = ending or calendar.day(notice.at)
    if not day or not guarantee.evergreen:
        return Expiry(day, why)
    years = 0
    while calendar.day_after(day, _YEAR, years) < min(today, ending or today):
        years += 1
    if ending:
        why = f"The issuer gave notice on {calendar.words(ending)} that it will not renew."
    else:
        why = "It renews each year unless the issuer gives notice."
    return Expiry(calendar.day_after(day, _YEAR, years), why, renews=not ending)
