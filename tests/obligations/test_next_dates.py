"""A duty shows its next date even while no period of it is open."""

from tests.office import ASSOCIATION, STAFF
from tests.visitor import link_in

DUTIES = """
sites: [{id: s2, name: South, facilities: [{id: basin, name: Basin}, {id: swale, name: Swale}]}]
agreements:
  - id: a2
    site: s2
    party: hoa
    effective: 2026-11-30
    duties:
      - {id: mow, task: Mow, facility: swale, schedule: {windows: [05-01/06-15]}}
      - {id: walk, task: Walk round, facility: basin, schedule: {every: 7 days, from: completion}}
      - {id: survey, task: Survey, facility: basin, schedule: {every: 1 year}}
"""


def test_a_season_in_winter_and_a_week_on_the_day_of_a_visit(town, mail):
    town.at("2026-12-04T15:00").load(DUTIES)
    town.record("{type: work, under: a2, duties: walk, by: Pat, at: 2026-12-04T10:00}")
    staff = town.user(STAFF)
    duties = staff.open("/agreement?id=a2").section("Duties")
    assert all(f"Next due {day}" in duties for day in ("Jun 15, 2027", "Dec 11, 2026", "Nov 30, 2027"))
    coming = staff.open("/facility?id=swale").section("Due")
    assert "Mow: due Jun 15, 2027 Swale, South. It can be done from May 1, 2027." in coming
    assert "Walk round" not in coming
    listed = staff.open("/facilities?q=south")
    assert dict(zip(listed.column(), listed.column(4), strict=True)) == {
        "Basin": "Dec 11, 2026",
        "Swale": "Jun 15, 2027",
    }

    town.run("tick")
    owner = town.visitor().open(link_in(mail.to(ASSOCIATION)[0]))
    assert "Walk round: due Dec 11, 2026" in owner.section("What is due")

    town.at("2026-12-05T09:00").run("tick")
    assert "Walk round: due" not in owner.open(owner.url).text
    assert town.owed("walk")[-1] == ("2026-12-11", "open")
