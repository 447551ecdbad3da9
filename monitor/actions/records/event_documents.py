"""An event that is recorded on a page, with its documents and the events that go along with it."""

from collections.abc import Collection, Mapping, Sequence

from monitor.actions.obligations.reconcile import follow_up
from monitor.actions.records.events import add_event, its_site
from monitor.actions.records.uploads import own_files
from monitor.actions.town import Town
from monitor.ingest.uploads import PDF
from monitor.model.errors import BadInput, Doubtful, Problem
from monitor.model.fields import Role
from monitor.store.records import files

Fields = Mapping[str, object]


def record_with_documents(
    town: Town, given: Fields, along: Sequence[Fields], documents: Sequence[str], by: str, roles: Collection[Role]
) -> None:
    with town.change(about=its_site(town, dict(given))) as session:
        entry, _ = add_event(session, dict(given), by, roles)
        attached = own_files(session, documents, by, PDF, "documents")
        files.attach(session.db, "event", entry.id, (file.id for file in attached))
        confirmed = {"confirmed": given["confirmed"]} if "confirmed" in given else {}
        for number, other in enumerate(along, 1):
            try:
                add_event(session, {**other, **confirmed, "id": f"{entry.id}-{number}"}, by, roles)
            except BadInput as error:  # Its fields are not those of the form.
                kind = Doubtful if isinstance(error, Doubtful) else BadInput
                raise kind.of(Problem((), f"the {other['type']}: {cause}") for _, cause in error.problems) from None
        follow_up(session, entry.under)
