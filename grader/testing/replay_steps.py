"""Find the step of a replay that decides its outcome, and shorten a long replay around it."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from grader.results import Step

RAISED = "an error"  # the result of a call that an exception ended
LEAST_ROUNDS = 3  # a call that is under way twice may still have an end

GOES_ROUND = "This very call is already under way. From here the same calls go round and round."


def with_deciding_step(steps: Sequence[Step], *, cut_short: bool) -> list[Step]:
    """A suite may have marked one itself, knowing more."""
    marked = list(steps)
    if marked and not any(step.decides for step in marked):
        position, why = _deciding(marked, cut_short)
        marked[position] = marked[position].deciding(why)
    return marked


def _deciding(steps: list[Step], cut_short: bool) -> tuple[int, str]:
    last = len(steps) - 1
    result = steps[last].result
    if cut_short or result in (None, RAISED):
        deepest = max(range(len(steps)), key=lambda position: steps[position].depth)
        if (again := _first_repeat(steps, calls_under_way(steps, deepest))) is not None:
            return again, GOES_ROUND
    if cut_short:
        return last, "The recording ends here, and your code had not finished."
    if result is None:
        return last, "This is the last step."
    origin = last
    while origin and steps[origin - 1].result == result:
        origin -= 1
    if result == RAISED:
        return origin, "The error is raised here."
    handed_up = " The calls that wait for it hand it on." if origin < last else ""
    return origin, f"The answer {result} comes from here.{handed_up}"


def _first_repeat(steps: list[Step], stack: list[int]) -> int | None:
    rounds, seen = Counter(steps[position].call for position in stack), set()
    for position in stack:
        call = steps[position].call
        is_whole = "<" not in call and "..." not in call  # or two calls may only look alike
        if call in seen and is_whole and rounds[call] >= LEAST_ROUNDS:
            return position
        seen.add(call)
    return None


def calls_under_way(steps: Sequence[Step], position: int) -> list[int]:
    """The positions of the steps that began them, outermost first."""
    found: list[int] = []
    lowest = steps[position].depth + (steps[position].result is not None)
    for earlier in range(position, -1, -1):
        step = steps[earlier]
        if step.call and step.depth <= lowest:
            found.append(earlier)
            lowest = step.depth - 1
        elif earlier < position:
            lowest = min(lowest, step.depth)
    return found[::-1]


def shortened(steps: Sequence[Step], most: int) -> list[Step]:
    """Keep the start, the end, and most of all what leads to the deciding step.

    Of the rest, those that the stack and the shading depend on are kept as silent steps.
    """
    if len(steps) <= most:
        return list(steps)
    deciding = next((position for position, step in enumerate(steps) if step.decides), 0)
    eighth = most // 8
    first = min(max(deciding - 4 * eighth, 2 * eighth), len(steps) - 6 * eighth)
    shown = {*range(2 * eighth), *range(first, first + 5 * eighth)}
    shown.update(range(len(steps) - eighth, len(steps)))
    after_gaps = [position for position in shown if position and position - 1 not in shown]
    needed = {call for position in after_gaps for call in calls_under_way(steps, position)}
    needed.update({step.spot: n for n, step in [*enumerate(steps)][::-1] if step.shades}.values())
    kept, skipped = [], 0
    for position, step in enumerate(steps):
        if position in shown:
            kept.append(replace(step, skipped=skipped))
        elif position in needed:
            kept.append(replace(step, words="", frame=None, silent=True))
        skipped = 0 if position in shown else skipped + 1
    return kept
