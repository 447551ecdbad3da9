"""The schema, in a file for each capability. Every change here needs a migration."""

from sqlmodel import SQLModel

from monitor.store.tables import (  # noqa: F401  Importing a file declares its tables.
    access,
    enforcement,
    forecasts,
    gauges,
    inspections,
    mail,
    money,
    obligations,
    owners,
    records,
    residents,
    rounds,
    uploads,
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
resident_report = _named["resident_report"]
file = _named["file"]
attachment = _named["attachment"]
queued_exhibit = _named["queued_exhibit"]
filing = _named["filing"]
assignment = _named["assignment"]
dismissal = _named["dismissal"]
source_key = _named["source_key"]
token = _named["token"]
password = _named["password"]
work_account = _named["work_account"]
code_key = _named["code_key"]
attempt = _named["attempt"]
reading = _named["reading"]
reading_id = _named["reading_id"]
strike = _named["strike"]
poll = _named["poll"]
upload = _named["upload"]
upload_value = _named["upload_value"]
hidden_upload = _named["hidden_upload"]
untold = _named["untold"]
untold_source = _named["untold_source"]
rain_change = _named["rain_change"]
rain = _named["rain"]
gap = _named["gap"]
backup_storm = _named["backup_storm"]
stand_in = _named["stand_in"]
radar_hour = _named["radar_hour"]
radar_cell = _named["radar_cell"]
radar_value = _named["radar_value"]
default_gauge = _named["default_gauge"]
watch = _named["watch"]
sensor_watch = _named["sensor_watch"]
excursion = _named["excursion"]
forecast = _named["forecast"]
forecast_cell = _named["forecast_cell"]
forecast_bookmark = _named["forecast_bookmark"]
forecast_watch = _named["forecast_watch"]
obligation = _named["obligation"]
storm_duties = _named["storm_duties"]
trigger_change = _named["trigger_change"]
upcoming = _named["upcoming"]
facility_state = _named["facility_state"]
in_cycle = _named["in_cycle"]
releasable = _named["releasable"]
message = _named["message"]
notice = _named["notice"]
proposal = _named["proposal"]
no_email = _named["no_email"]
noted_gap = _named["noted_gap"]
bound_party = _named["bound_party"]
search = _named["search"]

# These have other names in SQL, which users' databases and backups hold.
printed_letter = _named["paper"]
credential = _named["pass"]
device_log = _named["heard"]
trigger = _named["rain_trigger"]
reconcile_queue = _named["look"]
announcement = _named["letter"]
unmade_letter = _named["unmade_paper"]
