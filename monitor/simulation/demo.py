"""The example town as a live home, with something from an association to review, and a letter to correct."""

from pathlib import Path

from monitor.actions.mail.letters import print_batch
from monitor.actions.operations.home import open_town
from monitor.actions.owners.links import Owner
from monitor.actions.owners.submissions import submit
from monitor.actions.records.events import record_event
from monitor.actions.town import Town
from monitor.clock import wall_clock
from monitor.ingest.settings import DATABASE_FILE, SettingsFile
from monitor.model.calendar import DAY
from monitor.model.owners.submissions import Request, TimeRequest, WorkReport
from monitor.model.records.parties import Party
from monitor.simulation.example_town import SETTINGS, example_town
from monitor.simulation.run import play
from monitor.store.obligations import obligations
from monitor.store.records import records


def demo_town(home: Path) -> Town:
    played = play(example_town(wall_clock())).town
    settings = SettingsFile(home, {})
    # A made-up town belongs on no real map.
    settings.save(SETTINGS | {"map_tiles": "none", "public_results": True}, settings.edition)
    town = open_town(played.database.copy_to(home / DATABASE_FILE), settings)
    played.database.close()
    with town.view() as session:
        owed = {o.duty: o for o in obligations.unclosed(session.db)}
        parties = records.every(session.db, Party)
    sent: dict[str, Request] = {
        "trees": WorkReport.parse({"at": session.today - DAY, "by": "Fictional Lawn & Pond Co."}),
        "inlet": TimeRequest.parse({"until": session.today + 30 * DAY, "reason": "The contractor is booked up."}),
    }
    for finding, request in sent.items():
        party = parties[owed[finding].party]
        submit(town, Owner(party, party.contacts[0].email), finding, request, owed[finding].id)
    _mail_a_notice_in_error(town)
    return town


def _mail_a_notice_in_error(town: Town) -> None:
    by = "Dana Dummy, Director"
    notice = record_event(town, {"type": "default_notice", "guarantee": "LC-2", "at": town.clock()}, by)
    print_batch(town, [f"event {notice.id}"], by)
    record_event(town, {"type": "void", "event": notice.id, "reason": "It was the wrong site.", "at": town.clock()}, by)
