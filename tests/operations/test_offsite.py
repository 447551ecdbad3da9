"""Backups that outlive the machine: in a second folder or a bucket, thinned out, proven, and safe from copies."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from hashlib import sha256
from zipfile import ZipFile

import pytest

from monitor.actions.operations.backups.nightly import run_what_is_due
from monitor.cli.common import live_town
from monitor.model.operations.kept_backups import Kept, unwanted
from monitor.store.operations.job_lock import turn_at
from tests.bucket_server import BucketServer, find_minio
from tests.gauges.test_mqtt import count
from tests.office import ADMIN, STAFF
from tests.operations.test_backups import facts, turn_to
from tests.operations.test_export import all_in
from tests.operations.test_watching import doctor
from tests.servers import free_port, wait_for
from tests.visitor import PDF, photo

thorough = pytest.mark.thorough
DEED = sha256(PDF).hexdigest()


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    if not find_minio():
        pytest.skip("minio is not installed; .ci/run shows how to get it from conda-forge")
    server = BucketServer(tmp_path_factory.mktemp("minio"))
    yield server
    server.stop()


@pytest.fixture
def deeded(terminal, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    terminal.init_usual().user(STAFF).open("/agreement/documents?id=a1").submit(documents=("deed.pdf", PDF))
    return terminal


@pytest.fixture
def share(deeded):
    (folder := deeded.folder / "share").mkdir()
    deeded.set(backup_to=folder)
    turn_to(deeded, "home")
    return folder


def night(office, when=None):
    """What the service does when it wakes."""
    if when:
        office.at(f"{when}T03:00")
    run_what_is_due(live_town(), lambda: False)


def days(office, *place):
    return [one["day"] for one in json.loads(office.run("backups", *place, "--json"))]


def today(office):
    return office.user(STAFF).open("/").text


def uploads(home):
    return {path.name for path in home.glob("files/*/*")}


def send_photo(staff, colour):
    csrf = staff.open("/inspect?facility=pond").entries()["csrf"]
    sent = staff.http.post("/inspect/photo", data={"csrf": csrf}, files={"photo": ("pond.jpg", photo(colour))})
    return sent.json()["id"]


@thorough
def test_a_bucket_is_set_up_on_its_page_and_restores_on_a_machine_that_has_only_its_keys(deeded, s3):
    town, bucket = deeded, s3.new_bucket()
    address, admin = f"{s3.url}/{bucket}/storm/water", town.user(ADMIN).open("/settings/backups")
    assert "backup_key_id" in admin.submit(backup_to=address, status=422).errors
    for given, cause in (
        ({"backup_to": address, "backup_secret_key": "hunter2"}, "the secret key is wrong"),
        ({"backup_to": f"{s3.url}/no-such", "backup_secret_key": s3.secret_key}, "no such bucket"),
        ({"backup_to": f"http://127.0.0.1:{free_port()}/{bucket}"}, "cannot be reached"),
    ):
        admin.open("/settings/backups").submit(given, backup_key_id=s3.key_id)
        assert cause in admin.press("Test the folder", status=422).text
        assert cause in town.run("backup", status=3)
        assert cause in today(town)
    admin.open("/settings/backups").submit(backup_to=address).press("Test the folder")
    assert "written, read and deleted" in admin.text
    assert s3.names(bucket) == []

    assert "it is sound" in town.run("backup")
    first = facts(town)
    town.at("2026-01-02T09:00").load("parties: [{id: newcomer}]")
    (town.home / "large.bin").write_bytes(os.urandom(6_000_000))  # The archive goes in parts.
    town.run("backup")
    assert sum(DEED in name for name in s3.names(bucket)) == 1
    found = doctor(town)
    assert found["Restore test"].startswith("ok: The last proven backup is 1 day old")
    assert "unencrypted" in found["Backups"]
    assert s3.secret_key not in admin.open("/settings/backups").response.text + repr(town.contents())
    archive = next(name for name in s3.names(bucket) if name.endswith(".zip"))
    s3.client.fget_object(bucket, archive, "fetched.zip")
    with ZipFile("fetched.zip") as fetched:
        assert s3.secret_key.encode() not in fetched.read("home/monitor.toml")

    last = facts(town)
    assert "MONITOR_BACKUP_SECRET_KEY" in turn_to(town, "new").run("restore", address, status=2)
    town.set(backup_key_id=s3.key_id, backup_secret_key=s3.secret_key)
    assert days(town, address) == ["2026-01-01", "2026-01-02"]
    assert "lists the days" in town.run("restore", address, "--day", "2025-01-01", status=2)
    town.run("restore", address, "--day", "2026-01-01")
    assert facts(town)["record"] == first["record"] != last["record"]
    turn_to(town, "newer").run("restore", address)
    assert facts(town)["record"] == last["record"]
    assert town.user(STAFF).open("/agreement?id=a1").download("deed.pdf") == PDF

    town.set(backup_key_id=None, backup_secret_key=None, backup_days=1, backup_months="0", backup_years="0")
    town.run("resume", "--take-over")
    town.at("2026-01-03T09:00").run("backup", "--test")
    town.run("backup")
    assert days(town) == ["2026-01-03"] * 2


def test_a_second_folder_holds_each_upload_once_and_restores(deeded, share):
    for day in ("2026-01-02", "2026-01-02", "2026-01-03"):
        night(deeded, day)
    assert days(deeded) == ["2026-01-02", "2026-01-03"]
    assert [content for content in all_in(share).values() if PDF in content] == [PDF]
    before = facts(deeded)
    deeded.set(backup_to=None)
    turn_to(deeded, "new").run("restore", "share")
    assert (facts(deeded), uploads(deeded.home)) == (before, {DEED})


def test_a_days_zip_alone_is_not_taken_for_a_whole_backup(deeded, share):
    for place in (share, "https://s3.example/town"):
        assert "Settings, Backups" in deeded.run("backup", place, status=2)
    deeded.run("backup")
    (archive,) = share.glob("*/days/*.zip")
    deeded.set(backup_to=None)
    assert f"--day {archive.stem}" in turn_to(deeded, "new").run("restore", archive, status=2)
    assert "did not come back" not in deeded.run("restore", share, "--day", archive.stem)
    assert "--take-over" in deeded.printed.out
    assert "did not come back: 1" in turn_to(deeded, "newer").run("restore", archive, "--skip-damaged")


def test_days_months_and_years_are_counted_so_that_no_clock_can_age_them_out():
    def on(day):
        return Kept(day, datetime(day.year, day.month, day.day, 8, tzinfo=UTC))

    kept = []
    for day in (date(2024, 6, 15) + timedelta(days=number) for number in range(630)):
        kept.append(on(day))
        kept = sorted(set(kept) - set(unwanted(kept, day, 2, 3, 3)))
    expected = ["2024-06-15", "2025-01-01", "2026-01-01", "2026-02-01", "2026-03-01", "2026-03-05", "2026-03-06"]
    assert [str(one.day) for one in kept] == expected
    ahead = on(date(2099, 1, 1))
    assert len(unwanted([*kept, ahead], ahead.day, 2, 3, 3)) == 2
    assert unwanted([*kept, ahead], date(2026, 3, 6), 2, 3, 3) == unwanted(kept, date(2001, 1, 1), 1, 0, 0) == []


@thorough
def test_an_upload_that_was_never_attached_goes_from_the_home_and_then_with_its_last_backup(deeded, share):
    town = deeded
    town.set(backup_days=2, backup_months="0", backup_years="0", restore_test_days=1)
    staff = town.user(STAFF)
    send_photo(staff, "red")
    send_photo(staff, "blue")
    staff.open("/agreement/documents?id=a1").submit(remove=staff.page.select_one("[name=remove]")["value"])
    every = uploads(town.home)
    night(town, "2026-01-02")
    night(town, "2026-03-01")
    assert uploads(town.home) == every  # For all that it knows, the clock has leapt.
    blue = send_photo(town.user(STAFF), "blue")
    night(town, "2026-03-02")
    red = sha256(photo("red")).hexdigest()
    assert every - uploads(town.home) == {red, f"{red}.jpg"}
    form = town.user(STAFF).open("/inspect?facility=pond")
    form.http.post(form.url, data=form.entries() | {"others": "A burrow", "photos": blue}).raise_for_status()

    night(town, "2026-03-03")
    turn_to(town, "earlier").run("restore", share, "--day", "2026-03-02")
    assert uploads(town.home) == every
    turn_to(town, "home")
    for day in ("2026-06-01", "2026-06-02"):
        night(town, day)
    assert days(town) == ["2026-06-01", "2026-06-02"]
    assert not list(share.rglob(red))
    assert every - uploads(town.home) == {red, f"{red}.jpg"}


@thorough
def test_pruning_leaves_the_demo_towns_letters_reports_and_submissions(terminal):
    from monitor.simulation.demo import demo_town

    terminal.at("2026-10-14T10:00").home.mkdir()
    demo_town(terminal.home).database.close()
    terminal.set(backups_kept="0")
    before = (uploads(terminal.home), facts(terminal)["file"])
    for day in ("2027-10-14", "2027-10-15"):
        night(terminal, day)
    assert before[0]
    assert (uploads(terminal.home), facts(terminal)["file"]) == before


@thorough
def test_a_share_that_is_not_mounted_gets_nothing_and_today_says_so(deeded, share):
    town = deeded
    town.run("backup")
    share.rename(town.folder / "unmounted")
    assert "mount" in doctor(town, 1)["Backups"]
    assert "there is no folder" in town.at("2026-01-02T09:00").run("backup", status=3)
    share.mkdir()
    assert "no longer in" in town.run("backup", status=3)
    assert not list(share.iterdir())
    assert (town.home / "backups" / "daily-2026-01-02.zip").exists()
    assert "The off-site backup failed" in today(town)
    town.user(ADMIN).open("/settings/backups").press("Start again")
    night(town)
    assert days(town) == ["2026-01-02"]
    assert "backup failed" not in today(town)
    assert "The newest backup in" in today(town.at("2026-01-05T09:00"))


@thorough
def test_a_full_place_keeps_what_it_has_and_a_kill_leaves_no_half_backup(deeded, share, monkeypatch):
    town = deeded
    town.run("backup")
    before = all_in(share)

    def fill_up(source, target):
        target.write(source.read(10))
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("monitor.ingest.offsite.place.shutil.copyfileobj", fill_up)
        town.set(backups_kept="0")
        assert "No space left" in town.at("2026-01-02T09:00").run("backup", status=3)
    assert all_in(share) == before
    assert "No space left" in today(town)

    program = """if True:
        import os, signal
        from monitor.cli.app import main
        from monitor.ingest.offsite.place import Folder
        put = Folder.put
        Folder.put = lambda *given: (put(*given), given[1].endswith(".zip") and os.kill(os.getpid(), signal.SIGKILL))
        main()"""
    assert subprocess.run([sys.executable, "-c", program, "backup"]).returncode == -signal.SIGKILL
    assert days(town) == ["2026-01-01"]
    for path in share.glob("*/days/*.zip"):
        os.utime(path, (0, 0))
    town.at(None).run("backup")
    assert len(list(share.glob("*/days/*.zip"))) == len(days(town)) == 2
    assert [path.name for path in town.home.glob(".*")] == [".waiting-lock"]


@thorough
def test_the_test_of_a_restore_mends_what_it_can_and_tells_of_the_rest(deeded, share):
    town = deeded
    night(town, "2026-01-02")
    (stored,) = share.rglob(DEED)
    stored.write_bytes(PDF[::-1])
    assert "--skip-damaged" in turn_to(town, "new").run("restore", share, status=2)
    assert not list(town.home.iterdir())
    assert "such as 'deed.pdf'" in town.run("restore", share, "--skip-damaged")
    night(turn_to(town, "home"), "2026-01-08")
    assert stored.read_bytes() != PDF
    night(town, "2026-01-09")
    assert stored.read_bytes() == PDF

    shutil.rmtree(town.home / "files")
    town.at("2026-01-10T09:00").run("backup", "--test")
    turn_to(town, "newer").run("restore", share)
    assert uploads(town.home) == {DEED}
    stored.write_bytes(PDF[::-1])
    assert "such as 'deed.pdf'" in turn_to(town, "home").at("2026-01-12T09:00").run("backup", "--test", status=2)
    assert "The test of a restore failed" in today(town)
    assert "last proven backup is 2 days old" in doctor(town, 1)["Restore test"]

    max(share.glob("*/days/*.zip")).write_bytes(b"rot")
    assert "use another day" in turn_to(town, "third").run("restore", share, status=2)
    manifest = max(share.glob("*/days/*.json"))
    sound = manifest.read_text()
    for text, cause in ((sound.replace("files/", "../"), "damaged"), ("[", "damaged"), ('{"format": 2}', "newer")):
        manifest.write_text(text)
        assert cause in town.run("restore", share, status=2)
    manifest.write_text("")
    assert "No stored file is deleted" in turn_to(town, "home").run("backup", status=2)
    assert stored.exists()


@thorough
def test_with_no_second_place_the_daily_archive_is_tested(deeded):
    assert doctor(deeded)["Restore test"] == "warning: No backup has been proven by a restore yet"
    night(deeded, "2026-01-02")
    assert doctor(deeded)["Restore test"].startswith("ok: The last proven backup is 0 days old")
    (deeded.home / "backups" / "daily-2026-01-09.zip").write_bytes(b"rot")
    with pytest.raises(Exception, match="is damaged"):
        night(deeded, "2026-01-09")
    assert "daily-2026-01-09.zip: is damaged" in today(deeded)


@thorough
def test_two_towns_and_a_copy_share_a_place_and_touch_only_their_own(deeded, share):
    town = deeded
    town.set(backup_days=1, backup_months="0", backup_years="0", backup_folder=town.folder / "dailies")
    town.run("backup")
    (ours,) = share.iterdir()
    before = (all_in(share), all_in(town.folder / "dailies"))
    turn_to(town, "copy").run("restore", share)
    night(town, "2026-01-02")
    assert "restored copy" in town.run("backup", status=2)
    assert "restored copy" in town.user(ADMIN).open("/settings/backups").press("Test the folder", status=422).text
    assert (all_in(share), all_in(town.folder / "dailies")) == before

    assert "backups of its own" in town.run("resume")
    night(town, "2026-01-03")
    town.set(backups_kept="0")
    turn_to(town, "neighbour").init().run("backup")
    assert before[0].items() <= all_in(share).items()
    assert [path.name for path in town.folder.glob("dailies/*.zip")] == ["daily-2026-01-01.zip"]
    assert "say which town" in turn_to(town, "new").run("restore", share, status=2)
    assert "January 1" in town.run("restore", share, "--town", ours.name)
    assert "January 1" in turn_to(town, "newer").run("restore", ours)


@thorough
def test_one_process_at_a_time_backs_a_town_up(town):
    (share := town.folder / "share").mkdir()
    town.set(backup_to=share)
    with turn_at("backups", live_town().database, wait=False):
        night(town)
        assert "another process" in town.run("backup", status=2)
    assert not list(share.iterdir())
    assert "it is sound" in town.run("backup")
    night(town)
    assert days(town) == ["2026-01-01"]


def test_the_page_refuses_a_place_that_cannot_be(terminal):
    admin = terminal.init_usual().user(ADMIN).open("/settings/backups")
    buckets = ("s3://town", "https://me:hunter2@s3.example/town", "https://town.s3.us-east-2.amazonaws.com/storm")
    for wrong in ("backups", r"\\server\share", terminal.home / "more", *buckets):
        assert "hunter2" not in admin.submit(backup_to=wrong, status=422).errors["backup_to"]
    assert "backup_days" in admin.submit(backup_to="", backup_days=0, status=422).errors
    admin.submit(backup_days=3, backups_kept=0)
    assert (admin.entries()["backup_days"], admin.entries()["backups_kept"]) == (["3"], ["0"])


def test_a_copy_leaves_the_mqtt_session_alone_unless_it_is_told_to_take_over(terminal, broker, start):
    town = terminal.at(f"{datetime.now() - timedelta(days=2):%Y-%m-%dT%H:%M}").init_usual().at(None)
    began = datetime.now(UTC) - timedelta(hours=1)

    def rain(first, last):
        sent = ({"at": (began + timedelta(seconds=n)).isoformat(), "value": 0.01} for n in range(first, last))
        broker.publish("g1", *map(json.dumps, sent))

    original = start().ready()
    town.run("backup", "town.zip")
    turn_to(town, "copy").run("restore", "town.zip")
    copy = start().ready()
    rain(0, 10)
    wait_for(lambda: turn_to(town, "home") and count() == 10, "the original's readings")
    assert turn_to(town, "copy") and count() == 0
    town.user(STAFF).open("/mail").press("Resume beside")
    wait_for(lambda: "subscribed to" in copy.output, "the copy's own session")
    rain(10, 20)
    wait_for(lambda: count() == 10, "the copy's readings")
    wait_for(lambda: turn_to(town, "home") and count() == 20, "the original's readings")
    assert "already connected" not in broker.log
    assert "trying again" not in original.output

    copy.stop()
    original.stop()
    rain(20, 25)
    turn_to(town, "heir").run("restore", "town.zip")
    start().ready()
    town.user(STAFF).open("/mail").press("Resume in its place")
    wait_for(lambda: count() == 5, "what the broker kept")
