"""Commands that make time pass."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from monitor.cli.common import AsJson, home_settings, live_town, print_json, say_if_paused

app = typer.Typer()
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")]
JsonLogs = Annotated[bool, typer.Option("--json-logs", help="Log one JSON object to a line.")]
LOOPBACK = "127.0.0.1"


@app.command()
def tick() -> None:
    """Poll the public stations that are due, bring obligations up to date and send what is due, once."""
    from monitor.actions.operations.tick import tick_once
    from monitor.cli.tables import print_outbox_briefly
    from monitor.reports.mail.outbox import outbox_rows

    town = live_town()
    tally = tick_once(town)
    unsent = "" if town.rules.settings.sends_mail else " No smtp_url is set, and no other mail_way, so mail waits."
    print(f"Up to date. Mails sent: {tally['sent']}.{unsent}")
    say_if_paused(town)
    with town.view() as session:
        print_outbox_briefly(outbox_rows(session))


@app.command()
def serve(
    port: Port = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = LOOPBACK,
    json_logs: JsonLogs = False,
) -> None:
    """Run the web server, the scheduler, MQTT and mail delivery."""
    from monitor.actions.operations.home import open_to_serve
    from monitor.actions.operations.tick import transport_of
    from monitor.service import logs, server

    if json_logs:
        logs.log_as_json()
    with server.listen(host, port) as listener:
        town = open_to_serve(home_settings(), create=True)
        server.serve(town, lambda: transport_of(town), listener)


@app.command()
def worker(
    health_file: Annotated[
        Path | None, typer.Option(help="A file to touch every second while all is well, and to remove when it is not.")
    ] = None,
    json_logs: JsonLogs = False,
) -> None:
    """Run the scheduler, MQTT and mail delivery, with no web server."""
    from monitor.actions.operations.home import open_to_serve
    from monitor.actions.operations.tick import transport_of
    from monitor.service import alone, logs

    if json_logs:
        logs.log_as_json()
    town = open_to_serve(home_settings(), create=False)
    alone.work(town, lambda: transport_of(town), health_file)


@app.command()
def demo(port: Port = 8000) -> None:
    """Serve a throw-away example town. Mails no one."""
    from monitor.notify.transport import Nowhere
    from monitor.service import server
    from monitor.simulation.demo import demo_town

    with server.listen(LOOPBACK, port) as listener, TemporaryDirectory(prefix="monitor-demo-") as home:
        print("Playing a year in Exampleton...", flush=True)
        town = demo_town(Path(home))
        print(f"To try other commands on this town: export MONITOR_HOME={home}")
        server.serve(town, Nowhere, listener, is_demo=True)


@app.command()
def simulate(file: Annotated[Path, typer.Argument(help="A scenario, in YAML.")], as_json: AsJson = False) -> None:
    """Play a scenario on a virtual clock, and check its 'expect'. Mails no one."""
    from monitor.cli.tables import print_report
    from monitor.ingest.documents import read_document
    from monitor.simulation.expect import differences
    from monitor.simulation.run import play
    from monitor.simulation.scenario import parse_scenario

    document = read_document(file)
    with document.blamed():
        scenario = parse_scenario(document.data, file.parent)
        report = play(scenario).report()
    print_json(report) if as_json else print_report(report, everything=True)
    unmet = list(differences(scenario.expect, report, scenario.rules.calendar.zone))
    if scenario.expect:
        summary = f"\nExpectations met: {len(scenario.expect) - len(unmet)} of {len(scenario.expect)}."
        sys.stdout.flush()
        print(summary, *unmet, sep="\n", file=sys.stderr if as_json else sys.stdout)
    raise typer.Exit(1 if unmet else 0)
