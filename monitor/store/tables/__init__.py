"""The schema. Every change here needs a migration."""

from sqlmodel import SQLModel

from monitor.store.tables import access, gauges, obligations, records, summaries  # noqa: F401  They define the tables.

_named = SQLModel.metadata.tables

# Queries use these directly: rows go in and out several times faster than through the ORM.
meta, record, record_version = _named["meta"], _named["record"], _named["record_version"]
event, audit, submission = _named["event"], _named["audit"], _named["submission"]
file, attachment, paper, filing = _named["file"], _named["attachment"], _named["paper"], _named["filing"]
source_key, token, password = _named["source_key"], _named["token"], _named["password"]
pass_, attempt = _named["pass"], _named["attempt"]
reading, reading_id, heard, poll = _named["reading"], _named["reading_id"], _named["heard"], _named["poll"]
rain_change, rain, gap = _named["rain_change"], _named["rain"], _named["gap"]
watch, trigger = _named["watch"], _named["rain_trigger"]
sensor_watch, excursion = _named["sensor_watch"], _named["excursion"]
look, obligation, releasable = _named["look"], _named["obligation"], _named["releasable"]
message, notice, letter = _named["message"], _named["notice"], _named["letter"]
proposal, unmade_paper = _named["proposal"], _named["unmade_paper"]
no_email, search = _named["no_email"], _named["search"]
