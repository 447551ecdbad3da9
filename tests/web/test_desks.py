"""Pages that go by reconcile's notes show what working everything out would."""

from datetime import date

from monitor.actions.access.users import save_user
from monitor.actions.mail.deliver import tick
from monitor.actions.obligations.rebuild import Requeueing
from monitor.actions.obligations.reconcile import catch_up, reconcile
from monitor.cli.common import live_town
from monitor.notify.transport import Nowhere
from monitor.reports.enforcement.cases import longest_without_a_case, without_a_case
from monitor.reports.money import finance
from monitor.reports.planning.order import Priorities
from monitor.reports.planning.ranking import ranked
from monitor.reports.records import templates
from monitor.store import tables
from monitor.store.enforcement import cases
from monitor.store.mail import notices
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import context
from tests.office import ADMIN
from tests.web.test_lists import exported

MORE = """
sites:
  - id: s2
    facilities:
      - {id: big, type: swale, drainage_acres: 9.5}
      - {id: little, type: swale, drainage_acres: 2}
      - {id: seen, last_inspected: 2022-05-01}
      - {id: gone, status: retired}
      - {id: soon, status: planned}
  - {id: s3, facilities: [{id: ours}, {id: theirs}]}
programs: [{id: cycle, every: 1 year, first_within: 1 month, starts: 2026-01-01}]
agreements:
  - {id: a2, site: s2, party: hoa, effective: 2025-01-01, track_from: 2025-01-01, duties: [
     {id: mow, schedule: {every: 2 months}}, {id: weed, facility: little, schedule: {by: 05-01}}]}
  - {id: a3, site: s3, party: hoa, effective: 2026-01-01, facilities: [ours],
     duties: [{id: mow, schedule: {by: 04-01}}]}
guarantees:
  - {id: g2, under: a2, construction: 300, maintenance: 0.50, expires: 2026-06-10}
  - {id: g3, under: a3, construction: 20}
  - {id: g4, under: a2, construction: 1000}
events:
  - {type: as_built, under: a2, at: 2025-12-01, engineer: Al, license: E-1}
  - {type: as_built, under: a3, at: 2026-01-01, engineer: Al, license: E-1}
  - {type: opening_balance, guarantee: g4, portion: construction, at: 2025-01-01, released: 100, drawn: 7}
  - {type: work, under: a3, duties: [mow], at: 2026-01-01, by: Al, kind: inspection, condition: poor}
"""


def caught_up(town):
    town.at("2026-01-02T12:00").load(MORE)
    town.at("2026-06-02T12:00")
    tick(live_town(), Nowhere())


def spoil(table, under, **values):
    """As if the facts had changed, and reconcile had yet to see it."""
    with live_town().change() as session:
        session.db.execute(table.update().values(**values))
        reconcile_queue.mark_for_later(session.db, "under", under)


def test_the_order_of_facilities_is_that_of_their_reasons(town, monkeypatch):
    def orders():
        with live_town().view() as session:
            names = context.whole(session.db, session.rules)
            quickly = Priorities(session)
            in_full = [one.facility.id for one in ranked(session, names, names.facilities.values())]
            assert len(quickly) == len(in_full)
            return [placed.one.facility.id for placed in quickly], in_full

    monkeypatch.setattr("monitor.store.selection._FIRST_PAGE", 1)
    caught_up(town)
    quickly, in_full = orders()
    assert quickly == in_full and len(in_full) > 5
    spoil(tables.facility_state, in_full[1::2], acres=tables.facility_state.c.acres)
    assert orders() == (in_full, in_full)
    spoil(tables.facility_state, [*in_full, "gone", "soon"], status="active", acres=1)
    assert orders() == (in_full, in_full)


def test_the_register_and_the_desk_agree_with_every_ledger(town, monkeypatch):
    def check():
        assert exported(staff, "/guarantees?") == exported(staff, "/guarantees?as_of=2026-06-02")
        totals = [staff.open(f"/guarantees?{asked}").page.tfoot.text for asked in ("", "as_of=2026-06-02")]
        assert totals[0] == totals[1]
        with live_town().view() as session:
            every = [one for _, one in finance.register(finance.ledgers(session), date.max) if one.releasable]
        assert f"Show all {len(every)}" in staff.open("/finance").text
        assert "g2" in staff.page.select_one("#expiring").text
        assert "g3, construction" in staff.open("/finance?releasable=all").text

    monkeypatch.setattr("monitor.web.pages.money.finance.SHOWN", 1)
    caught_up(town)
    staff = town.user(ADMIN)
    check()
    assert "$0.50 is held in those that match" in staff.open("/guarantees?q=g2&portion=maintenance").text
    spoil(tables.releasable, ["a1", "a2", "a3"], held=1, construction=0, lapses=None)
    check()


def test_enforcement_and_letters_count_what_they_do_not_show(town, monkeypatch):
    for page in ("enforcement.cases", "mail.letters"):
        monkeypatch.setattr(f"monitor.web.pages.{page}.PAGE", 1)
    caught_up(town)
    notice = "type: enforcement, at: 2026-06-02, step: notice, violation: Blocked, remedy: Clear it"
    town.record(f"{{under: a3, {notice}}}", f"{{under: a2, {notice}}}")
    with live_town().view() as session:
        every = cases.every(session)
        assert cases.listed(session.db) == [(case.history.record.id, case.id) for case in every.values()]
        groups = without_a_case(session.now, obligations.unclosed(session.db), every.values())
        assert longest_without_a_case(session, every.values(), 2) == (groups[:2], len(groups))
    staff = town.user(ADMIN)
    assert f"Show all {len(groups)}" in staff.open("/enforcement").text
    assert len(staff.column()) == 2
    assert len(staff.open("/letters").page.select("[name=letter]")) == 1
    assert len(staff.follow("Show all 2").page.select("[name=letter]")) == 2


def test_a_storm_at_many_sites_asks_for_its_dots(town, monkeypatch):
    monkeypatch.setattr("monitor.web.pages.gauges.storms.MAX_SENT_WITH_PAGE", 1)
    town.load("sites: [{id: s2, gauge: g1, latitude: 43.09, longitude: -88.9}, {id: s3}]")
    town.at("2026-01-02T12:00").rain("2026-01-02T10:00,0.6")
    tick(live_town(), Nowhere())
    staff = town.user(ADMIN)
    holder = staff.open("/storm").page.select_one("#map")
    assert (holder["data-dots"], len(staff.column())) == ("[]", 3)
    places = staff.http.get(holder["data-later"]).json()
    assert "/site?id=s2" in [one["url"] for one in places["dots"]]
    assert places["missing"] == 3 - len(places["dots"]) > 0


SCOPES = """
sites:
  - {id: s4, facilities: [{id: f1, type: Wet Pond}, {id: f2, type: wet_pond}, {id: f3, type: swale}]}
  - {id: s5, facilities: [{id: f4, type: swale}, {id: f5, type: swale, status: planned}]}
  - {id: s6, facilities: [{id: f6, type: swale}]}
  - {id: s7, facilities: [{id: f7, type: swale}]}
agreements:
  - {id: whole, site: s4, party: hoa, effective: 2020-01-01}
  - {id: own, site: s4, party: hoa, effective: 2020-01-01, facilities: [f1],
     duties: [{id: mow, facility: f2, schedule: {by: 05-01}}]}
  - {id: a5, site: s5, party: hoa, effective: 2020-01-01}
  - {id: ended, site: s6, party: hoa, effective: 2020-01-01, ends: 2021-01-01}
  - {id: one, site: s7, party: hoa, effective: 2020-01-01}
  - {id: other, site: s7, party: hoa, effective: 2021-01-01}
"""


def test_the_templates_count_the_facilities_that_each_offers(town):
    town.at("2026-01-02T12:00").load(MORE)
    town.load(SCOPES)
    with live_town().view() as session:
        offered = templates.candidates(context.whole(session.db, session.rules), session.today)
        counts = templates.counts(session)
    for kind, own in offered.items():
        assert counts[kind, "all"] == len({one.facility.id for one in own})
        assert counts[kind, "wanting"] == sum(one.is_wanting for one in own)
        assert counts[kind, "bare"] == sum(not one.agreement for one in own)
    assert [one.target for one in offered["wet_pond"] if one.is_wanting] == [("f1", "own")]
    assert [counts["swale", which] for which in ("all", "wanting", "bare")] == [7, 2, 1]


def test_a_new_user_hears_of_what_owners_and_the_city_have_left_overdue(town):
    caught_up(town)
    save_user(live_town(), "new@city.example", "Nell Example", ["staff"], "", ADMIN)
    reconcile(live_town())
    with live_town().change() as session:
        waiting = notices.in_state(session.db, "waiting")
        told = obligations.named(session.db, (one.obligation for one in waiting if one.obligation))
        assert {one.party for one in told.values()} == {"hoa", "city"}
        last = notices.newest(session.db)
        Requeueing().go_on(session)
        catch_up(session)
        assert notices.in_state(session.db, "waiting", after=last) == []
