"""Bad input gets an error that names the place and the cause, and nothing is stored."""

import subprocess
import sys

import pytest

from tests.office import AGREEMENT, KEY
from tests.records.fuzzing import patience

MULTIPLYING = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
WORK = "events: [{type: work, under: a1, duties: [inspect], by: Sam, at: 2026-01-01}]"


@pytest.fixture
def loaded(terminal):
    return terminal.init_usual()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (AGREEMENT.replace("site: s1", "site: s11"), "line 3: agreements[0].site: unknown site 's11'; did you mean"),
        (AGREEMENT.replace("party:", "partie:"), "line 4: agreements[0].partie: unknown key 'partie'; did you mean"),
        (AGREEMENT.replace("2025-12-31", "2025-02-30"), "effective: '2025-02-30' is not a possible date"),
        (AGREEMENT.replace("2025-12-31", "3/4/2019"), "could be March 4 or April 3"),
        (AGREEMENT.replace("3 months", "0 days"), "schedule[0].every: '0 days' must be more than zero"),
        (AGREEMENT.replace("3 months", "999999 years"), "longer than the limit"),
        (AGREEMENT.replace(">= 0.5", ">= -0.5"), "must be more than zero"),
        (AGREEMENT.replace(">= 0.5", ">= NaN"), "is not a depth"),
        (AGREEMENT.replace("id: storm", "id: inspect"), "duties[1].id: 'inspect' is already a duty"),
        (WORK.replace("a1", "a2"), "events[0].under: unknown agreement or permit 'a2'"),
        (WORK.replace("01-01", "01-01T09:11"), "events[0].at: January 1, 2026 at 9:11 AM is in the future"),
        (WORK.replace("2026-01-01", "1900-01-01T00:00+09:00"), "outside the years 1900 to 2199 in UTC"),
        (WORK.replace("work", "wrok"), "did you mean 'work'?"),
        (WORK.replace(" by: Sam,", ""), "events[0].by: is required"),
        ("staff: [{email: 'a@example.org, b@example.org'}]", "is not one email address"),
        ("sites: [{id: s2}, {id: s2}]", "sites[1]: the site 's2' is already listed"),
        ("sites: [{id: s2}]\nsites: []", "line 2: the key 'sites' is given twice"),
        ("sites:\n  - {id: s2\n", "broken YAML at line 3"),
        ("sites: " + "[" * 500 + "]" * 500, "nested deeper than the limit"),
        (MULTIPLYING, "aliases multiply past the limit"),
        ("sites:\n\t- {id: s2}\n", "indent with spaces, not tabs"),
        (AGREEMENT.replace("party: hoa", "party: HOA"), "did you mean 'hoa'?"),
        ("", "is empty"),
        (b"PK\x03\x04\x00\x00\x08\x00\x81", "is not a text file"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_a_bad_records_file(loaded, text, said):
    error = loaded.refuses("import", loaded.file("bad.yaml", text))
    assert error.startswith("error: bad.yaml")
    assert said in error


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ('{"value": -0.1}', 422, "value: '-0.1' is negative"),
        ('[{"value": 0.1}, {"value": NaN}]', 422, "[1].value: 'NaN' is not a number"),
        ('{"value": true}', 422, "value: should be"),
        ('{"valeu": 1}', 422, "did you mean 'value'?"),
        ('{"value": 1, "at": "2026-02-30T10:00"}', 422, "at: '2026-02-30T10:00' is not a possible date"),
        ('{"value": 1, "at": "2026-01-01T09:11"}', 422, "is in the future"),
        ('{"value": 1, "at": 1767225600000}', 422, "looks like milliseconds"),
        ('{"value": 1', 422, "broken JSON at line 1"),
        (b"\xff\xfe\xfa", 422, "broken JSON"),
        ('{"value": 1, "\\ud800": 1}', 422, "ends in half of a character"),
        (b'{"value": 1, "\xed\xa0\x80": 1}', 422, "not UTF-8"),
        ("[" * 200_000, 422, "nested deeper"),
        (" " * 1_100_000, 413, "limit of 1 MB"),
        ([b" " * 100_000] * 11, 413, "limit of 1 MB"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_a_bad_body(loaded, body, status, said):
    web, token = loaded.web(), loaded.token("admin")
    before = loaded.contents()
    answer = web.post("/api/v1/sources/g1/readings", content=body, headers={"Authorization": f"Bearer {KEY}"})
    assert answer.status_code == status
    assert said in answer.json()["detail"]
    assert web.post("/api/v1/events", content=body, headers=token).status_code == status
    assert loaded.contents() | {"heard": []} == before  # The refusal is counted, and nothing else is stored.


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ({"timezone": "Mars/Olympus"}, "MONITOR_TIMEZONE: unknown time zone"),
        ({"timezone": "America/" * 500 + "Chicago"}, "MONITOR_TIMEZONE: unknown time zone"),
        ({"pack": "lake-mils"}, "did you mean 'lake-mills'?"),
        ({"dry_gap": "0 hours"}, "MONITOR_DRY_GAP: '0 hours' must be more than zero"),
        ({"smtp_url": "http://clerk:hunter2@mail.example"}, "MONITOR_SMTP_URL: should start with smtp://"),
    ],
)
def test_a_bad_setting(loaded, setting, said):
    loaded.set(**setting)
    error = loaded.run("tick", status=2)
    assert said in error
    assert "hunter2" not in error


@pytest.mark.thorough
def test_many_merges_take_no_longer_than_their_length(loaded):
    merges = "".join(f"{{k{n}: 1}}," for n in range(100_000))
    with patience():
        assert "unknown key" in loaded.refuses("import", loaded.file("bad.yaml", f"<<: [{merges}]"))


@pytest.mark.thorough
def test_the_real_command_prints_no_traceback(loaded):
    command = [sys.executable, "-m", "monitor", "import", loaded.file("bad.json", '{"sites": [')]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "error: bad.json: broken JSON at line 1, column 12: Expecting value\n"
