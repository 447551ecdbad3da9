"""Puts sites where their facilities are. A GIS layer locates only the facilities, and radar goes by the site."""

from statistics import fmean

from monitor.actions.records.at_once.running import all_at_once
from monitor.actions.records.imports import Imported, store_records
from monitor.actions.town import Town
from monitor.model.errors import BadInput
from monitor.model.records.places import Facility, Site
from monitor.store.records import records
from monitor.store.session import Session


def locatable(session: Session) -> list[Site]:
    """Each site with no location, as it would be at the most central of its facilities."""
    db = session.db
    sites = {site.id: site for site in records.unlocated_sites(db)}
    found = []
    for site_id, there in records.belonging_to(db, Facility, sites).items():
        points = [complex(one.latitude, one.longitude) for one in there if one.latitude and one.longitude]
        if points:
            middle = complex(fmean(point.real for point in points), fmean(point.imag for point in points))
            _, latitude, longitude = min((abs(point - middle), point.real, point.imag) for point in points)
            found.append(sites[site_id].model_copy(update={"latitude": latitude, "longitude": longitude}))
    return found


def locate_sites(town: Town, by: str, dry_run: bool) -> Imported:
    def locate(session: Session) -> Imported:
        sites = locatable(session)
        if not sites:
            raise BadInput("Every site that has a located facility has a location already.")
        return store_records(session, [((), site) for site in sites], by)

    return all_at_once(town, locate, dry_run)
