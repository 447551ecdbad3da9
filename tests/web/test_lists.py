"""What the database filters, sorts and pages is what going through every row would give."""

import csv
import json
from dataclasses import replace
from io import BytesIO

import pytest
from openpyxl import load_workbook

from monitor.actions.mail.deliver import tick
from monitor.cli.common import live_town
from monitor.notify.transport import Nowhere
from monitor.store.records import records
from monitor.web.listing import Listing, Paged
from tests.office import ADMIN
from tests.operations.test_scale import more_sites

ODD = """
parties:
  - {id: p10, name: Étang 10, kind: association, address: "PO Box 10", extra: {Ward: "3"}}
  - {id: p2, name: étang 2, kind: developer, address: "po box 9"}
sites:
  - {id: s10, name: O'Pond 10, address: 10 Mill Rd, facilities: [{id: f10, type: dry_pond, last_inspected: 2022-05-01}]}
  - {id: s2, name: o'pond 2, address: 9 Mill Rd, gauge: g1, facilities: [{id: f2, type: wet_pond, name: Café}]}
  - {id: s3, facilities: [{id: bare, type: swale}, {id: gone, status: retired}, {id: "50%:x", status: retired}]}
programs: [{id: cycle, every: 3 years, first_within: 1 year, starts: 2026-01-01}]
agreements:
  - {id: MA-10, site: s10, party: p10, effective: 2025-06-01, track_from: 2025-06-01, document: "20",
     duties: [{id: mow, task: Mow 10, schedule: {every: 2 months}}]}
  - {id: MA-2, site: s2, party: p2, effective: 2025-01-01, ends: 2025-12-01}
  - {id: MA-3, site: s2, party: p2, effective: 2025-12-02, track_from: 2025-12-02, supersedes: MA-2, document: "3",
     duties: [{id: mow, task: mow 2, schedule: {by: 01-01}}]}
permits: [{id: E-10, site: s2, party: p2, type: erosion}, {id: E-9, site: s10, party: p10, type: stormwater}]
events:
  - {type: work, under: MA-10, at: 2025-08-01, duties: [mow], by: Zoë}
  - {type: work, under: MA-10, at: 2025-10-01T23:30, duties: [mow], by: Al 9, kind: maintenance}
  - {type: work, under: MA-10, at: 2025-12-20, duties: [mow], by: al 10, findings: [{id: hole, text: Fill the hole}]}
  - {id: slip, type: work, under: MA-3, at: 2025-12-21, duties: [mow], by: Nobody}
  - {type: void, event: slip, at: 2025-12-22, reason: A slip}
"""
ASKED = {
    "/obligations": "sort=what sort=site&down=1 sort=owed-by sort=under sort=kind sort=due sort=status&down=1 "
    "status=overdue status=done kind=repair from=2026-01-02&to=2026-01-03 q=etang+mow q=opond q=rain q=jan q=city",
    "/inspections": "sort=when sort=by sort=kind sort=result kind=maintenance result=problems+found "
    "to=2025-10-01 q=zoe q=opond q=done",
    "/mail": "sort=subject sort=to&down=1 q=hoa from=2026-01-02",
    "/audit": "sort=did kind=gauge to=2026-01-01",
    "/sites": "sort=address sort=overdue&down=1 gauge=water+tower",
    "/parties": "sort=name&down=1 sort=overdue kind=developer",
    "/agreements": "sort=site sort=document status=superseded status=ended status=active",
    "/permits": "sort=id&down=1 sort=site sort=status status=recorded type=erosion q=opond",
    "/facilities": "sort=name sort=id&down=1 type=wet+pond last-inspected=never",
    "/program/facilities?id=cycle": "sort=coverage sort=status status=open type=swale to=2027-06-01",
}


@pytest.fixture
def odd(town):
    town.load(ODD)
    town.at("2026-01-02T12:00").rain("2026-01-02T10:00,0.6")
    tick(live_town(), Nowhere())
    return town.user(ADMIN)


def exported(user, address):
    return list(csv.reader(user.http.get(f"{address}&format=csv").text.splitlines()))[1:]


def test_each_list_agrees_with_going_through_all_its_rows(odd, monkeypatch):
    asked = [f"{path}{'&' if '?' in path else '?'}{one}" for path, every in ASKED.items() for one in every.split()]
    quickly = {address: exported(odd, address) for address in asked}
    prepare = Listing.__post_init__

    def the_long_way(listing):
        assert isinstance(listing.given, Paged)
        listing.given.selection = replace(listing.given.selection, filters={}, sorts={}, between=None, holding=None)
        prepare(listing)

    monkeypatch.setattr(Listing, "__post_init__", the_long_way)
    assert {address: exported(odd, address) for address in asked} == quickly
    assert [address for address, rows in quickly.items() if not rows] == ["/agreements?status=ended"]
    assert [row[0] for row in exported(odd, "/agreements?")] == ["a1", "MA-2", "MA-3", "MA-10"]
    assert [row[0] for row in exported(odd, "/sites?")] == ["Heron Hollow", "o'pond 2", "O'Pond 10", "s3"]
    assert [row[3] for row in exported(odd, "/inspections?")] == ["al 10", "Al 9", "Zoë"]
    assert len(exported(odd, "/map?")) == 4


def test_the_pages_of_a_list_hold_each_row_once(odd, monkeypatch):
    monkeypatch.setattr("monitor.web.listing.PAGE", 5)
    for address in ("/obligations?", "/facilities?"):
        whole = [row[0] for row in exported(odd, address)]
        pages = [odd.open(f"{address}page={n + 1}").column() for n in range(-(-len(whole) // 5))]
        assert [name for page in pages for name in page] == whole
        assert f"{len(whole)} rows, page {len(pages)} of {len(pages)}" in odd.open(f"{address}page=99").text
    for slip in ("from=0001-01-01", "to=9999-12-31", "from=2026-02-30", "status=%25", "q=%25_", "sort=x&page=-1"):
        assert odd.http.get(f"/obligations?{slip}").status_code == 200


def test_a_first_page_reads_no_more_records_in_a_larger_town(town, staff, monkeypatch):
    read, counts = [], []
    parse = records._read
    monkeypatch.setattr(records, "_read", lambda kind, body: read.append(kind) or parse(kind, body))
    monkeypatch.setattr("monitor.web.listing.PAGE", 3)
    monkeypatch.setattr("monitor.store.selection._FIRST_PAGE", 3)
    monkeypatch.setattr("monitor.web.pages.records.facility_map.MAX_SENT_WITH_PAGE", 3)
    monkeypatch.setattr("monitor.web.pages.inspections.rounds.assigning.MAX_SENT_WITH_PAGE", 3)
    for numbers in (range(4), range(4, 12)):
        town.load(more_sites(numbers))
        read.clear()
        for address in ("/sites", "/parties", "/agreements", "/facilities", "/map", "/rounds/assign?show=overdue"):
            staff.open(address)
        counts.append(len(read))
    assert counts[0] == counts[1] > 0
    assert "These are the first 3 of 12" in staff.text


def test_a_large_map_asks_for_the_places_that_match(town, staff, monkeypatch):
    monkeypatch.setattr("monitor.web.pages.records.facility_map.MAX_SENT_WITH_PAGE", 1)
    town.load("sites: [{id: s2, facilities: [{id: lost}, {id: rg, latitude: 43.09, longitude: -88.9}]}]")
    holder = staff.open("/map?status=no+agreement").page.select_one("#map")
    assert json.loads(holder["data-markers"]) == []
    places = staff.http.get(holder["data-later"]).json()
    assert ([one["url"] for one in places["markers"]], places["missing"]) == (["/facility?id=rg"], 1)


def test_a_list_too_long_for_a_sheet_is_refused_and_not_cut(odd, monkeypatch):
    assert load_workbook(BytesIO(odd.http.get("/sites?format=xlsx").content)).active.max_row == 5
    monkeypatch.setattr("monitor.reports.spreadsheets.MAX_SHEET_ROWS", 4)
    answer = odd.http.get("/sites?format=xlsx")
    assert (answer.status_code, "A sheet holds at most 4 rows" in answer.text) == (422, True)
