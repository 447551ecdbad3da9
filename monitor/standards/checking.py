"""Holds one set of figures to one standard."""

import operator
from typing import NamedTuple

from monitor.model.permits.formulas import Unknown, unknown_among
from monitor.model.permits.standards import Requirement, Standard, Test
from monitor.standards.known import Decided, Known

NOT_APPLICABLE = "not_applicable"
INCOMPLETE = "incomplete"
_LIMITS = {"at_least": operator.ge, "at_most": operator.le, "more_than": operator.gt}


class Checked(NamedTuple):
    standard: Standard
    part: str | None
    result: str
    """`pass`, `fail`, `exempt`, `not_applicable`, or `incomplete`."""
    clause: str
    required: str = ""
    submitted: str = ""
    why: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return self.standard.id, (self.part or "").casefold()

    @property
    def basis(self) -> str:
        return self.why or f"Required: {self.required}. Submitted: {self.submitted}."


class _Tried(NamedTuple):
    met: bool | Unknown
    required: str
    submitted: str


def check(standard: Standard, known: Known, part: str | None = None) -> Checked:
    def as_(result: str, clause: str | None = None, **words: str) -> Checked:
        return Checked(standard, part, result, clause or standard.clause, **words)

    def incomplete(waiting: frozenset[str], required: str = "") -> Checked:
        return as_(INCOMPLETE, required=required, why=f"Needs: {'; '.join(known.labels(waiting))}.")

    decided = known.decide(standard.applies, Decided("yes"))
    if decided.then in ("no", "exempt"):
        return as_(NOT_APPLICABLE if decided.then == "no" else "exempt", decided.clause, why=decided.why)
    requirement = _requirement(standard, known)
    if isinstance(requirement, Unknown):
        return incomplete(decided.needs | requirement.needs)
    if not requirement:
        return as_(NOT_APPLICABLE, why="It sets nothing for this case.")
    tried = [_try(test, known) for test in (requirement, requirement.otherwise) if test]
    required = _either(tried)
    is_met = any(one.met is True for one in tried)
    waiting = None if is_met else unknown_among(*(one.met for one in tried))
    if waiting or decided.needs:
        return incomplete(decided.needs | (waiting.needs if waiting else frozenset()), required)
    submitted = "; ".join(one.submitted for one in tried if one.submitted)
    return as_("pass" if is_met else "fail", requirement.clause, required=required, submitted=submitted)


def requirement_in_words(standard: Standard, known: Known) -> tuple[str, str | None]:
    """With its own clause, if it has one."""
    requirement = _requirement(standard, known)
    if not isinstance(requirement, Requirement):
        return "", None
    tests = (test for test in (requirement, requirement.otherwise) if test)
    return _either([_try(test, known) for test in tests]), requirement.clause


def _either(tried: list[_Tried]) -> str:
    first, *others = (one.required for one in tried)
    return first + "".join(f", or {other[0].lower()}{other[1:]}" for other in others)


def _requirement(standard: Standard, known: Known) -> Requirement | Unknown | None:
    for requirement in standard.requires:
        holds = known.value(requirement.when)
        if holds:
            return holds if isinstance(holds, Unknown) else requirement
    return None


def _try(test: Test, known: Known) -> _Tried:
    figures = known.pack.every_figure
    if not test.figure:
        assert test.holds
        given = [(figure, known[name]) for name, figure in figures.items() if name in test.holds.names]
        shown = [f"{figure.label}: {figure.words(value)}" for figure, value in given if not unknown_among(value)]
        holds = known.value(test.holds)
        return _Tried(unknown_among(holds) or bool(holds), test.says or "", "; ".join(shown))
    figure = figures[test.figure]
    value = known[test.figure]
    submitted = "" if unknown_among(value) else figure.words(value)
    for name, compare in _LIMITS.items():
        formula = getattr(test, name)
        if formula:
            limit = formula.value(known.__getitem__, as_number=True)
            words = (test.says or "the limit") if unknown_among(limit) else figure.words(limit)
            met = unknown_among(value, limit) or bool(compare(value, limit))
            return _Tried(met, f"{figure.label} {name.replace('_', ' ')} {words}", submitted)
    wanted = test.says or (figure.label if figure.is_yes_or_no else f"{figure.label} is reported")
    return _Tried(unknown_among(value) or value is not False, wanted, submitted)
