"""Today's counts are those of the lists that it leads to."""

from tests.office import STAFF


def test_each_overdue_period_is_counted_once_everywhere(town):
    town.load("""
agreements:
  - {id: a2, site: s1, party: dev, effective: 2025-12-31, duties: [{id: mow, task: Mow, schedule: {every: 1 month}}]}
""")
    town.at("2026-04-05T09:00").run("tick")
    today = town.user(STAFF).open("/")
    assert "4 overdue 0 due after rain 1 due in 30 days" in today.text
    assert "And 2 more times since" in today.section("Overdue")
    assert not today.page.select("#overdue p")
    assert today.follow("1 more").column() == ["Inspect the berm"]
    assert len(today.open("/obligations?status=overdue").column()) == 4
    assert today.open("/sites").column(4) == ["4"]
    assert today.open("/parties").column(4) == ["1", "3"]
