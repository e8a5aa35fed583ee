"""Decide from the traces of a small and a large input whether recursion does the work."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from grader.results import Frame

# One call of itself is not yet a recursion that follows the input.
LEAST_DEPTH = 3
LEAST_SPREAD = 3
# The deep calls must handle this share of what the large input has beyond the small one.
LEAST_SHARE = 0.25


class Function(Struct):
    """A student function that was on the stack more than once."""

    depth: int
    cycle: list[tuple[str, int, str]]
    entry: str  # an outline of the arguments of its first call
    course: int  # a checksum of its recursive calls, their results and their effects

    @property
    def frames(self) -> list[Frame]:
        return [Frame(*place) for place in self.cycle]


class Activation(Struct, array_like=True):
    function: int
    level: int
    touched: frozenset[int]
    handed: frozenset[int]


class Trace(Struct):
    subjects: int  # how many different things the watched calls were about
    functions: list[Function]
    activations: list[Activation]

    def depth_of(self, function: Function) -> int:
        same = self.find(function)
        return same.depth if same else 1

    def find(self, function: Function) -> Function | None:
        """The same function as one of another trace."""
        alike = [own for own in self.functions if name_of(own) == name_of(function)]
        return max(alike, key=lambda own: own.depth, default=None)


class Verdict(NamedTuple):
    recursive: bool
    function: Function | None  # the recursion that the verdict is about
    deepens: bool


def name_of(function: Function) -> list[tuple[str, str]]:
    return [(file, name) for file, _, name in function.cycle[:1]]


def decide(small: Trace, large: Trace, contrast: Trace | None, *, watched: bool) -> Verdict:
    by_depth = sorted(large.functions, key=lambda function: -function.depth)
    deepening = [f for f in by_depth if f.depth >= LEAST_DEPTH and f.depth > small.depth_of(f)]
    if not deepening:
        return Verdict(False, by_depth[0] if by_depth else None, deepens=False)
    if not watched:
        return Verdict(True, deepening[0], deepens=True)
    worker = (
        spread_over_input(small, large, lambda call: call.touched)
        # Otherwise the input may have been copied into the student's own structures first.
        or spread_over_input(small, large, lambda call: call.handed)
        or next((f for f in deepening if contrast and goes_differently(f, contrast)), None)
    )
    return Verdict(worker is not None, worker or deepening[0], deepens=True)


def spread_over_input(
    small: Trace, large: Trace, subjects_of: Callable[[Activation], frozenset[int]]
) -> Function | None:
    """The function whose calls, deeper than any on the small input, share out the large one."""
    known = [call for call in large.activations if 0 <= call.function < len(large.functions)]
    small_depths = [small.depth_of(function) for function in large.functions]
    deep = [
        call
        for call in known
        if subjects_of(call)
        and call.level >= LEAST_DEPTH
        and call.level > small_depths[call.function]
    ]
    shares = {subjects_of(call) for call in deep}
    covered = frozenset().union(*shares)
    if len(shares) < LEAST_SPREAD or len(covered) < LEAST_SHARE * (large.subjects - small.subjects):
        return None
    return large.functions[max(deep, key=lambda call: call.level).function]


def goes_differently(function: Function, contrast: Trace) -> bool:
    """Whether the recursion finds the difference itself, and is not merely told of it."""
    other = contrast.find(function)
    return other is not None and other.entry == function.entry and other.course != function.course
