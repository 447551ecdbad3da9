"""Work by the city in an enforcement case counts as work on what the case is about."""

from collections import defaultdict
from collections.abc import Iterator

from monitor.model.events.enforcement import Step
from monitor.model.events.obligations import Work
from monitor.model.obligations.obligation import duty_of
from monitor.model.records.history import History
from monitor.schedules.replay import Happening


def city_work(history: History) -> Iterator[Happening]:
    """Where the work was also recorded as a visit, that is what counts."""
    ladder = history.ladder
    steps = [(entry, entry.event) for entry in history.standing if isinstance(entry.event, Step)]
    if not ladder or not steps:
        return
    visited = {obligation_id for _, work in history.events(Work) for obligation_id in work.obligations}
    named: dict[str, list[str]] = defaultdict(list)
    for entry, step in steps:
        in_case = named[step.case or entry.id]
        in_case += step.obligations
        rung = ladder.rungs.get(step.step)
        met = tuple(one for one in dict.fromkeys(in_case) if one not in visited and one not in step.leaves_open)
        if rung and rung.does == "work" and met:
            duties = tuple(map(duty_of, met))
            yield entry, Work.model_construct(type="work", at=step.at, under=step.under, duties=duties, obligations=met)
