"""A pack in plain words. All of it is made from the pack, so it cannot say other than what is done."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from monitor.model.fields import sentence
from monitor.model.money.cents import as_dollars
from monitor.model.obligations.timing import Every
from monitor.model.operations.numbers import AGREEMENTS, cure_key, rule_key
from monitor.model.pack import Pack
from monitor.model.permits.conditions import FROZEN, PAUSED, WORKING, PackDuty
from monitor.model.permits.rules import ANNOUNCED, APPROVED, Clock, DutyRules, Fee, PermitRules
from monitor.model.settings import Rules
from monitor.model.times import WEEKDAYS
from monitor.reports.operations.formula_words import formula_words

_STATES = {WORKING: "work is under way", PAUSED: "work is paused", FROZEN: "the ground is frozen"}
_STARTS = {APPROVED: "approval", ANNOUNCED: "the day that was announced for the start of work"}
_MEANS = {"work": "a record of the work", "notice": "the holder's notice"}
_ANSWERS = {"yes": "Needed", "no": "Not needed", "exempt": "Exempt"}


@dataclass(frozen=True)
class Rule:
    key: str
    title: str
    says: str
    clause: str | None = None
    when: str = ""
    """Its conditions."""
    unconfirmed: str | None = None
    changes: tuple[str, ...] = ()
    """How the town's rule differs from the pack's."""


@dataclass(frozen=True)
class Topic:
    part: str
    """A type of permit, agreements, or the office."""
    name: str
    rules: Sequence[Rule]
    is_detail: bool = False
    """Whether a first reading can skip it."""


def pack_words(rules: Rules) -> list[Topic]:
    pack = rules.pack
    topics = [topic for kind, permit in pack.permits.items() for topic in _of_permit(rules, kind, permit)]
    topics += [
        Topic("Maintenance agreements", "Repairs", list(_cures(AGREEMENTS, pack.agreements))),
        Topic("Maintenance agreements", "What each must contain", list(_provisions(pack)), is_detail=True),
        Topic("In general", "How a site is marked", list(_marks(pack)), is_detail=True),
        Topic("In general", "Counting time", list(_time(rules))),
        Topic("In general", "Reminders", list(_reminders(pack))),
    ]
    return [topic for topic in topics if topic.rules]


def _of_permit(rules: Rules, kind: str, permit: PermitRules) -> Iterator[Topic]:
    pack = rules.pack
    name = pack.permit_name(kind)
    yield Topic(name, "Inspections and other duties", list(_duties(rules, kind, permit)))
    yield Topic(name, "Repairs", list(_cures(kind, permit)))
    yield Topic(name, "Who may inspect", list(_credentials(kind, permit)))
    yield Topic(name, "Deadlines", [*_clocks(pack, kind, permit), *_life(pack, kind, permit)], is_detail=True)
    yield Topic(name, "Who needs it", list(_needed(pack, kind, permit)), is_detail=True)
    yield Topic(name, "Fees", [_fee(rules, kind, fee) for fee in permit.fees], is_detail=True)


def _duties(rules: Rules, kind: str, permit: PermitRules) -> Iterator[Rule]:
    for duty in permit.duties:
        says = f"{sentence(rules.words_of(duty.schedule, permit.duties)) or 'Nothing is owed'}."
        if duty.party:
            says += " The city owes it." if duty.party == "city" else f" It is owed by {duty.party}."
        if permit.no_runoff_excuses and any(one.rain for one in duty.schedule):
            says += " It can be waived if there was no runoff."
        when = _when(rules.pack, duty, permit.duties)
        if not duty.during and any(one.rain for one in duty.schedule):
            when = f"{when}, but not while {_STATES[PAUSED]}" if when else f"Not while {_STATES[PAUSED]}"
        task = duty.task or sentence(duty.id)
        yield Rule(rule_key(kind, duty), task, says, duty.clause or permit.clause, when, duty.unconfirmed)


def _when(pack: Pack, rule: PackDuty | Clock, among: Sequence[PackDuty | Clock]) -> str:
    """The first variant whose conditions hold governs, so each later one is an "otherwise"."""
    is_first = next(one for one in among if one.id == rule.id) is rule
    # A freeze outranks these two states, which a reader would not guess.
    is_hidden = rule.during and set(rule.during) <= {WORKING, PAUSED}
    unless = dict.fromkeys([FROZEN, *rule.unless] if is_hidden else rule.unless)
    parts = [
        "" if is_first else "otherwise",
        f"if {formula_words(pack, rule.when)}" if rule.when else "",
        f"while {_states(pack, rule.during)}" if rule.during else "",
        f"unless {_states(pack, unless)}" if unless else "",
    ]
    return sentence(", ".join(filter(None, parts)))


def _states(pack: Pack, states: Iterable[str]) -> str:
    words = " or ".join(_STATES.get(state) or f"the site is marked “{pack.state_name(state)}”" for state in states)
    return words.replace(" or work is ", " or ") if words.startswith("work is") else words


def _marks(pack: Pack) -> Iterator[Rule]:
    for key, state in pack.states.items():
        until = f"until {_steps(pack, state.until)}" if state.until else "on"
        yield Rule(f"states.{key}", state.name, f"From {_steps(pack, [state.starts])} {until}.")


def _cures(scope: str, rules: DutyRules) -> Iterator[Rule]:
    for cure in rules.cures:
        says = f"Put right within {cure.within} of being found."
        clause = cure.clause or rules.cure_clause
        yield Rule(cure_key(scope, cure.id), cure.title, says, clause, unconfirmed=cure.unconfirmed)
    says = f"Put right within {rules.cure} of being found, unless the inspector gives a date."
    yield Rule(cure_key(scope), "Any other finding" if rules.cures else "A finding", says, rules.cure_clause)


def _credentials(kind: str, permit: PermitRules) -> Iterator[Rule]:
    asked = permit.credentials
    if not asked:
        return
    says = f"An inspector needs {'one of those' if asked.kinds[1:] else 'the one'} below."
    says += f" There is a warning {asked.warn_before} before it lapses."
    yield Rule(f"{kind}.credentials", "Credentials", says, asked.clause, unconfirmed=asked.unconfirmed)
    for one in asked.kinds:
        says = f"It lasts {one.lasts}, unless it states its expiry." if one.lasts else "It lasts until its own expiry."
        key = f"{kind}.credentials.{one.id}"
        yield Rule(key, one.title, says, one.clause or asked.clause, unconfirmed=one.unconfirmed)


def _clocks(pack: Pack, kind: str, permit: PermitRules) -> Iterator[Rule]:
    for clock in permit.clocks:
        says = " ".join(_clock_sentences(pack, permit, clock))
        when = _when(pack, clock, permit.clocks)
        yield Rule(rule_key(kind, clock), clock.task, says, clock.clause or permit.clause, when, clock.unconfirmed)


def start_words(pack: Pack, clock: Clock) -> str:
    return _STARTS.get(clock.starts) or _steps(pack, [clock.starts])


def _clock_sentences(pack: Pack, permit: PermitRules, clock: Clock) -> Iterator[str]:
    start = start_words(pack, clock)
    if clock.until_expiry:
        yield "By the permit's last day."
    elif clock.before:
        yield f"At least {clock.before} before {start}."
    else:
        sooner = f", or within {clock.if_known_longer} if it is known to last longer" if clock.if_known_longer else ""
        yield f"Within {clock.within} of {start}{sooner}."
    if clock.only_after:
        yield f"It is owed only once there is also {_steps(pack, [clock.only_after])}."
    if clock.restart:
        yield f"After {_steps(pack, [clock.restart.on])} there are at least {clock.restart.within} more."
    if clock.party:
        yield "The city owes it."
    tasks = {duty.id: f"doing “{duty.task or duty.id}”" for duty in permit.duties}
    yield f"It is met by {' or '.join(tasks.get(one) or _steps(pack, [one]) for one in clock.met_by)}."
    if clock.ended_by:
        yield f"It ends with {_steps(pack, clock.ended_by)}."
    if clock.silence_approves:
        yield "If the time runs out, the application counts as approved."
    if clock.remind:
        yield f"An extra reminder goes {clock.remind} before."


def _steps(pack: Pack, steps: Iterable[str]) -> str:
    return " or ".join(_MEANS.get(step) or f"“{pack.step_name(step)}”" for step in steps)


def _life(pack: Pack, kind: str, permit: PermitRules) -> Iterator[Rule]:
    life = permit.life
    if life:
        longer = ", or as long as the building permit if that is longer" if life.or_building_permit else ""
        more = f"be extended by up to {life.most_days_extended} days" if life.most_days_extended else "not be extended"
        yield Rule(f"{kind}.life", "The permit's life", f"{life.lasts}{longer}. It can {more}.", life.clause)
    cover = f" A site is stabilized at {permit.stabilized_at}% cover." if permit.stabilized_at else ""
    start = f"Its duties are owed from {_steps(pack, [permit.duties_from])}. " if permit.duties else ""
    says = f"{start}It closes with {_steps(pack, [permit.closed_by])}.{cover}"
    yield Rule(f"{kind}.closed_by", "The permit's start and end" if start else "The permit's end", says, permit.clause)


def _needed(pack: Pack, kind: str, permit: PermitRules) -> Iterator[Rule]:
    for index, case in enumerate(permit.needed):
        parts = ["otherwise" if index else "", f"if {formula_words(pack, case.when)}" if case.when else ""]
        when = sentence(", ".join(filter(None, parts)))
        yield Rule(f"{kind}.needed.{case.when}", _ANSWERS[case.then], case.why, case.clause, when)


def _fee(rules: Rules, kind: str, fee: Fee) -> Rule:
    price = rules.settings.fees.get(fee.id)
    figure = rules.pack.every_figure.get(fee.per or "")
    per = f" times “{figure.label}”{f' in {figure.unit}' if figure.unit else ''}" if figure else ""
    if price:
        says = f"{as_dollars(price.base)}{f', plus {as_dollars(price.rate)}{per}' if price.rate and per else ''}."
    else:
        says = f"A base amount{f', plus a rate{per}' if per else ''}. The town has not set its price."
    if fee.every:
        says += f" It falls due {Every(fee.every, (), from_completion=False).words} from the permit's approval."
    return Rule(f"{kind}.fees.{fee.id}", fee.name, says, fee.clause, unconfirmed=fee.unconfirmed)


def _provisions(pack: Pack) -> Iterator[Rule]:
    for one in pack.agreements.provisions:
        yield Rule(f"{AGREEMENTS}.provisions.{one.id}", sentence(one.id.replace("_", " ")), f"{one.says}.", one.clause)


def _time(rules: Rules) -> Iterator[Rule]:
    pack = rules.pack
    settings = rules.settings
    says = f"A storm ends after {settings.dry_gap or pack.rain.dry_gap} with no rain."
    yield Rule("dry_gap", "Storms", says, changes=(f"The pack has {pack.rain.dry_gap}.",) if settings.dry_gap else ())
    says = "Every hour counts, on weekends and holidays too."
    yield Rule("hours", "Hours", "Sundays and legal holidays are left out." if pack.hours_leave_out else says)
    listed = "; ".join(
        f"{one.name} ({one.on.fixed.words if one.on.fixed else f'the {one.on}'})" for one in pack.holidays
    )
    if settings.closed_days is None:
        yield Rule("holidays", "Business days", f"Monday to Friday{f', except: {listed}' if listed else ''}.")
    else:
        says = "Monday to Friday, except the days on the town's own list of holidays."
        yield Rule("holidays", "Business days", says, changes=(f"The pack has: {listed or 'no holidays'}.",))


def _reminders(pack: Pack) -> Iterator[Rule]:
    notices = pack.notices
    for index, tier in enumerate(notices.reminders):
        when = f"{'Otherwise, if' if index else 'If'} the time allowed is {tier.period_up_to} or less"
        when = when if tier.period_up_to else "Otherwise" if index else ""
        says = f"{' and '.join(map(str, tier.before))} before." if tier.before else "No reminder."
        yield Rule(f"reminders.{tier.period_up_to}", "Before a due date", says, when=when)
    says = (
        f"The party and staff are told once, and again each {WEEKDAYS[notices.weekly_on]}. "
        f"The Director is told after {notices.escalate_after}."
    )
    yield Rule("overdue", "When overdue", says)
    if notices.before_expiry:
        says = f"Finance is told {', '.join(map(str, notices.before_expiry))} before."
        yield Rule("before_expiry", "Before a guarantee expires", says)
    yield Rule("digest", "The daily mail", f"What can wait goes out at {f'{notices.digest:%I:%M %p}'.lstrip('0')}.")
