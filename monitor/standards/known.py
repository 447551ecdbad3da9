"""What is known of a site and its design, for a pack's formulas to read."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from monitor.model.pack import Pack
from monitor.model.permits.formulas import Formula, Unknown
from monitor.model.permits.standards import Case, Figure, Given, read_figures

Texts = Mapping[str, str]


class Decided(NamedTuple):
    then: str
    """`yes`, `no`, `exempt`, or `unknown` until the facts that it `needs` are given."""
    why: str = ""
    clause: str | None = None
    needs: frozenset[str] = frozenset()


class Known:
    def __init__(self, pack: Pack, facts: Texts, figures: Mapping[str, Texts] | None = None) -> None:
        """`figures` has those of the groups that were submitted. What a changed pack cannot read counts as missing."""
        self.pack = pack
        self._values = dict[str, Given]()
        given: list[tuple[Sequence[Figure], Texts]] = [(pack.facts, facts)]
        given += [(pack.figures[name].figures, own) for name, own in (figures or {}).items() if name in pack.figures]
        for asked, texts in given:
            self._values |= {figure.id: False for figure in asked if figure.is_yes_or_no and not figure.must_answer}
            self._values |= read_figures(asked, texts, "")[0]

    def __getitem__(self, name: str) -> Any:
        if name in self.pack.terms:
            return self.value(self.pack.terms[name])
        return self._values.get(name, self.pack.tables.get(name, Unknown(frozenset([name]))))

    def value(self, formula: Formula | None) -> Any:
        """No condition always holds."""
        return formula.value(self.__getitem__) if formula else True

    def decide(self, cases: Iterable[Case], otherwise: Decided) -> Decided:
        """A case that cannot be told yet matters only if it would give another answer."""
        open_cases: list[tuple[Case, Unknown]] = []
        for case in cases:
            holds = self.value(case.when)
            if isinstance(holds, Unknown):
                open_cases.append((case, holds))
            elif holds:
                otherwise = Decided(case.then, case.why, case.clause or otherwise.clause)
                break
        if all((case.then == "yes") == (otherwise.then == "yes") for case, _ in open_cases):
            return otherwise
        return Decided("unknown", needs=frozenset().union(*(holds.needs for _, holds in open_cases)))

    def may_hold(self, formula: Formula | None) -> bool:
        """Whether some figures could make it hold, given the facts."""
        if not formula or not self.rests_on_figures(formula):
            return False
        return formula.asks_what_is_given or self.value(formula) is not False

    def labels(self, names: Iterable[str]) -> list[str]:
        wanted = set(names)
        return [figure.label for name, figure in self.pack.every_figure.items() if name in wanted]

    def rests_on_figures(self, formula: Formula | None) -> bool:
        facts = {fact.id for fact in self.pack.facts} | self.pack.tables.keys()
        return any(
            self.rests_on_figures(self.pack.terms[name]) if name in self.pack.terms else name not in facts
            for name in (formula.names if formula else ())
        )
