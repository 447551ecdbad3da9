"""Gathers the facts that waiting notices need, to be worded as a mail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

from monitor.actions.mail.directory import directory
from monitor.guarantees.ledger import Ledger
from monitor.model.money.guarantee import Guarantee
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.context import Context
from monitor.model.times import When
from monitor.notify.crowds import MAX_LISTED, Crowd
from monitor.notify.stages import Directory
from monitor.notify.wording import Item, missed_facts, silence_facts, spike_facts
from monitor.reports.gauges.cover import covers
from monitor.reports.gauges.doubts import Spell, spells
from monitor.store.database import AnyRow, batches
from monitor.store.gauges import readings
from monitor.store.mail import announcements
from monitor.store.obligations import obligations
from monitor.store.records import context, histories, records
from monitor.store.session import Session

_MAX_FOR_STAFF = 200
_MAX_FOR_A_PARTY = 1000
"""Of one stage in one mail. Any more are summed up."""


class Contents(NamedTuple):
    items: dict[str, list[Item]]
    """By recipient."""
    due: dict[int, When]
    """By notice, the deadline as the mail gives it."""
    names: Context
    people: Directory


def contents_of(session: Session, waiting: Mapping[str, Sequence[AnyRow]]) -> Contents:
    """`waiting` has each recipient's notices."""
    people = directory(session)
    listed: list[AnyRow] = []
    owed: dict[str, Obligation] = {}
    due: dict[int, When] = {}
    summed: dict[str, list[Item]] = {}
    groups: dict[tuple[object, ...], _Group] = {}
    for rows in batches(chain(*waiting.values())):
        found = obligations.named(session.db, {row.obligation for row in rows if row.obligation})
        for row in rows:
            if row.obligation in found:
                due[row.seq] = found[row.obligation].due
                _group_of(groups, row, found[row.obligation], people).add(row, found[row.obligation])
            else:
                listed.append(row)
    for group in groups.values():
        if group.is_crowd:
            first = group.crowd.first[0]
            summed.setdefault(group.to, []).append(Item(group.stage, first.id, first, crowd=group.crowd))
            owed |= {one.id: one for one in group.crowd.first}
        else:
            listed += (row for row, _ in group.listed)
            owed |= {one.id: one for _, one in group.listed}
    listed.sort(key=lambda row: row.seq)
    items, names = _items_of(session, listed, owed)
    by_recipient = {to: summed.get(to, []) for to in waiting}
    for row in listed:
        by_recipient[row.recipient].append(items[row.seq])
    return Contents(by_recipient, due, names, replace(people, parties=names.parties))


@dataclass
class _Group:
    """One person's notices that are listed together or summed up together."""

    to: str
    stage: str
    most: int
    is_crowd: bool = False
    listed: list[tuple[AnyRow, Obligation]] = field(default_factory=list)
    crowd: Crowd = field(default_factory=Crowd)

    def add(self, row: AnyRow, owed: Obligation) -> None:
        self.listed.append((row, owed))
        self.is_crowd |= len(self.listed) > self.most
        while self.is_crowd and self.listed:
            self.crowd.add(self.listed.pop()[1])


def _group_of(groups: dict[tuple[object, ...], _Group], row: AnyRow, owed: Obligation, people: Directory) -> _Group:
    to = row.recipient
    apart = owed.party
    most = _MAX_FOR_A_PARTY
    if owed.kind == "program":
        apart = owed.duty
        most = MAX_LISTED
    elif people.is_inside(to):
        apart = ""
        most = _MAX_FOR_STAFF
    key = (to, Item(row.stage, row.subject, owed).told_as, apart, most)
    return groups.get(key) or groups.setdefault(key, _Group(to, row.stage, most))


def _items_of(
    session: Session, rows: Sequence[AnyRow], owed: Mapping[str, Obligation]
) -> tuple[dict[int, Item], Context]:
    db, rules, _ = session
    sources = {row.subject for row in rows if row.topic == "source"}
    doubted = spells(session, sources)
    sources |= {one.storm.backup for spell in doubted.values() for one in spell.missed}
    guarantees = records.named(db, Guarantee, (row.subject for row in rows if row.topic == "guarantee")).values()
    secured = histories.load(db, rules, (guarantee.under for guarantee in guarantees))
    kept = [Ledger.of(history, today=session.today) for history in secured.values()]
    ledgers = {guarantee_id: ledger for ledger in kept for guarantee_id in ledger.guarantees}
    balances = [balance for ledger in kept for balance in ledger.balances()]
    written = announcements.named(db, (row.subject for row in rows if row.topic == announcements.TOPIC))
    parties = [guarantee.posted_by for guarantee in guarantees]
    parties += [announcement.party for announcement in written.values()]
    names = context.load(db, rules, owed.values(), secured, sources, parties)
    items = {
        row.seq: Item(
            row.stage,
            row.subject,
            owed.get(row.obligation),
            [b for b in balances if b.guarantee.id == row.subject] if row.topic == "guarantee" else (),
            written.get(row.subject),
            _about_source(session, row.stage, row.subject, doubted.get(row.subject), names)
            if row.topic == "source"
            else (),
            ledgers[row.subject].expiry(row.subject, session.today) if row.stage in ("expiring", "expired") else None,
            doubted[row.subject].cause if row.stage == "suspect" and row.subject in doubted else "",
        )
        for row in rows
    }
    return items, names


def _about_source(
    session: Session, stage: str, source_id: str, spell: Spell | None, names: Context
) -> list[tuple[str, str]]:
    if stage == "suspect":
        return missed_facts(spell.missed, names) + spike_facts(source_id, spell.readings, names) if spell else []
    sites = covers(session, source_id) if stage == "silent" else []
    last = readings.last_before(session.db, source_id)
    return silence_facts(last, [site for site, _ in sites], names, {site.id: cover for site, cover in sites})
