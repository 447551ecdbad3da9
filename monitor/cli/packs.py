"""Commands about the rule pack."""

from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.common import AsJson, home_settings, live_town, pairs, print_json, print_table
from monitor.model.errors import BadInput, inside, unknown

app = typer.Typer()
pack = typer.Typer(help="Check a rule pack, or copy one to adapt.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(pack, name="pack")


@pack.command()
def check(
    name: Annotated[str | None, typer.Argument(metavar="[PACK]", help="If not given: the home's.")] = None,
) -> None:
    """Validate a pack, and run the scenarios and cases in the folder of its name."""
    from monitor.ingest.packs import pack_path, rules_of
    from monitor.model.settings import Settings
    from monitor.simulation.pack_check import check_files, untried

    if name:
        path = pack_path(name, Path())
    else:
        home = home_settings()
        path = pack_path(home.rules().settings.pack, home.pack_folder)
    rules = rules_of(Settings.parse({"pack": str(path.absolute())}), Path())
    covered = set[str]()
    failed = False
    print(f"{rules.pack.name}: the pack is valid.")
    for outcome in check_files(path, rules.pack):
        print(
            f"{outcome.file.name}: {outcome.tried - len(outcome.faults)} of {outcome.tried} met.",
            *outcome.faults,
            sep="\n  ",
        )
        covered = covered | outcome.covers
        failed = failed or bool(outcome.faults)
    untried_ids = untried(rules.pack, covered)
    if untried_ids:
        print(f"Nothing in {path.with_suffix('')} tries: {', '.join(untried_ids)}.")
    raise typer.Exit(1 if failed else 0)


@pack.command()
def copy(
    name: Annotated[str, typer.Argument(metavar="PACK")],
    file: Annotated[Path, typer.Argument(help="A new .yaml file.")],
) -> None:
    """Copy a pack and its scenarios, as the start of your own."""
    from shutil import copyfile, copytree

    from monitor.ingest.packs import pack_path

    source = pack_path(name, Path())
    if file.suffix != ".yaml" or file.exists() or file.with_suffix("").exists():
        raise BadInput(f"{file}: should end in .yaml, and neither it nor a folder of its name may exist yet")
    copyfile(source, file)
    if source.with_suffix("").is_dir():
        copytree(source.with_suffix(""), file.with_suffix(""))
    print(f"Edit {file}, run 'monitor pack check {file}', and then name it in the 'pack' setting.")


@app.command()
def applies(
    site: Annotated[str | None, typer.Argument(help="A site whose facts are on record.")] = None,
    given: Annotated[
        list[str] | None, typer.Option("--fact", metavar="NAME=VALUE", help="Such as disturbed_acres=2.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show which permits and standards apply to a site, each with its section."""
    from monitor.model.permits.standards import read_figures
    from monitor.model.records.places import Site
    from monitor.standards.applying import permits_for, standards_for
    from monitor.store.records import records

    rules = home_settings().rules()
    facts = dict[str, str]()
    asked = pairs(given, "--fact")
    if site:
        with live_town().view() as session:
            sites = records.every(session.db, Site)
            if site not in sites:
                raise BadInput(unknown("site", site, sites))
        facts = dict(sites[site].facts)
    with inside("--fact"):
        problems = read_figures(rules.pack.facts, asked, "fact")[1]
        if problems:
            raise BadInput.of(problems)
    found = {"permits": permits_for(rules.pack, facts | asked), "standards": standards_for(rules.pack, facts | asked)}
    if as_json:
        print_json({part: [one._asdict() for one in rows] for part, rows in found.items()})
        return
    for part, rows in found.items():
        cells = ([one.name, one.applies, one.clause, one.in_short] for one in rows)
        print_table(part.capitalize(), ["What", "Applies", "Section", "Why, or what it asks"], cells)
