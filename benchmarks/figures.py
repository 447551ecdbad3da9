"""Prints each figure beside its target."""


def ratio(work: str, ours: float, other: float, against: str, target: float | None = None, note: str = "") -> None:
    """Of two times in seconds. The target is the most that it may be."""
    verdict = _verdict(f"at most {target:g}x", ours / other <= target) if target else ""
    print(f"{work}: {ours / other:.2f}x {against} ({words(ours)} and {words(other)}{note}){verdict}", flush=True)


def amount(work: str, text: str, target: str = "", is_met: bool = True) -> None:
    print(f"{work}: {text}{_verdict(target, is_met) if target else ''}", flush=True)


def words(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def _verdict(target: str, is_met: bool) -> str:
    return f"; the target is {target}: {'met' if is_met else 'NOT MET'}"
