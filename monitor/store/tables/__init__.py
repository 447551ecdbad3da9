"""The schema, in a file for each capability. Every change here needs a migration."""

from sqlmodel import SQLModel

from monitor.store.tables import (  # noqa: F401  Importing a file declares its tables.
    access,
    enforcement,
    gauges,
    inspections,
    mail,
    money,
    obligations,
    owners,
    records,
)

_named = SQLModel.metadata.tables

# Queries use these directly: rows go in and out several times faster than through the ORM.
meta = _named["meta"]
record = _named["record"]
record_version = _named["record_version"]
event = _named["event"]
merge = _named["merge"]
import_run = _named["import_run"]
audit = _named["audit"]
submission = _named["submission"]
file = _named["file"]
attachment = _named["attachment"]
filing = _named["filing"]
source_key = _named["source_key"]
token = _named["token"]
password = _named["password"]
attempt = _named["attempt"]
reading = _named["reading"]
reading_id = _named["reading_id"]
poll = _named["poll"]
rain_change = _named["rain_change"]
rain = _named["rain"]
gap = _named["gap"]
watch = _named["watch"]
sensor_watch = _named["sensor_watch"]
excursion = _named["excursion"]
obligation = _named["obligation"]
upcoming = _named["upcoming"]
releasable = _named["releasable"]
message = _named["message"]
notice = _named["notice"]
proposal = _named["proposal"]
no_email = _named["no_email"]
search = _named["search"]

# These have other names in SQL, which users' databases and backups hold.
printed_letter = _named["paper"]
credential = _named["pass"]
device_log = _named["heard"]
trigger = _named["rain_trigger"]
reconcile_queue = _named["look"]
announcement = _named["letter"]
unmade_letter = _named["unmade_paper"]
