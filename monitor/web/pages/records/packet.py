"""The records packet."""

from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile

from fastapi import Response
from fastapi.responses import StreamingResponse
from starlette.background import BackgroundTask

from monitor.actions.records.packets import make_packet
from monitor.ingest.text import MB
from monitor.reports.records.packet.held_back import LOOK_OVER, REASONS
from monitor.store.records import context
from monitor.web.forms import Entered, Field, Form
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long

router = Pages()


@router.form("/reports/packet", ANY_ROLE)
@may_take_long("Records packet")
def ask_for_packet(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        names = context.whole(session.db, session.rules)
    places = {facility_id: f"{names.place_of(facility_id)} ({facility_id})" for facility_id in names.facilities}
    sites = {site_id: f"{names.site(site_id)} ({site_id})" for site_id in names.sites}
    parcels = {parcel: parcel for site in names.sites.values() for parcel in site.parcels}

    def save(entered: Entered) -> Response:
        with ExitStack() as stack:
            file = stack.enter_context(TemporaryFile())  # Years of photos may not fit in memory.
            make_packet(request.town, entered["facility"], entered["parcel"], file, request.by, entered["site"])
            closing = BackgroundTask(stack.pop_all().close)
        disposition = f'attachment; filename="records-packet-{session.today}.zip"'
        headers = {"Content-Disposition": disposition, "Content-Length": str(file.tell())}
        file.seek(0)
        return StreamingResponse(iter(partial(file.read, MB), b""), 200, headers, "application/zip", closing)

    fields = [
        Field("site", "Site", "select", choices=dict(sorted(sites.items(), key=lambda pair: pair[1]))),
        Field("facility", "Or one facility", "select", choices=dict(sorted(places.items(), key=lambda pair: pair[1]))),
        Field("parcel", "Or a parcel", hint="You get all on each site that lists it.", choices=parcels),
    ]
    lead = "One ZIP file, with a summary, tables, agreements, photos, and the words of letters and mail."
    initial = {name: request.query(name) for name in ("site", "facility", "parcel")}
    form = Form(request, "Records packet", fields, initial, "Download the packet", lead, "/reports")
    form.template = "records/packet.html"
    form.extra = {"look_over": LOOK_OVER, "held_back": REASONS.values()}
    return form.handle(save)
