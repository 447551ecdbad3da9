"""Each gap is listed while it is there, and goes once it is put right."""

import json

from monitor.actions.obligations.rebuild import queue_obligations
from monitor.cli.common import live_town
from monitor.reports.records.gaps import TownsGaps
from tests.office import AGREEMENT, ASSOCIATION, STAFF, rows


def gaps(town):
    """What reconcile noted must be what a page finds while all of it is behind."""
    found = json.loads(town.run("gaps", "--json"))
    with live_town().change(keep=False) as session:
        queue_obligations(session.db)
        assert [gap._asdict() for gap in TownsGaps(session)] == found
    return sorted(rows(found, "kind", "id"))


def check_provisions(user, name, leave_out=()):
    user.open(f"/agreement/edit?id={name}")
    found = [one["value"] for one in user.page.select("[name=provisions]") if one["value"] not in leave_out]
    user.submit(provisions=found).press("Save")


def test_an_agreement_is_checked_against_the_ordinances_provisions(town, staff):
    assert gaps(town) == [("Provisions not checked", "a1")]
    check_provisions(staff, "a1", leave_out=["access"])
    assert staff.open("/gaps").column(2) == ["Not found in it: “It lets the city enter to inspect” (§ 565-27B(5))."]
    check_provisions(staff, "a1")
    assert "No gap was found" in staff.open("/gaps").text
    error = town.refuses("import", town.file("a.yaml", AGREEMENT + "    provisions: [acess]"))
    assert "did you mean 'access'" in error


def test_what_was_never_entered(town, staff):
    check_provisions(staff, "a1")
    town.load("""
        parties: [{id: far, name: Far Off HOA, contacts: [{email: old@example.org, until: 2025-06-01}]}]
        sites: [{id: s2, name: Otter Run, facilities: [{id: p2}]}, {id: s3, facilities: [{id: p3}]}]
        agreements:
          - {id: a2, site: s2, party: far, effective: 2009-04-15, duties: [{id: look, schedule: after 1 inch of rain}]}
          - {id: a3, site: s3, party: hoa, effective: 2009-04-15, ends: 2020-01-01}
        permits: [{id: e1, site: s3, party: dev, type: erosion}]
    """)
    assert gaps(town) == [
        ("No agreement", "p3"),
        ("No contact", "far"),
        ("No gauge", "s2"),
        ("No gauge", "s3"),
        ("Provisions not checked", "a2"),
        ("Unrecorded", "a2"),
    ]
    staff.open("/gaps").follow("No gauge: 2").follow("Otter Run").follow("Edit").submit(gauge="g1").press("Save")
    staff.open("/gaps").follow("Far Off").follow("Add a contact").submit(email="new@example.org")
    staff.open("/agreement/edit?id=a2").submit(document="0090002").press("Save")
    staff.open("/agreement/edit").submit(id="a4", site="s3", party="hoa", effective="2020-01-02", document="9")
    assert [gap for gap in gaps(town) if "Provisions" not in gap[0]] == [("No duties", "a4"), ("No gauge", "s3")]


def test_what_time_brings(town, staff):
    town.load(AGREEMENT.replace("party: hoa", "party: dev"))
    town.load("guarantees: [{id: b1, under: a1, maintenance: 20000, expires: 2028-01-01}]")
    town.record("{type: as_built, under: a1, at: 2026-01-01, engineer: A. Example, license: E-1}")
    check_provisions(staff, "a1")
    assert gaps(town.at("2028-01-01T09:00")) == []
    assert gaps(town.at("2028-01-02T09:00")) == [("Developer still responsible", "a1"), ("Lapsed guarantee", "b1")]
    assert "expired on January 1, 2028, with $20,000.00 still held" in town.user(STAFF).open("/gaps").text
    town.record(
        "{type: transfer, under: a1, at: 2028-01-02, to: hoa, approved_by: Director}",
        "{type: renewal, guarantee: b1, at: 2028-01-02, expires: 2029-01-01}",
    )
    assert gaps(town) == []


def test_gaps_follow_an_agreements_days_a_new_name_and_a_merge(town):
    town.load("""
        parties: [{id: far}]
        sites: [{id: s2, name: Otter Run, facilities: [{id: p2}, {id: twice}]}]
        agreements: [{id: a2, site: s2, party: far, effective: 2026-02-01, ends: 2026-03-01, document: "2"}]
    """)

    def others(at):
        return [gap for gap in gaps(town.at(at)) if "Provisions" not in gap[0]]

    bare = [("No agreement", "p2"), ("No agreement", "twice")]
    in_force = [("No contact", "far"), ("No duties", "a2")]
    assert others("2026-01-31T23:00") == bare + in_force
    assert others("2026-02-01T00:00") == in_force
    assert others("2026-03-02T00:00") == bare
    town.load("sites: [{id: s2, name: Sedge Park}]")
    assert others("2026-03-02T00:01") == bare
    town.run("merge", "facility", "twice", "p2")
    assert others("2026-03-02T00:02") == bare[:1]


def test_refused_mail_is_a_gap_until_one_gets_through(town, staff, mail):
    check_provisions(staff, "a1")
    mail.refused[ASSOCIATION] = "550 No such mailbox"
    town.at("2026-03-02T09:00").run("tick")
    assert gaps(town) == [("Refused mail", "hoa")]
    mail.refused.clear()
    town.at("2026-03-25T09:00").run("tick")
    assert gaps(town) == []
