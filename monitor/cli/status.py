"""Commands that show how things stand."""

import sys
from typing import Annotated

import typer

from monitor.cli.common import AsJson, live_town, operator, print_json, print_table, say_if_paused, short

app = typer.Typer()


@app.command()
def status(
    as_json: AsJson = False,
    everything: Annotated[bool, typer.Option("--all", help="Closed obligations and every storm too.")] = False,
) -> None:
    """Show what is owed, the rain, the money and the mail."""
    from monitor.actions.obligations.reconcile import reconcile
    from monitor.cli.tables import print_parts
    from monitor.reports.status import report_as_json, report_parts

    town = live_town()
    reconcile(town)
    if not as_json:
        say_if_paused(town)
    with town.view() as session:
        if as_json:
            sys.stdout.writelines(report_as_json(session, indent=2))
            print()
        else:
            print_parts(report_parts(session), everything)


@app.command()
def explain(
    obligation: Annotated[str, typer.Argument(help="Its id from 'monitor status', or enough of its start.")],
    as_json: AsJson = False,
) -> None:
    """Show why an obligation is owed, what closed it, and who was told."""
    from monitor.actions.obligations.reconcile import reconcile
    from monitor.reports.obligations.explain import explain as explanation

    town = live_town()
    reconcile(town)
    with town.view() as session:
        found = explanation(session, obligation)
    if as_json:
        print_json(found)
        return
    moved = f" (first due {short(found['first_due'])})" if found["first_due"] != found["due"] else ""
    print(f"{found['task']}\n")
    for label, value in {
        "Id": found["id"],
        "Status": found["status"],
        "Due": short(found["due"]) + moved,
        "Where": found["where"],
        "Who": found["who"],
        "Under": found["authority"],
        "Version": found["version"],
        "Why": found["why"],
        "Outcome": found["outcome"],
    }.items():
        if value:
            print(f"{label:<9}{value}")
    print_table(
        "Readings",
        ["At", "Gauge", "Rain", "Total", "State", "Recorded", "By"],
        (
            [
                short(r["at"]),
                r["source"],
                f"{r['value']} {r['unit']}",
                r["total"],
                r["state"],
                short(r["recorded"]),
                r["recorded_by"],
            ]
            for r in found["readings"]
        ),
    )
    print_table(
        "Events",
        ["Id", "Type", "At", "By", "Detail", "Recorded", "Recorded by"],
        (
            [e["id"], e["type"], short(e["at"]), e["by"], e["detail"], short(e["recorded"]), e["recorded_by"]]
            for e in found["events"]
        ),
    )
    print_table(
        "Notices",
        ["At", "Stage", "To", "State", "Error"],
        ([short(n["at"]), n["stage"], n["to"], n["state"], n["error"]] for n in found["notices"]),
    )
    if not found["notices"]:
        print("\nNobody has been sent a notice about it.")


@app.command()
def outbox(
    retry: Annotated[bool, typer.Option("--retry", help="Send failed and paused mail at the next tick.")] = False,
) -> None:
    """Show the mail that has not gone, and why."""
    from monitor.actions.mail.deliver import retry_now
    from monitor.actions.obligations.reconcile import reconcile
    from monitor.cli.tables import print_outbox
    from monitor.reports.mail.outbox import outbox_rows

    town = live_town()
    if retry:
        print(f"Notices given a fresh start: {retry_now(town, operator())}.")
    reconcile(town)
    with town.view() as session:
        rows = outbox_rows(session)
    say_if_paused(town)
    if rows:
        print_outbox(rows)
    else:
        print("The outbox is empty.")
