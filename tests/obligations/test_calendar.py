"""Calendar schedules, business days and the rule packs."""

import pytest

from monitor.ingest.packs import CONFIG
from tests.office import PEOPLE, rows


def agreement(schedule, effective="2025-12-31", more=""):
    duties = f"duties: [{{id: d, schedule: {schedule}}}]"
    return f"{PEOPLE}agreements: [{{id: a1, site: s1, party: hoa, effective: {effective}, {more}{duties}}}]"


@pytest.mark.parametrize(
    ("schedule", "due"),
    [
        ("{every: 1 month}", "2026-01-31 2026-02-28 2026-03-31 2026-04-30"),
        ("{every: 2 weeks}", "2026-01-14 2026-01-28 2026-02-11 2026-02-25"),
        ("{every: 1 month, months: [4, 5, 6]}", "2026-04-30 2026-05-31 2026-06-30 2027-04-30"),
        ("{every: 7 days, from: completion}", "2026-01-07 2026-01-14 2026-01-21 2026-01-28"),
        ("{by: 11-01}", "2026-11-01 2027-11-01 2028-11-01 2029-11-01"),
        ("{by: 11-01, years: odd}", "2027-11-01 2029-11-01 2031-11-01"),
        ("{by: 12-31, every: 5 years}", "2030-12-31 2035-12-31"),
        ("{windows: [03-01/05-31, 12-01/02-29]}", "2026-05-31 2027-02-28 2027-05-31 2028-02-29"),
        ("{steps: [{every: 1 year, for: 2 years}, {every: 3 years}]}", "2026-12-31 2027-12-31 2030-12-31 2033-12-31"),
        ("[{by: 04-01}, {by: 10-01}]", "2026-04-01 2026-10-01 2027-04-01 2027-10-01"),
        ("{as_needed: true}", ""),
    ],
)
def test_each_schedule_falls_due_on_its_dates(office, schedule, due):
    office.load(agreement(schedule))
    assert office.at("2031-01-02T09:00").owed("d", "due")[:4] == due.split()


def test_a_deadline_lasts_through_the_end_of_its_day(office):
    office.load(agreement("{by: 03-31}"))
    assert office.at("2026-03-31T23:59:59").owed("d", "status") == ["open"]
    assert office.at("2026-04-01T00:00:00").owed("d", "status") == ["overdue", "open"]


def test_periods_outside_the_tracked_days_do_not_exist(office):
    office.load(agreement("{every: 1 month}", "2020-01-15", "track_from: 2026-02-01, ends: 2026-04-20, "))
    assert office.at("2027-01-01T09:00").owed("d", "due") == ["2026-02-15", "2026-03-15", "2026-04-15"]


def test_business_days_skip_weekends_and_the_packs_holidays(office):
    # July 4, 2026 is a Saturday, so the office is shut on Friday the 3rd.
    office.at("2026-07-02T09:00").load(agreement("{every: 3 business days}", "2026-07-01"))
    assert office.owed("d", "due") == ["2026-07-07"]
    office.set(closed_days="2026-07-06, 2026-07-07")
    assert office.owed("d", "due") == ["2026-07-08"]


@pytest.mark.parametrize(("pack", "clause"), [("lake-mills", "§ 565-9"), ("village-330", "Chapter 330")])
def test_each_pack_gives_a_permit_its_duties_and_clause(office, pack, clause):
    office.set(pack=pack)
    office.load(PEOPLE + "permits: [{id: p1, site: s1, party: dev, type: erosion}]")
    office.record("{type: work_started, under: p1, at: 2026-01-01}")
    office.at("2026-01-02T12:00").rain("2026-01-02T10:00,0.5")
    owed = [one for one in office.status()["obligations"] if one["kind"] != "permit"]
    assert rows(owed, "duty", "due") == [("storm", "2026-01-03T10:00:00-06:00"), ("weekly", "2026-01-08")]
    assert all(found.startswith(clause) for found in rows(owed, "clause"))


def test_a_towns_own_pack_changes_the_numbers_with_no_code(office):
    shipped = (CONFIG / "packs" / "lake-mills.yaml").read_text()
    office.set(
        pack=office.file("ours.yaml", shipped.replace("7 days, from", "14 days, from").replace("0.5 in", "5 mm"))
    )
    office.load(PEOPLE + "permits: [{id: p1, site: s1, party: dev, type: erosion}]")
    office.record("{type: work_started, under: p1, at: 2026-01-01}")
    office.at("2026-01-02T12:00").rain("2026-01-02T10:00,0.2")
    assert office.owed("storm", "due") + office.owed("weekly", "due") == ["2026-01-03T10:00:00-06:00", "2026-01-15"]
