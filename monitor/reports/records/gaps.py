"""What is missing from the programme: the ways in which a pond can still be forgotten."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from heapq import merge

from monitor import progress
from monitor.model.records.parties import CITY, Party
from monitor.reports.gauges.rain_cover import RainCover
from monitor.reports.mail.refused import refused_addresses
from monitor.reports.money import finance
from monitor.reports.records.instrument_gaps import findings, passing_gaps
from monitor.reports.records.rows_to_mend import waiting
from monitor.store.database import batches
from monitor.store.gauges import forecasts
from monitor.store.obligations import obligations
from monitor.store.records import context, histories, noted_gaps, records
from monitor.store.records.noted_gaps import Gap as Gap
from monitor.store.session import Session

KINDS = (
    "Lapsed guarantee",
    "Row to mend",
    "Developer still responsible",
    "No gauge",
    "No forecast",
    "Still frozen",
    "Fact missing",
    "Refused mail",
    "No contact",
    "No duties",
    "Open question",
    "Unrecorded",
    "Provision missing",
    "Provisions not checked",
    "No agreement",
)
"""The most pressing comes first."""


class TownsGaps:
    """In order, for as long as the session lasts. Most were noted by reconcile, and are read only when reached."""

    def __init__(self, session: Session) -> None:
        db = session.db
        self._db = db
        cover = RainCover(session)
        self._afresh = noted_gaps.to_work_out(db, session.now, cover.lacking())
        found, bound = _of_instruments(session, self._afresh, cover)
        found += [*_lapsed(session), *_rows_to_mend(session), *_parties(session, self._afresh, bound)]
        self._found = sorted(found, key=_place)
        self._noted = noted_gaps.counts(db, self._afresh)
        counts = Counter(gap.kind for gap in found) + Counter(self._noted)
        self.counts = {kind: counts[kind] for kind in KINDS if kind in counts}

    def __len__(self) -> int:
        return sum(self.counts.values())

    def __iter__(self) -> Iterator[Gap]:
        for kind in self.counts:
            noted = noted_gaps.of_kind(self._db, kind, self._afresh) if kind in self._noted else ()
            yield from merge((gap for gap in self._found if gap.kind == kind), noted, key=_place)


def gaps(session: Session) -> list[Gap]:
    return list(TownsGaps(session))


def _place(gap: Gap) -> str:
    return "" if gap.noun == "import" else gap.sort_key  # Rows stay in the order of their file.


def _of_instruments(session: Session, ids: Iterable[str], cover: RainCover) -> tuple[list[Gap], dict[str, bool]]:
    """Also the parties that were ever bound by these, and whether each still is."""
    db, rules, now = session
    found: list[Gap] = []
    bound: dict[str, bool] = {}
    some = list(batches(sorted(ids), 200))
    served = forecasts.sites_served(db, now) if some else set()
    for batch in progress.counted("Going through the sites", some):
        every, names = findings(session, histories.load(db, rules, batch, visits=False).values())
        for one in every:
            found += one.gaps
            found += passing_gaps(session, one.history, names, cover, served) if one.is_current else ()
            bound |= {party: still or bound.get(party, False) for party, still in one.parties.items()}
    return found, bound


def _lapsed(session: Session) -> Iterator[Gap]:
    lapsed = list(finance.lapsed(session))
    names = context.load(session.db, session.rules, [], (guarantee.under for guarantee, _ in lapsed))
    for one, detail in lapsed:
        yield Gap("Lapsed guarantee", "guarantee", one.id, f"{one.id}, {names.site_of(one.under)}", detail)


def _rows_to_mend(session: Session) -> Iterator[Gap]:
    for one in waiting(session):
        yield from (Gap("Row to mend", "import", str(one.run.number), one.title(row), row.causes) for row in one.rows)


def _parties(session: Session, afresh: Collection[str], bound: dict[str, bool]) -> Iterator[Gap]:
    """Without those that have handed everything over. `bound` is for the instruments in `afresh`."""
    db = session.db
    today = session.today
    refused = refused_addresses(session)
    likely = noted_gaps.perhaps_without_email(db, session.now)
    likely |= {party.id: party for party in records.with_addresses(db, Party, refused.keys())}
    likely.pop(CITY, None)
    noted = noted_gaps.bound(db, likely, afresh)
    former = {one for one in likely if (one in noted or one in bound) and not (noted.get(one) or bound.get(one))}
    former -= {owed.party for owed in obligations.unclosed_of(db, former)}
    for party in (party for party in likely.values() if party.id not in former):
        name = party.name or party.id
        emails = party.emails_on(today)
        if not emails:
            by_post = "It is reached only by letter." if party.address else "It has no postal address either."
            yield Gap("No contact", "party", party.id, name, f"No current contact has an email. {by_post}")
        for to in filter(refused.__contains__, emails):
            yield Gap("Refused mail", "party", party.id, name, f"The last mail to {to} {refused[to].words}")
