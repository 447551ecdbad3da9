"""Work, findings, extensions, waivers and transfers."""

import pytest

from tests.office import ASSOCIATION, DEVELOPER, DIRECTOR, STAFF, rows

FOUND = "{id: v1, type: work, under: a1, duties: [], by: Pat, at: 2026-01-05, findings: [{id: f1, text: Fill a hole}]}"


def visit(at, duty="inspect", more=""):
    return f"{{type: work, under: a1, duties: [{duty}], by: Sam Sample, at: {at}{more}}}"


@pytest.mark.parametrize(
    ("day", "statuses"),
    [
        ("2026-03-31", ["done", "overdue", "open"]),
        ("2026-04-10", ["late", "overdue", "open"]),
        ("2026-06-20", ["missed", "done", "open"]),
        ("2026-07-05", ["missed", "late", "open"]),
    ],
)
def test_work_meets_the_period_whose_due_date_is_nearest_however_late_it_is_entered(town, day, statuses):
    town.at("2026-07-10T09:00").record(visit(day))
    assert town.owed("inspect", "status") == statuses


def test_a_second_visit_just_after_a_deadline_does_not_use_up_the_next_period(town):
    town.at("2026-04-05T09:00").record(visit("2026-03-30"), visit("2026-04-03"))
    assert town.owed("inspect", "status") == ["done", "open"]


def test_work_that_names_its_obligation_stays_with_it(town):
    town.at("2026-06-25T09:00").record(visit("2026-06-20", more=", obligations: ['a1:inspect:2026-01-01']"))
    assert town.owed("inspect", "status") == ["late", "open"]


def test_a_storm_deadline_is_met_at_its_very_instant(town):
    town.at("2026-06-09T09:00").rain("2026-06-01T10:00,0.5", "2026-06-05T10:00,0.5")
    town.record(visit("2026-06-02T10:00:00", "storm"), visit("2026-06-06T10:00:01", "storm"))
    assert town.owed("storm", "status") == ["done", "late"]


def test_an_overdue_corrective_action_is_flagged_and_escalated_until_it_is_done(town, mail):
    town.at("2026-01-05T15:00").record(FOUND)
    for when in ("01-05T15:00", "01-28T07:00", "02-05T07:00", "02-09T07:00", "02-18T07:00", "02-19T07:00"):
        town.at(f"2026-{when}").run("tick")
    assert town.owed("f1") == [("2026-02-04", "overdue")]
    assert rows(town.status()["notices"], "stage", duty="f1", to=ASSOCIATION) == [
        "finding",
        "reminder",
        "overdue",
        "still_overdue",
        "still_overdue",
    ]
    assert [m["Subject"] for m in mail.to(DIRECTOR)] == ["Long overdue: Fill a hole at Heron Hollow"]
    town.record(visit("2026-02-19", "f1"))
    sent = len(mail.mails)
    town.at("2026-02-23T07:00").run("tick")
    assert (town.owed("f1", "status"), len(mail.mails)) == (["late"], sent)


def test_a_finding_id_is_used_once(town):
    town.at("2026-01-06T09:00").record(FOUND)
    assert "findings[0].id: 'f1' is already used" in town.refuses_event(FOUND.replace("v1", "v2"))


def test_voiding_a_visit_takes_back_its_finding(town):
    town.at("2026-01-06T09:00").record(FOUND)
    town.record("{type: void, event: v1, reason: Wrong pond, at: 2026-01-06}")
    assert town.owed("f1", "status") == ["withdrawn"]
    assert len(town.contents()["event"]) == 2


def test_an_extension_moves_one_deadline_and_restarts_its_notices(town, mail):
    town.at("2026-04-01T07:00").run("tick")
    town.at("2026-04-02T09:00").record("{type: extension, under: a1, duty: inspect, until: 2026-04-20, at: 2026-04-02}")
    assert town.owed("inspect", "first_due", "due", "status") == [
        ("2026-03-31", "2026-04-20", "open"),
        ("2026-06-30", "2026-06-30", "open"),
    ]
    town.at("2026-04-21T07:00").run("tick")
    assert rows(town.status()["notices"], "due", to=STAFF, stage="overdue") == ["2026-03-31", "2026-04-20"]


def test_a_waiver_closes_one_obligation(town):
    town.at("2026-01-10T12:00").rain("2026-01-05T10:00,0.5", "2026-01-10T10:00,0.5")
    town.record("{type: waiver, under: a1, duty: storm, reason: Frozen ground, at: 2026-01-10T11:00}")
    assert town.owed("storm", "status") == ["overdue", "waived"]


def test_a_transfer_passes_on_what_is_to_come_and_not_what_was_missed(town, mail):
    town.at("2026-05-01T09:00").record(FOUND, "{type: transfer, under: a1, to: dev, approved_by: Dana, at: 2026-05-01}")
    assert town.owed("inspect", "party") == ["hoa", "dev"]
    assert town.owed("f1", "party") == ["hoa"]
    town.at("2026-06-23T07:00").run("tick")
    assert rows(town.status()["notices"], "stage", to=DEVELOPER) == ["welcome", "reminder"]
    assert rows(town.status()["notices"], "due", to=DEVELOPER, stage="reminder") == ["2026-06-30"]
    assert "already responsible" in town.refuses_event(
        "{type: transfer, under: a1, to: dev, approved_by: Dana, at: 2026-06-01}"
    )
