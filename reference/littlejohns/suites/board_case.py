"""One question for a checker, with its answer."""

from collections.abc import Iterable
from dataclasses import dataclass

from board_layout import Edge, Layout, Place


@dataclass(frozen=True)
class Case:
    layout: Layout
    start: Place
    faults: tuple[Edge, ...]  # the clashes that this checker must notice
    file: str = ""  # empty for a hidden board

    @property
    def expected(self) -> bool:
        return not self.faults


def of_play(layout: Layout, start: Place, faults: Iterable[Edge]) -> tuple[Edge, ...]:
    """Those of a board's faults that touch the play of `start`."""
    play = layout.play_of(start)
    return tuple(fault for fault in faults if fault[0] in play or fault[1] in play)


def smallest_first(cases: Iterable[Case]) -> list[Case]:
    return sorted(cases, key=lambda case: len(case.layout))


def by_size(cases: Iterable[Case], limits: Iterable[int]) -> dict[str, list[Case]]:
    """Split cases into size classes. Each is one test, and so has a time limit of its own."""
    rest = smallest_first(cases)
    classes = {}
    for limit in limits:
        classes[f"up to {limit} tiles"] = [case for case in rest if len(case.layout) <= limit]
        rest = [case for case in rest if len(case.layout) > limit]
    if rest:
        raise ValueError(f"no size class holds a board of {len(rest[0].layout)} tiles")
    return classes
