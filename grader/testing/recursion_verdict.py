"""Decide from the traces of a small and a large input whether recursion does the work."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec import Struct

from grader.results import Frame

# One call of itself is not yet a recursion that follows the input.
LEAST_DEPTH = 3
LEAST_SPREAD = 3
# The deep calls must handle this share of what the large input has beyond the small one.
LEAST_SHARE = 0.25
# One call that handles more than this share of the input by itself is a loop.
MOST_SHARE = 0.5


class Function(Struct):
    """A student function that was on the stack more than once."""

    depth: int
    cycle: list[tuple[str, int, str]]
    entry: str  # an outline of the arguments of its first call
    checksum: int  # of its recursive calls, their results and their effects
    results: frozenset[str] = frozenset()  # outlines of what the recursion as a whole gave

    @property
    def frames(self) -> list[Frame]:
        return [Frame(*place) for place in self.cycle]


class TracedCall(Struct, array_like=True):
    function: int
    root: int  # the same for all calls under one outermost call
    level: int
    touched: frozenset[int]
    handed: frozenset[int]


class Trace(Struct):
    subjects: int  # how many different things the watched calls were about
    functions: list[Function]
    activations: list[TracedCall]

    def depth_of(self, function: Function) -> int:
        same = self.find(function)
        return same.depth if same else 1

    def touched_by(self, function: Function) -> frozenset[int]:
        number = self.functions.index(function)
        return union(call.touched for call in self.activations if call.function == number)

    def find(self, function: Function) -> Function | None:
        """The same function as one of another trace."""
        alike = [own for own in self.functions if name_of(own) == name_of(function)]
        return max(alike, key=lambda own: own.depth, default=None)


class RecursionVerdict(NamedTuple):
    recursive: bool
    function: Function | None  # the recursion that the verdict is about
    deepens: bool


def name_of(function: Function) -> list[tuple[str, str]]:
    return [(file, name) for file, _, name in function.cycle[:1]]


def decide(
    small: Trace, large: Trace, contrast: Callable[[], Trace] | None, *, watched: bool
) -> RecursionVerdict:
    """`contrast` traces the other input of the large one's shape, if that turns out to matter."""
    if not (deepening := going_deeper(small, large)):
        return RecursionVerdict(False, next(iter(by_depth(large)), None), deepens=False)
    if not watched or large.subjects <= small.subjects:  # it gets at the input in another way
        return RecursionVerdict(True, deepening[0], deepens=True)
    worker = find_worker(small, large, deepening, contrast)
    return RecursionVerdict(worker is not None, worker or deepening[0], deepens=True)


def by_depth(trace: Trace) -> list[Function]:
    # Generator expressions that a loop has chained nest on the stack, but none calls itself.
    functions = [f for f in trace.functions if any(n != "<genexpr>" for _, _, n in f.cycle)]
    return sorted(functions, key=lambda function: -function.depth)


def going_deeper(small: Trace, large: Trace) -> list[Function]:
    return [f for f in by_depth(large) if f.depth >= LEAST_DEPTH and f.depth > small.depth_of(f)]


def find_worker(
    small: Trace, large: Trace, deepening: list[Function], contrast: Callable[[], Trace] | None
) -> Function | None:
    """The function whose recursion does the work, if there is one."""
    recursions = deep_calls(small, large, deepening)
    enough = LEAST_SHARE * (large.subjects - small.subjects)

    def deepest(calls: list[TracedCall]) -> Function:
        return large.functions[max(calls, key=lambda call: call.level).function]

    for calls in recursions:
        shares = [c.touched for c in calls if len(c.touched) <= MOST_SHARE * large.subjects]
        if is_spread(shares, enough):
            return deepest(calls)
    if any(len(c.touched) > MOST_SHARE * large.subjects for calls in recursions for c in calls):
        return None
    # The input may have been copied into the student's own structures first.
    for calls in recursions:
        # A plain chain may be dropping what it is handed, so the contrast has to vouch for it.
        if is_spread([call.handed for call in calls], enough) and (branches(calls) or not contrast):
            return deepest(calls)
    # Watched calls that are not shared out within one recursion are driven by a loop.
    on_copies = [f for f in deepening if len(large.touched_by(f)) <= enough]
    if contrast is None or not on_copies:
        return None
    other = contrast()
    return next((function for function in on_copies if goes_differently(function, other)), None)


def deep_calls(small: Trace, large: Trace, deepening: list[Function]) -> list[list[TracedCall]]:
    """The calls that are deeper than any on the small input, grouped by their outermost call."""
    floors = {
        number: max(LEAST_DEPTH, small.depth_of(function) + 1)
        for number, function in enumerate(large.functions)
        if function in deepening
    }
    by_root = defaultdict(list)
    for call in large.activations:
        if call.function in floors and call.level >= floors[call.function]:
            by_root[call.root].append(call)
    return list(by_root.values())


def union(shares: Iterable[frozenset[int]]) -> frozenset[int]:
    return frozenset().union(*shares)


def is_spread(shares: list[frozenset[int]], enough: float) -> bool:
    return len(set(filter(None, shares))) >= LEAST_SPREAD and len(union(shares)) >= enough


def branches(calls: list[TracedCall]) -> bool:
    return len({(call.function, call.level) for call in calls}) < len(calls)


def goes_differently(function: Function, contrast: Trace) -> bool:
    """Whether the recursion finds the difference itself, and is not merely told of it."""
    other = contrast.find(function)
    return (
        other is not None and other.entry == function.entry and other.checksum != function.checksum
    )
