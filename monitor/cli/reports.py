"""Commands that write reports."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli.common import AsJson, live_town, operator, print_json, print_table
from monitor.model.errors import BadInput, unknown

if TYPE_CHECKING:
    from monitor.model.printout import Part
    from monitor.reports.printouts import Format

app = typer.Typer()
First = Annotated[str | None, typer.Option("--from", metavar="DATE", help="The first day.")]
Last = Annotated[str | None, typer.Option("--to", metavar="DATE", help="The last day.")]
Out = Annotated[Path | None, typer.Option("--out", metavar="FILE", help="Write a .pdf or .xlsx file.")]


@app.command()
def annual_report(
    first: First = None,
    last: Last = None,
    as_json: AsJson = False,
    out: Out = None,
    freeze: Annotated[bool, typer.Option("--freeze", help="Keep this as a filed version, for good.")] = False,
    note: Annotated[str | None, typer.Option(help="Kept with the filed version.")] = None,
) -> None:
    """Count inspections, deadlines, findings and enforcement for the MS4 annual report."""
    from monitor.actions.inspections.filings import count_now, file_report
    from monitor.actions.obligations.reconcile import reconcile
    from monitor.model.period import reporting_period
    from monitor.reports.inspections.annual import files

    kind = _format(out) if out else None
    town = live_town()
    calendar = town.rules.calendar
    period = reporting_period(first, last, calendar.day(town.clock()))
    if freeze:
        filed_report(file_report(town, period, note, operator()), as_json, out)
        return
    if note:
        raise BadInput("--note goes with --freeze")
    reconcile(town)
    report = count_now(town, period)
    if out and kind:
        out.write_bytes(files.report_file(report, kind, calendar))
    if as_json:
        print_json(files.as_json(report, calendar))
    elif out:
        print(f"Wrote {out}.")
    else:
        _print([files.title_of(report, calendar), *report.notes], map(files.counts_of, report.sections))


@app.command()
def filed_report(
    name: Annotated[str | None, typer.Argument(metavar="[ID]", help="Leave it out to list them.")] = None,
    as_json: AsJson = False,
    out: Out = None,
) -> None:
    """Show a filed annual report and how today's counts differ, or write one of its files as it was filed."""
    from monitor.actions.inspections.filings import count_now
    from monitor.actions.obligations.reconcile import reconcile
    from monitor.reports.inspections.annual import files
    from monitor.reports.inspections.annual.changes import changed_counts
    from monitor.reports.inspections.annual.report import read_filed
    from monitor.store.inspections import filings
    from monitor.store.records import files as kept

    kind = _format(out) if out else None
    town = live_town()
    calendar = town.rules.calendar
    with town.view() as session:
        listed = [files.filing_row(row, calendar) for row in filings.every(session.db)]
        filing = filings.one(session.db, name or "")
        stored = kept.named(session.db, [filing.pdf, filing.xlsx] if filing else [])
    if not name and not out:
        if as_json:
            print_json(listed)
        elif not listed:
            print("No report has been filed.")
        else:
            print_table("Filed reports", ["Id", "From", "To", "Filed", "By", "Note"], ([*r.values()] for r in listed))
        return
    if not filing:
        raise BadInput(
            unknown("filed report", name, (str(row["id"]) for row in listed)) if name else "--out needs an id"
        )
    if out and kind:
        out.write_bytes(kept.path_of(town.home, stored[getattr(filing, kind)].digest).read_bytes())
    reconcile(town)
    report = read_filed(filing.body)
    changes = changed_counts(report, count_now(town, report.period))
    if as_json:
        differences = {
            c.key: {
                "filed": c.filed.count.value if c.filed else None,
                "today": c.today.count.value if c.today else None,
            }
            for c in changes
        }
        print_json(files.filing_row(filing, calendar) | files.as_json(report, calendar) | {"changes": differences})
        return
    print(f"Filed report {filing.id}: {report.period.words(calendar)}." + (f" Wrote {out}." if out else ""))
    _print([], [] if out else map(files.counts_of, report.sections))
    rows = ([c.label, *(one.count.text if one else "none" for one in (c.filed, c.today))] for c in changes)
    if changes:
        print_table("Since it was filed", ["Count", "Filed", "Today"], rows)
    else:
        print("Today's counts are the same.")


@app.command()
def site_log(
    site: Annotated[str, typer.Argument(help="Its id.")], first: First = None, last: Last = None, out: Out = None
) -> None:
    """Show a site's inspection log, storm by storm."""
    from monitor.actions.obligations.reconcile import reconcile
    from monitor.model.records.places import Site
    from monitor.reports.inspections.site_log import SiteLog
    from monitor.reports.printouts import as_file
    from monitor.store.records import records

    kind = _format(out) if out else None
    town = live_town()
    reconcile(town)
    with town.view() as session:
        sites = records.every(session.db, Site)
        if site not in sites:
            raise BadInput(unknown("site", site, sites))
        printout = SiteLog(session, sites[site], first, last).printout()
    if out and kind:
        out.write_bytes(as_file(printout, kind))
        print(f"Wrote {out}.")
    else:
        _print([printout.title, *printout.lead], printout.parts)


@app.command()
def packet(
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The .zip file to write.")],
    facility: Annotated[str | None, typer.Option(help="Its id.")] = None,
    parcel: Annotated[str | None, typer.Option(help="Its number.")] = None,
    site: Annotated[str | None, typer.Option(help="Its id.")] = None,
) -> None:
    """Write all on a site, facility or parcel for a records request, with private details held back."""
    from shutil import copyfileobj
    from tempfile import TemporaryFile

    from monitor.actions.records.packets import make_packet
    from monitor.reports.records.packet.held_back import LOOK_OVER

    _check_out(out, ["zip"])
    with TemporaryFile() as draft:  # So that a refusal leaves an earlier file as it was.
        made = make_packet(live_town(), facility, parcel, draft, operator(), site)
        draft.seek(0)
        with out.open("wb") as file:
            copyfileobj(draft, file)
    _print([f"Wrote {out}.", LOOK_OVER], [made.held_back])


def _format(out: Path) -> "Format":
    from monitor.reports.printouts import FORMATS

    return FORMATS[_check_out(out, list(FORMATS))]


def _check_out(out: Path, endings: list[str]) -> str:
    ending = out.suffix.lower().removeprefix(".")
    if ending not in endings:
        raise BadInput(f"{out} should end in {' or '.join(f'.{one}' for one in endings)}", "--out")
    if out.is_dir() or not out.parent.is_dir():
        raise BadInput(f"{out} is a folder" if out.is_dir() else f"there is no folder {out.parent}", "--out")
    return ending


def _print(lead: Iterable[str], parts: Iterable["Part"]) -> None:
    for line in lead:
        print(line)
    for part in parts:
        print_table(part.title, part.columns, part.rows)
