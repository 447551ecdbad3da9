"""Remembers, changes and forgets what the town takes a vague term to mean."""

from collections.abc import Mapping
from contextlib import suppress

from monitor.actions.town import Town, adopt_rules
from monitor.model.obligations.schedule import Schedule
from monitor.model.pack import Pack
from monitor.store.access import audit
from monitor.store.database import Busy
from monitor.wording.reading import read_wording
from monitor.wording.terms import example_of

_USES = ("{}", "after a {}", "monthly during the {}")


def example_reading(term: str, means: str, pack: Pack) -> tuple[str, tuple[Schedule, ...]]:
    """A wording with the term, and what it would be read as. Refuses a meaning that could not be read there."""
    example = example_of(term)
    wordings = (use.format(term) for use in _USES)
    wording = next((one for one in wordings if not read_wording(one, pack, {term: example}).question), term)
    reading = read_wording(wording, pack, {term: means})
    if reading.question:
        raise ValueError(f"“{means}” was not understood. Write it like “{example}”.")
    return wording, reading.schedules


def change_meanings(town: Town, changes: Mapping[str, str | None], by: str) -> None:
    """None forgets one. No duty changes."""
    file = town.settings_file
    with town.change() as session:
        before = session.rules.settings.meanings
        after = {term: means for term, means in sorted({**before, **changes}.items()) if means}
        if after == before:
            return
        file.save({"meanings": after or None}, file.edition)
        for term in (term for term in changes if before.get(term) != after.get(term)):
            action = "forgot" if term not in after else "changed" if term in before else "added"
            audit.add(session, by, action, "meaning", term, after.get(term) or before[term])
    with suppress(Busy):  # They are saved, and the service adopts them when it can.
        adopt_rules(town)
