"""Commands that try out an agreement's wording, and store nothing."""

from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.common import AsJson, home_settings, print_json, print_table
from monitor.model.errors import inside

app = typer.Typer()


@app.command()
def wording(
    text: Annotated[str, typer.Argument(help="Such as 'twice a year, spring and fall'.")],
    since: Annotated[str | None, typer.Option("--from", help="The day to count from. If not given: today.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what an agreement's words for a schedule are read as, with the first due dates."""
    from monitor.clock import wall_clock
    from monitor.model.times import parse_when
    from monitor.reports.records.wording import due_dates, in_words
    from monitor.wording.reading import read_wording

    rules = home_settings().rules()
    calendar = rules.calendar
    with inside("--from"):
        anchor = calendar.day(parse_when(since, calendar.zone) if since else wall_clock())
    reading = read_wording(text, rules.pack)
    words = in_words(reading.schedules, rules)
    due = due_dates(reading.schedules, anchor, rules)
    if as_json:
        schedules = [schedule.as_dict() for schedule in reading.schedules]
        found = {"schedules": schedules, "due": [day.isoformat() for day in due], "question": reading.question}
        print_json(found | {"words": words or None, "notes": reading.notes})
    elif reading.question:
        print(reading.question)
    else:
        dates = [f"Counted from {calendar.words(anchor)}, it is due:", *(f"  {calendar.words(day)}" for day in due)]
        print(f"{words}.", *reading.notes, *(dates if due else ["No date is set in advance."]), sep="\n")


@app.command()
def exhibit(
    file: Annotated[Path, typer.Argument(help="A PDF, a DOCX or plain text.")], as_json: AsJson = False
) -> None:
    """Show the duties that a maintenance exhibit seems to hold. They are confirmed on the agreement's page."""
    from monitor.ingest.exhibits import read_exhibit
    from monitor.ingest.text import read_bytes
    from monitor.ingest.uploads import LARGEST_MB
    from monitor.reports.records.wording import in_words
    from monitor.wording.exhibit import drafts_of

    rules = home_settings().rules()
    content = read_bytes(file, LARGEST_MB)
    with inside(str(file)):
        text, note = read_exhibit(content)
    rows = [
        {
            "clause": draft.clause,
            "sentence": draft.sentence,
            "task": draft.task,
            "wording": draft.wording,
            "words": in_words(draft.reading.schedules, rules),
            "question": draft.reading.question,
        }
        for draft in drafts_of(text, rules.pack)
    ]
    if as_json:
        print_json({"drafts": rows, "note": note or None})
        return
    read = ([row["clause"], row["sentence"], row["task"], row["words"]] for row in rows if not row["question"])
    print_table("Draft duties", ["Clause", "Sentence", "Task", "When"], read)
    unread = ([row["clause"], row["sentence"], row["question"]] for row in rows if row["question"])
    print_table("Could not be read", ["Clause", "Sentence", "Question"], unread)
    print(note if rows else f"Nothing in it looks like a duty. {note}".strip())
