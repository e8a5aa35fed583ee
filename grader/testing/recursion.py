"""The assertion that a solution is really recursive."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

import msgspec

from grader.probes.tracebacks import COMPREHENSIONS
from grader.probes.tracer import Method
from grader.results import Depth, Frame, Problem, RecursionEvidence
from grader.testing import host
from grader.testing.failures import Failure
from grader.testing.recursion_verdict import RecursionVerdict, Trace, decide

HINT = (
    "Let a function handle one piece of the input and call itself for the rest, "
    "in place of the loop that now goes through all of it."
)
UNBELIEVABLE = "The calls that were traced do not match your source code, so they do not count."


def assert_recursive(
    small: Callable[[], object],
    large: Callable[[], object],
    *,
    watch: Iterable[object] = (),
    contrast: Callable[[], object] | None = None,
    sizes: tuple[int, int] | None = None,
    unit: str = "items",
) -> None:
    """Fail unless recursion does the work. Each callable may be called up to three times.

    `watch` names the provided functions whose calls are the real work; without it, growing
    depth is enough. `contrast` runs an input of the same shape as `large` that has another
    answer. `sizes` and `unit` label the evidence in the report.
    """
    __tracebackhide__ = True
    watched = list(watch)

    def judge(method: Method) -> tuple[RecursionVerdict, Trace]:
        __tracebackhide__ = True
        on_small, on_large = (traced(run, watched, method) for run in (small, large))
        on_contrast = (
            partial(traced, contrast, watched, method) if contrast and method != "quick" else None
        )
        return decide(on_small, on_large, on_contrast, watched=bool(watched)), on_small

    verdict, on_small = judge("quick")
    if verdict.deepens and not verdict.recursive:
        verdict, on_small = judge("in detail")
    if not verdict.deepens:
        # Earlier tests may have filled a memo. What was taken for one may be a table that the
        # code needs, so an error here is not held against the student.
        with suppress(Exception):
            second = host.current.aside(lambda: judge("without memos"))
            if second[0].recursive:
                verdict, on_small = second
    labels = [f"{size} {unit}" for size in sizes] if sizes else ["small input", "large input"]
    evidence = gather_evidence(verdict, on_small, labels)
    if evidence.recursive and not host.current.could_happen(evidence.cycle):
        evidence = RecursionEvidence(recursive=False, summary=UNBELIEVABLE)
    evidence.cycle = without_comprehensions(evidence.cycle)
    host.current.recursion.append(evidence)
    if evidence.recursive:
        return
    if verdict.deepens:
        remark = "A function recurses deeper on larger input, but was not counted as recursive."
        host.current.attention.append(f"{remark} {evidence.summary}")
    raise Failure(Problem(cause="not_recursive", message=evidence.summary, hint=HINT))


def traced(run: Callable[[], object], watch: list[object], method: Method) -> Trace:
    __tracebackhide__ = True
    trace = host.current.trace(run, watch, method)
    try:
        return msgspec.convert(trace, Trace)
    except msgspec.ValidationError:
        raise Failure(Problem(cause="not_recursive", message=UNBELIEVABLE)) from None


def gather_evidence(
    verdict: RecursionVerdict, on_small: Trace, labels: list[str]
) -> RecursionEvidence:
    function = verdict.function
    depths = (on_small.depth_of(function), function.depth) if function else (1, 1)
    return RecursionEvidence(
        recursive=verdict.recursive,
        summary=summarise(verdict),
        cycle=function.frames if function else [],
        depths=[Depth(label, depth) for label, depth in zip(labels, depths, strict=True)],
    )


def without_comprehensions(cycle: list[Frame]) -> list[Frame]:
    """To a student a comprehension is a line of its function, not another call."""
    calls = [frame for frame in cycle if frame.function not in COMPREHENSIONS]
    return calls or cycle


def summarise(verdict: RecursionVerdict) -> str:
    if verdict.function is None:
        return "Your solution is not recursive: while it ran, no function of yours called itself."
    names = [frame.function for frame in verdict.function.frames]
    name = next((f"{name}()" for name in names if not name.startswith("<")), "a function of yours")
    if verdict.recursive:
        return f"Recursion does the work: {name} goes deeper as the input grows."
    if verdict.deepens:
        return f"Recursion does not do the work: {name} calls itself, but a loop handles the input."
    return f"Recursion does not do the work: {name} calls itself, but no deeper on a large input."
