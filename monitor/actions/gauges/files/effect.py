"""What a change to a source's readings does: to its rain, to obligations, and to the mail."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from heapq import nlargest

from monitor.actions.gauges.files.aftermath import are_followers_behind, is_new
from monitor.actions.gauges.files.turns import InOne, Turns
from monitor.actions.obligations.reconcile import follow_up, reconcile
from monitor.actions.records.imports import Imported
from monitor.actions.town import Town
from monitor.model.fields import counted
from monitor.model.gauges.sources import Source
from monitor.model.obligations.obligation import Obligation
from monitor.model.times import FAR_AHEAD, LONG_AGO
from monitor.progress import step
from monitor.schedules.storms import storms_of
from monitor.store import locks
from monitor.store.database import Busy
from monitor.store.gauges import followers, rain
from monitor.store.mail import notices
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.session import Session

_LARGEST = 3


class Effect:
    """Made before the change. It compares what is stored, since another process may do some of the working out."""

    def __init__(
        self, turns: Turns, source: Source, first: datetime, tell_of_past: bool = True, last: datetime = FAR_AHEAD
    ) -> None:
        """`first` and `last` are the earliest and latest readings that are to change."""
        self._turns = turns
        self._source = source.id
        self._tell_of_past = tell_of_past
        self.first = first
        self.last = last
        self.leaves_untold = False
        with turns.view() as session:
            db = session.db
            self._followers = followers.of_source(db, source.id)
            if isinstance(turns, InOne):
                reconcile_queue.mark(db, "source", [source.id])
                follow_up(session, *self._followers)
            self._gists = dict(followers.gists(db, self._followers))
            self._last_notice = notices.newest(db)
            self.rain_before = rain.total_since(db, source.id, first)
            self.within_before = rain.total_since(db, source.id, first, last)

    def begin(self, session: Session, since: datetime) -> None:
        """In the transaction that changes the readings, from this time on."""
        db = session.db
        if since < FAR_AHEAD:
            rain.note_change(db, [self._source], since)
            followers.leave_untold(db, self._source, LONG_AGO if self._tell_of_past else _long_ago(session))
        mark = reconcile_queue.mark if isinstance(self._turns, InOne) else reconcile_queue.mark_for_later
        mark(db, "source", [self._source])

    def finish(self) -> Imported:
        effect = Imported()
        if isinstance(self._turns, InOne):
            follow_up(self._turns.session)
            followers.tell_again(self._turns.session.db, self._source)
        elif not self._work_out(self._turns):
            effect.warnings.append("It is saved, but the service is busy, so not all that follows from it is shown.")
        with self._turns.view() as session:
            db = session.db
            changed = [one for one, gist in followers.gists(db, self._followers) if self._gists.get(one) != gist]
            found = sorted(obligations.named(db, changed).values(), key=obligations.in_order)
            effect.obligations = [(self._as_it_was(new), new) for new in found]
            effect.mail = notices.stages_about(db, self._last_notice, {self._source, *changed})
            past = [] if self._tell_of_past else long_past(session, effect)
            if past:
                self.leaves_untold = True
                effect.warnings.append(
                    f"Owners are told nothing of {counted(len(past), 'obligation')} that fell due more than "
                    f"{session.rules.pack.notices.long_past} ago."
                )
        return effect

    def _as_it_was(self, new: Obligation) -> Obligation | None:
        gist = self._gists.get(new.id)
        return replace(new, due=gist[0], outcome=gist[1]) if gist else None

    def _work_out(self, town: Town) -> bool:
        """Returns False if it could not get its turn. The change is saved, so that is no error."""

        def is_done() -> bool:
            with town.view() as session:
                is_due = reconcile_queue.due_among(session.db, "source", [self._source], session.now)
                return not is_due and not are_followers_behind(session)

        with suppress(Busy), step("Working out the storms and obligations"):
            reconcile(town, is_done, lambda _: None)
            with town.change(about=locks.sources([self._source])) as session:
                followers.tell_again(session.db, self._source)
            return True
        return False


def long_past(session: Session, effect: Imported) -> list[Obligation]:
    """Those of its new obligations."""
    before = _long_ago(session)
    return [new for old, new in effect.obligations if is_new(old) and not new.outcome and new.deadline < before]


def rain_in_words(turns: Turns, source: Source, effect: Effect) -> list[str]:
    """After the change."""
    if not source.kind:
        return []
    with turns.view() as (db, rules, _):
        within = rain.since(db, source.id, effect.first, effect.last)
        added = rain.total_since(db, source.id, effect.first) - effect.rain_before
    believed = [wet for wet in within if not wet.fault]
    total = sum(wet.depth for wet in believed)
    lines = [f"Total for that time: {source.in_words(total)}, {_compared(source, total - effect.within_before)}."]
    later = added - (total - effect.within_before)
    if later:  # A counter's next reading is measured from the file's last.
        lines.append(f"The rain after that time changes too: {_compared(source, later)}.")
    storms = list(storms_of(believed, rules.dry_gap))
    count = len(storms)
    if count:
        largest = nlargest(_LARGEST, storms, key=lambda storm: storm.depth)
        calendar = rules.calendar
        some = (f"{source.in_words(one.depth)} on {calendar.words(calendar.day(one.start))}" for one in largest)
        lines.append(f"{counted(count, 'storm')}{', the largest' if count > _LARGEST else ''}: {'; '.join(some)}.")
    for fault, why in (("spike", "as more than can fall"), ("struck", "since staff struck the rain of that time")):
        depths = [wet.depth for wet in within if wet.fault == fault]
        if depths:
            lines.append(f"Not counted, {why}: {source.in_words(sum(depths))}, in {counted(len(depths), 'reading')}.")
    return lines


def _compared(source: Source, added: int) -> str:
    if not added:
        return "the same as before"
    return f"{source.in_words(abs(added))} {'more' if added > 0 else 'less'} than before"


def _long_ago(session: Session) -> datetime:
    return session.now - session.rules.pack.notices.long_past.length
