"""Makes a records packet, and notes in the audit trail that it was made."""

from typing import IO

from monitor.actions.obligations.reconcile import reconcile
from monitor.actions.town import Town
from monitor.reports.records.packet.archive import Packet, packet_of
from monitor.reports.records.packet.scope import scope_of
from monitor.store import locks
from monitor.store.access import audit


def make_packet(
    town: Town, facility: str | None, parcel: str | None, file: IO[bytes], by: str, site: str | None = None
) -> Packet:
    reconcile(town)
    with town.view() as session:
        scope = scope_of(session, facility, parcel, site)
        packet = packet_of(session, scope, town.home)
    packet.write(file)
    with town.change(about=locks.nothing) as session:
        asked = {"site": site, "parcel": scope.parcel, "facility": facility}
        kind, subject = next((kind, subject) for kind, subject in asked.items() if subject)
        audit.add(session, by, "made a records packet of", kind, subject)
    return packet
