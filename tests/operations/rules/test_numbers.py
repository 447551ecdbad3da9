"""An admin changes the pack's numbers on a page."""

import pytest

from monitor.cli.common import live_town
from monitor.ingest.packs import pack_with, read_pack, shipped_packs
from monitor.model.operations.numbers import NO_HOURS, numbers_of, overlay_of
from tests.office import ADMIN, DEVELOPER, STAFF, rows

EVERY, RAIN, CURE = "erosion.weekly.every", "erosion.storm.rain", "erosion.cures.within"
HOURS, STOCKPILE = "erosion.storm.work_hours", "erosion.stockpile.within"
SITE = """
permits: [{id: p1, site: s1, party: dev, type: erosion}]
events:
  - {type: issued, under: p1, at: 2026-01-02}
  - {type: work_started, under: p1, at: 2026-01-05}
  - {type: notice, of: work_started, under: p1, at: 2026-01-05}
  - {type: work, under: p1, at: 2026-01-12, duties: weekly, by: Pat, phase: Grading}
  - {type: milestone, reached: stockpiled, under: p1, at: 2026-01-16}
  - {type: work, under: p1, at: 2026-01-19T15:00, duties: weekly, by: Pat, phase: Grading,
     findings: [{id: fence, text: Mend the fence}]}
"""


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def page(town):
    town.at("2026-01-20T12:00").load(SITE)
    town.rain("2026-01-14T10:00,0.3")
    town.run("tick")
    return town.user(ADMIN).open("/settings/numbers")


def value(key):
    return str(numbers_of(live_town().rules.pack)[key].value)


def test_a_change_applies_from_its_day_and_leaves_the_past(town, page):
    before = town.status()
    page.submit({EVERY: "3", RAIN: "1/4 inch", CURE: "12h", STOCKPILE: "two days"})
    assert "0.25 in or more in place of 0.5 in or more, from January 20, 2026" in page.text
    assert "0 added, 1 moved, 0 withdrawn. Newly overdue: 0" in page.text
    assert town.status() == before
    assert "Interval: 3 days from January 20, 2026. The pack has 7 days." in page.press("Save").text
    assert town.owed("weekly") == [("2026-01-12", "done"), ("2026-01-19", "done"), ("2026-01-22", "open")]
    assert town.owed("storm") == []
    assert town.owed("fence", "status") == ["open"]
    assert town.owed("stockpile") == [("2026-01-23", "open")]
    assert "3 days in place of 7 days" in page.open("/audit").text

    town.at("2026-01-21T12:00").rain("2026-01-21T10:00,0.3")
    town.record(
        "{type: milestone, reached: stockpiled, under: p1, at: 2026-01-21}",
        "{type: work, under: p1, at: 2026-01-21T11:00, duties: weekly, by: Pat, phase: Grading,"
        " findings: [{id: inlet, text: Clear it}]}",
    )
    assert town.owed("storm", "due") == ["2026-01-22T10:00:00-06:00"]
    assert town.owed("inlet", "due") == ["2026-01-21T23:00:00-06:00"]
    assert town.owed("stockpile", "due") == ["2026-01-23", "2026-01-23"]

    town.at("2026-01-22T12:00").user(ADMIN).open("/settings/numbers").submit({f"{RAIN}.reset": "yes"}).press("Save")
    assert value(RAIN) == ">= 0.5 in"
    assert town.owed("storm", "status") == ["overdue"]


@pytest.mark.parametrize("tells", [False, True])
def test_reworking_the_past_is_said_plainly_and_mails_the_builder_only_if_asked(town, page, tells, monkeypatch):
    page.submit({RAIN: ".25", "since": "", "tell_of_past": ["yes"] * tells})
    for said in ("works out the past again", "1 added", "Newly overdue: 1", STAFF):
        assert said in page.text
    assert (DEVELOPER in page.text) == tells
    monkeypatch.delattr("monitor.actions.operations.rules.changing._work_out")  # Saving does not preview it again.
    page.press("Save")
    assert len(town.contents()["untold"]) == (not tells)
    assert town.owed("storm", "status") == ["overdue"]


def test_a_looser_or_absurd_number_is_asked_about(page):
    page.submit({EVERY: "2 weeks", RAIN: "0.025", CURE: "1 day", HOURS: "7-5"}, status=422)
    assert "very far from" in page.errors[RAIN]
    assert all("looser" in page.errors[key] for key in (EVERY, CURE, HOURS))
    page.confirm().press("Save")
    assert (value(EVERY), value(HOURS)) == ("2 weeks", "07:00-17:00")


def test_what_cannot_be_read_is_refused_at_its_field(page):
    wrong = {EVERY: "36 hours", RAIN: "-1", CURE: "soon", HOURS: "10 PM to 6 AM", STOCKPILE: "0"}
    assert page.submit(wrong, status=422).errors.keys() == wrong.keys()
    page.open("/settings/numbers").submit({EVERY: "5", "since": "2026-03-01"}, status=422)
    assert "future" in page.errors["since"]
    assert "Nothing was changed" in page.open("/settings/numbers").submit({EVERY: "weekly", RAIN: '½"'}).text


def test_an_old_tab_never_undoes_another_admins_change(town, page):
    other = town.user(ADMIN).open("/settings/numbers")
    page = town.visitor()
    page.http.cookies = other.http.cookies
    page.open("/settings/numbers").submit({CURE: "12 hours"})
    other.submit({EVERY: "5 days"}).press("Save")
    assert "settings were changed" in page.press("Save").text
    assert "someone changed it to 5 days" in page.submit({EVERY: "4 days"}, status=422).errors[EVERY]
    page.submit({EVERY: "7 days"}).press("Save")
    assert (value(EVERY), value(CURE)) == ("5 days", "12 hours")


@pytest.mark.parametrize(("out", "back"), [("backup", "restore"), ("export", "import")])
def test_a_backup_and_the_export_carry_the_changes(town, page, out, back):
    page.submit({EVERY: "5 days"}).press("Save")
    said = town.run("rules")
    town.run(out, "town.zip")
    town.set(home=town.folder / "other")
    town.run("init")
    town.run(back, "town.zip")
    assert town.run("rules") == said


def test_a_newer_pack_shows_through_and_what_no_longer_fits_is_set_aside(town):
    def publish(duty):
        (town.home / "ours.yaml").write_text(f"extends: lake-mills\npermits: {{erosion: {{duties: [{duty}]}}}}")

    publish("{id: storm, schedule: {within: 20 hours}}")
    town.run("init", "--pack", "lake-mills")
    (town.home / "monitor.toml").write_text('pack = "ours.yaml"')
    town.user(ADMIN).open("/settings/numbers").submit({RAIN: "0.4"}).press("Save")
    publish("{id: storm, schedule: {within: 12 hours}}")
    assert "Within 12 hours of 0.4 in or more" in town.run("rules")
    publish("{id: storm, remove: true}")
    assert "is not in force" in town.run("rules")


@pytest.mark.parametrize("name", shipped_packs())
def test_every_number_of_a_shipped_pack_can_be_changed_by_itself(name):
    pack = read_pack(shipped_packs()[name])
    numbers = numbers_of(pack)
    values = {key: f"{index + 100} days" for index, key in enumerate(numbers)}
    values |= {key: f"> {index + 1} mm" for index, key in enumerate(numbers) if key.endswith(("rain", "snowmelt"))}
    values |= {key: NO_HOURS if one.value else "08:00-16:00" for key, one in numbers.items() if "hours" in one.name}
    changed = numbers_of(pack_with(pack, overlay_of(pack, values), "changes"))
    assert {key: str(one.value or NO_HOURS) for key, one in changed.items()} == values


def test_the_preview_names_the_variant_that_keeps_the_old_number(terminal):
    terminal.set(pack="epa-cgp")
    page = terminal.init_usual().user(ADMIN).open("/settings/numbers")
    usual = [name for name in page.entries() if name.endswith(".rain")][-1]
    assert "Left as it is" in page.submit({usual: "0.2"}).text


def test_a_storm_that_is_under_way_when_the_depth_changes_is_still_owed(town, page):
    town.rain("2026-01-19T22:00,0.3", "2026-01-20T02:00,0.3")
    page.submit({RAIN: "0.25"}).press("Save")
    assert rows(town.status()["obligations"], "status", duty="storm", under="p1") == ["open"]
