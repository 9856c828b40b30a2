"""The lines of the comparison's Markdown table."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    text: str
    misses_goal: bool = False

    def __str__(self) -> str:
        return self.text


HEADING = (Line("| Measure | Open WebUI | Playground | Ratio | Goal | Met |"), Line("|---|---|---|---|---|---|"))


def judged(measure: str, peer: str, ours: str, ratio: str, goal: str, is_met: bool) -> Line:
    return Line(f"| {measure} | {peer} | {ours} | {ratio} | {goal} | {'yes' if is_met else '**no**'} |", not is_met)


def failed(row: str, error: Exception) -> Line:
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    reason = " ".join(f"{type(error).__name__}: {error}".replace("|", "/").split())[:200]
    return judged(f"`{row}` was not measured. {reason}", "", "", "", "", is_met=False)


def amount(value: float, unit: str) -> str:
    return f"{value:,.{0 if value >= 100 else 1}f} {unit}"


def by_ratio(measure: str, peer: str, ours: str, ratio: float, goal: float) -> Line:
    # Rounded down, so that a miss never reads as the goal.
    return judged(measure, peer, ours, f"{math.floor(ratio * 10) / 10:,.1f}×", f"{goal:g}×", ratio >= goal)


def less_is_better(measure: str, peer: float, ours: float, unit: str, goal: float) -> Line:
    return by_ratio(measure, amount(peer, unit), amount(ours, unit), peer / ours, goal)
