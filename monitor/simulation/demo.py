"""The example town as a live home, with something from an association to review."""

from pathlib import Path

from monitor.actions.operations.home import open_town
from monitor.actions.owners.links import Owner
from monitor.actions.owners.submissions import submit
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
    return town
