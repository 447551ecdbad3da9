"""An address that names a record which was merged away leads to the one that was kept."""

from fastapi import HTTPException

from monitor.actions.records.merging.incoming import means_facility
from monitor.model.records.merges import MERGEABLE
from monitor.store.records import merges
from monitor.web.page_request import PageRequest


def naming(request: PageRequest) -> dict[str, str]:
    """The noun of each part of the query that may name one."""
    nouns = {noun: noun for noun in MERGEABLE} | {"under": "facility"}
    for step in MERGEABLE.keys() & request.http.url.path.split("/"):
        nouns["id"] = step
    return {name: noun for name, noun in nouns.items() if request.query(name)}


def lead_on(request: PageRequest) -> None:
    with request.town.view() as session:
        leads = merges.leads(session.db)
        kept = {
            name: leads[noun, request.query(name)]
            for name, noun in naming(request).items()
            if (noun, request.query(name)) in leads
            and (name != "under" or means_facility(session, request.query(name)))
        }
    if "id" in kept and request.http.method == "POST":  # What was typed for the old one must not replace the kept one.
        raise HTTPException(409, f"Nothing was saved: {request.query('id')} has been merged into {kept['id']}.")
    if kept:
        address = request.http.url.include_query_params(**kept)
        raise HTTPException(307, "This was merged into another.", {"Location": f"{address.path}?{address.query}"})
