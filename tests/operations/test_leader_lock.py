"""Which process subscribes to MQTT, on SQLite. test_several.py has the same with services on PostgreSQL."""

import pytest

from monitor.cli.common import live_town
from monitor.store.operations.leader_lock import LeaderLock, leader_is_working


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_one_leads_and_the_others_see_whether_it_is_working(office):
    database = live_town().database
    first = LeaderLock(database)
    second = LeaderLock(database)
    assert first.take(is_working=False) and not leader_is_working(database)
    assert first.take(is_working=True) and leader_is_working(database)
    assert not second.take(is_working=True)
    first.leave()
    assert not leader_is_working(database)
    assert second.take(is_working=True) and leader_is_working(database)
    second.leave()
