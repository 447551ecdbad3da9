"""The settings for off-site backups, with how they stand."""

from fastapi import Response

from monitor.actions.operations.backups import health, nightly, offsite, taking
from monitor.model.errors import BadInput
from monitor.model.operations.backup_address import is_bucket
from monitor.model.settings import Settings
from monitor.web.forms import Entered, Field, Group
from monitor.web.guard import ADMIN, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.pages.operations.setting_fields import save_settings, settings_form, unless_fixed

router = Pages()
_PAGE = "/settings/backups"


@router.form(_PAGE, ADMIN)
def backups(request: CurrentRequest) -> Response:
    town = request.town
    settings = town.rules.settings

    def save(entered: Entered) -> Response:
        changes = {name: value.strip() or None for name, value in entered.items()}
        given = Settings.parse({name: value for name, value in changes.items() if value})
        address = given.backup_to if "backup_to" in changes else settings.backup_to
        if address:
            offsite.check_address(town, address)
        _settle_keys(changes, settings, address)
        return save_settings(request, {name: value and getattr(given, name) for name, value in changes.items()})

    where = (
        "A full path on another disk or a share, or an address such as https://s3.us-east-2.amazonaws.com/town-backups."
        " Backups hold the mail password and all records, so keep it private."
    )
    secret = "It is not shown again." + (" Leave it empty to keep it." if settings.backup_secret_key else "")
    groups = {
        "Off this machine": [
            Field("backup_to", "Folder or bucket", hint=where),
            Field("backup_key_id", "Key id", hint="For a bucket. Keep both keys somewhere else too, to restore with."),
            Field("backup_secret_key", "Secret key", "new-password", secret),
            Field("backup_region", "Region", hint="Only if the bucket's keeper names one."),
        ],
        "How many are kept there": [
            Field("backup_days", "Daily", "number"),
            Field("backup_months", "Monthly", "number", "The first of each month."),
            Field("backup_years", "Yearly", "number", "The first of each year. Lowering a number deletes backups."),
        ],
        "On this machine": [
            Field("backups_kept", "Whole daily copies", "number", f"In {taking.daily_folder(town)}. 0 turns them off."),
            Field("restore_test_days", "Days between tests of a restore", "number"),
        ],
    }
    parts = [Group(legend, unless_fixed(request, fields)) for legend, fields in groups.items()]
    shown = (one.name for fields in groups.values() for one in fields if one.kind != "new-password")
    values = {name: getattr(settings, name) for name in shown}
    form = settings_form(request, "Backups", parts, {name: "" if v is None else str(v) for name, v in values.items()})
    form.template = "operations/backup_settings.html"
    with town.view() as session:
        standings = [health.offsite_standing(session)] if settings.backup_to else []
        form.extra = {
            "standings": [*standings, health.proof_standing(session)],
            "is_set": bool(settings.backup_to),
            "has_failed": bool(offsite.last_run(session, "off-site backup").failure),
        }
    return form.handle(save)


@router.button(f"{_PAGE}/test", ADMIN)
@may_take_long("Testing the place for backups")
def test_place(request: CurrentRequest) -> Response:
    if request.backend.is_demo:
        return request.redirect(_PAGE, "The demo takes no backups.")
    try:
        if request.posted("do") == "start again":
            is_new = offsite.start_again(request.town, request.by)
            said = "The next backup starts afresh." if is_new else "The earlier backups are there, so nothing changed."
            return request.redirect(_PAGE, said)
        offsite.try_place(request.town)
    except OSError as error:
        raise BadInput(f"The test failed: {error}") from None
    weakness = health.weakness_of(request.town)
    return request.redirect(_PAGE, "A test file was written, read and deleted." + (f" {weakness}." if weakness else ""))


@router.button(f"{_PAGE}/now", ADMIN)
@may_take_long("Backup")
def back_up_now(request: CurrentRequest) -> Response:
    if request.backend.is_demo:
        return request.redirect(_PAGE, "The demo takes no backups.")
    said: list[str] = []
    try:
        nightly.run_now(request.town, said.append, test=False)
    except OSError as error:
        raise BadInput(f"The backup failed: {error}") from None
    return request.redirect(_PAGE, " ".join(said))


def _settle_keys(changes: Entered, before: Settings, address: str | None) -> None:
    """An empty secret key means the present one, but only for the same key id. A folder keeps no keys."""
    if not address or not is_bucket(address):
        if changes.get("backup_secret_key"):
            raise BadInput("is only for a bucket, whose address starts with https://", "backup_secret_key")
        changes |= dict.fromkeys(changes.keys() & {"backup_key_id", "backup_secret_key", "backup_region"})
        return
    key_id = changes.get("backup_key_id", before.backup_key_id)
    if not key_id:
        raise BadInput("is required for a bucket", "backup_key_id")
    if "backup_secret_key" in changes and not changes["backup_secret_key"]:
        if key_id != before.backup_key_id or not before.backup_secret_key:
            raise BadInput("is required with a new key id", "backup_secret_key")
        del changes["backup_secret_key"]
