"""A site's inspection log."""

from fastapi import Response

from monitor.model.records import Site
from monitor.reports.printouts import FORMATS, as_file
from monitor.reports.site_log import SiteLog
from monitor.web.exports import as_download
from monitor.web.guard import ANY_ROLE, Here, Pages

router = Pages()


@router.page("/reports/log", ANY_ROLE)
def show_log(here: Here) -> Response:
    with here.town.view() as session:
        log = SiteLog(session, here.version(session, Site, "site").record, here.query("from"), here.query("to"))
        printout, period = log.printout(), log.period
    if kind := FORMATS.get(here.query("format")):
        return as_download(as_file(printout, kind), f"inspection-log-{period.first}-to-{period.last}", kind)
    return here.page("site_log.html", printout.title, printout=printout, period=period, site=log.site)
