"""The conditions and sums in a rule pack, such as `disturbed_acres >= 1 and not agricultural`.

They are written as in Python, but only a few forms are allowed, and nothing is ever run as code.
"""

import ast
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from typing import Annotated, Any

from monitor.model.errors import BadInput, quoted
from monitor.model.fields import written

LONGEST = 500
_SUMS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_TESTS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda one, among: one in among,
}
_FUNCTIONS = {"min": min, "max": max}
_FORMS = (ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.BinOp, ast.Compare, ast.Call, ast.Subscript)
_ALLOWED = (*_FORMS, *_SUMS, *_TESTS, ast.Name, ast.Constant, ast.List, ast.Load)


@dataclass(frozen=True)
class Unknown:
    """What a formula comes to while it waits for these facts."""

    needs: frozenset[str]


LookUp = Callable[[str], Any]


@dataclass(frozen=True)
class Formula:
    text: str
    tree: ast.expr = field(compare=False)

    @classmethod
    def parse(cls, text: str) -> "Formula":
        text = " ".join(text.split())
        if len(text) > LONGEST:
            raise ValueError(f"is longer than the limit of {LONGEST} characters; name its parts under 'terms'")
        try:
            tree = ast.parse(text, mode="eval").body
        except (SyntaxError, ValueError, MemoryError):
            raise ValueError(f"{quoted(text)} is not a formula; write it like: acres >= 1 and kind == 'new'") from None
        for node in ast.walk(tree):
            if not isinstance(node, _ALLOWED) or (isinstance(node, ast.Call) and not _is_known(node)):
                raise ValueError(f"{quoted(text)} may use only and, or, not, in, comparisons, + - * /, min, max, given")
        return cls(text, tree)

    @property
    def names(self) -> set[str]:
        called = [node.func for node in ast.walk(self.tree) if isinstance(node, ast.Call)]
        return {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name) and node not in called}

    @property
    def asks_what_is_given(self) -> bool:
        return any(getattr(node, "id", "") == "given" for node in ast.walk(self.tree))

    def choices(self) -> Iterator[tuple[str, str]]:
        """Each name that is compared with a word, and that word."""
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Compare) and isinstance(node.left, ast.Name):
                words = (one.value for other in node.comparators for one in ast.walk(other) if hasattr(one, "value"))
                yield from ((node.left.id, word) for word in words if isinstance(word, str))

    def value(self, look_up: LookUp, as_number: bool = False) -> Any:
        try:
            value = _value(self.tree, look_up)
            return _number(value) if as_number and not unknown_among(value) else value
        except (TypeError, LookupError, ArithmeticError, RecursionError):
            raise BadInput(f"the rule pack's formula {quoted(self.text)} does not fit these values") from None

    def __str__(self) -> str:
        return self.text


Written = Annotated[Formula, written(Formula.parse, "disturbed_acres >= 1")]


def unknown_among(*values: object) -> Unknown | None:
    waiting = [value.needs for value in values if isinstance(value, Unknown)]
    return Unknown(frozenset().union(*waiting)) if waiting else None


def _is_known(call: ast.Call) -> bool:
    name = call.func.id if isinstance(call.func, ast.Name) else ""
    return len(call.args) == 1 if name == "given" else name in _FUNCTIONS and len(call.args) > 1


def _value(node: ast.expr, look_up: LookUp) -> Any:
    if isinstance(node, ast.Name):
        return look_up(node.id)
    if isinstance(node, ast.Constant):
        return Decimal(str(node.value)) if type(node.value) in (int, float) else node.value
    parts = [_value(part, look_up) for part in _operands(node)]
    if isinstance(node, ast.BoolOp):
        # One true part settles an "or", and one false part an "and", whatever is still unknown.
        settles = isinstance(node.op, ast.Or)
        is_settled = any(not isinstance(part, Unknown) and bool(part) == settles for part in parts)
        return settles if is_settled else unknown_among(*parts) or not settles
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "given":
        return not unknown_among(*parts)
    waiting = unknown_among(*parts)
    if waiting:
        return waiting
    if isinstance(node, ast.Call):
        return _FUNCTIONS[getattr(node.func, "id", "")](parts)
    if isinstance(node, ast.Compare):
        return all(_TESTS[type(test)](*pair) for test, pair in zip(node.ops, pairwise(parts), strict=True))
    if isinstance(node, ast.BinOp):
        return _SUMS[type(node.op)](*map(_number, parts))
    if isinstance(node, ast.Subscript):
        return parts[0][parts[1]]
    return parts if isinstance(node, ast.List) else not parts[0]


def _number(value: object) -> Decimal:
    """Yes counts as 1. Python would also multiply a word or a list, to any length."""
    if not isinstance(value, Decimal | bool):
        raise TypeError
    return Decimal(value)


def _operands(node: ast.expr) -> list[ast.expr]:
    return (
        node.args if isinstance(node, ast.Call) else [n for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)]
    )
