"""What one party may see of the records: its own, and nothing of any other's."""

from dataclasses import dataclass

from monitor.model.events.obligations import Work
from monitor.model.obligations.obligation import Obligation
from monitor.model.obligations.timing import AsNeeded
from monitor.model.owners.submissions import Submission, TimeRequest
from monitor.model.records.agreements import Agreement, Duty
from monitor.model.records.context import Context
from monitor.model.records.history import History
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility
from monitor.reports.mail.letters import standing
from monitor.reports.obligations.outlook import Outlook, outlook
from monitor.reports.permits.permit_file import PermitFile
from monitor.reports.records.dossier import answered_for
from monitor.reports.records.event_words import tasks_of
from monitor.store.database import AnyRow
from monitor.store.obligations import obligations
from monitor.store.owners import submissions
from monitor.store.records import context, files, histories, records, retirements
from monitor.store.session import Session

_UNSEEN: dict[str, object] = {"findings": (), "checklist": (), "measurements": (), "note": None}


@dataclass(frozen=True)
class Visit:
    work: Work
    tasks: list[str]
    photos: list[AnyRow]


@dataclass(frozen=True)
class OwnerView:
    context: Context
    instruments: list[History]
    facilities: list[Facility]
    documents: dict[str, list[AnyRow]]
    owed: dict[str, Obligation]
    visits: list[Visit]
    sent: list[Submission]
    outlook: Outlook
    letters: list[AnyRow]
    permits: dict[str, PermitFile]

    @property
    def unclosed(self) -> list[Obligation]:
        return [obligation for obligation in self.owed.values() if not obligation.outcome]

    @property
    def closed(self) -> list[Obligation]:
        return [o for o in reversed(self.owed.values()) if o.outcome not in (None, "withdrawn")]

    @property
    def as_needed(self) -> list[tuple[str, Duty]]:
        """Each with its agreement's id."""
        return [
            (one.agreement.id, one.duty)
            for one in self.outlook.lines
            if all(s.timing == AsNeeded() for s in one.duty.schedule)
        ]

    def waiting(self, obligation: Obligation, for_time: bool = False) -> bool:
        return any(
            obligation.id in (sent.obligation, *getattr(sent.request, "answers", ()))
            for sent in self.sent
            if sent.state == "waiting" and isinstance(sent.request, TimeRequest) == for_time
        )


def owner_view(session: Session, party: Party) -> OwnerView:
    db, rules, _ = session
    current = answered_for(session, party.id)
    owed = obligations.of_party(db, party.id)
    agreements = [history.record for history in current.values() if isinstance(history.record, Agreement)]
    at_sites = records.belonging_to(db, Facility, {agreement.site for agreement in agreements})
    retired = retirements.at_sites(db, rules.calendar, at_sites)
    facilities = {
        f.id: f
        for a in agreements
        for f in at_sites[a.site]
        if f.id not in retired and _is_kept_by(f, current[a.id], party, session)
    }
    found = histories.load(db, rules, {obligation.under for obligation in owed}) | current
    works = []
    for history in found.values():
        for entry, work in history.events(Work):
            if history.responsible(rules.calendar.day(work.at), history.record) == party.id:
                works.append((entry.id, work, history))
                continue
            met = tuple(o.duty for o in owed if o.closed_by == entry.id and o.outcome in ("done", "late"))
            if met:
                # The rest of that visit is the business of whoever was responsible then.
                works.append((entry.id, work.model_copy(update=_UNSEEN | {"duties": met}), history))
    photos = files.attached(db, "event", (event_id for event_id, _, _ in works))
    visits = [
        Visit(work, tasks_of(work, history), [photo for photo in photos[event_id] if photo.party == party.id])
        for event_id, work, history in sorted(works, key=lambda one: rules.calendar.start(one[1].at), reverse=True)
    ]
    facility_ids = [
        *facilities,
        *(v.work.facility for v in visits),
        *(d.facility for a in agreements for d in a.duties),
    ]
    return OwnerView(
        context.load(db, rules, owed, found, parties=[party.id], facilities=facility_ids),
        list(current.values()),
        list(facilities.values()),
        files.attached(db, "agreement", current),
        {obligation.id: obligation for obligation in owed},
        visits,
        submissions.where(db, party=party.id)[::-1],
        outlook(session, current.values(), party.id),
        standing(session, party=party.id)[::-1],
        {permit_id: PermitFile(session, history) for permit_id, history in current.items() if history.permit_rules},
    )


def may_open(session: Session, party: Party, file: str) -> bool:
    return any(
        row.subject in answered_for(session, party.id) if row.kind == "agreement" else row.party == party.id
        for row in files.attachments_of(session.db, file)
    )


def _is_kept_by(facility: Facility, history: History, party: Party, session: Session) -> bool:
    agreement = history.record
    assert isinstance(agreement, Agreement)
    if history.responsible(session.today, agreement) == party.id:
        return agreement.covers(facility, session.today)
    return any((duty.party, duty.facility) == (party.id, facility.id) for duty in agreement.duties)
