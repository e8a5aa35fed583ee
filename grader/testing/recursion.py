"""The assertion that a solution is really recursive."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import msgspec

from grader.probes.tracebacks import COMPREHENSIONS
from grader.probes.tracer import Method
from grader.results import Depth, Frame, Problem, RecursionEvidence
from grader.testing import host
from grader.testing.failures import Failure, ask
from grader.testing.idle_recursion import Finding, Input, Results, check_dependence, longest_loop
from grader.testing.recursion_verdict import Function, RecursionVerdict, Trace, decide, going_deeper

HINT = (
    "Let a function handle one piece of the input and call itself for the rest, "
    "in place of the loop that now goes through all of it."
)
IDLE_HINT = (
    "Take out the code that finds the answer without recursion, and return what your recursive "
    "function finds."
)
HINT_WITHOUT_LOOP = "Let a function handle one piece of the input, and call itself for the rest."
IDLE = "The recursion lost its points: with {} switched off, the answers are the same."
THIS_LOOP = "This loop does the work."
DOUBTS = {
    "in doubt": "The recursion got its points, but with {} switched off the answers are the same.",
    "failed to try": "The recursion got its points, but {} could not be switched off to test it.",
}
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
    """Fail unless recursion does the work. Each callable is called several times.

    `watch` names the provided functions whose calls are the real work; without it, growing
    depth is enough. `contrast` runs an input of the same shape as `large` that has another
    answer. Where two of the callables return different answers, these must depend on the
    recursion. `sizes` and `unit` label the evidence in the report.
    """
    __tracebackhide__ = True
    inputs = Inputs(Input(small), Input(large), contrast and Input(contrast), list(watch))
    verdict, on_small, on_large = trace_until_sure(inputs)
    labels = [f"{size} {unit}" for size in sizes] if sizes else ["small input", "large input"]
    evidence = gather_evidence(verdict, on_small, labels)
    loop = None
    if not evidence.recursive:
        loop = longest_loop(inputs.large, inputs.watch)
    elif host.current.could_happen(evidence.cycle):
        finding = switch_off(inputs, going_deeper(on_small, on_large))
        add_finding(evidence, finding, name_in(verdict))
        loop = finding.loop
    else:
        evidence = RecursionEvidence(recursive=False, summary=UNBELIEVABLE)
    evidence.cycle = without_comprehensions(evidence.cycle)
    host.current.recursion.append(evidence)
    if evidence.recursive:
        return
    if is_idle := verdict.recursive and bool(evidence.cycle):
        host.current.attention.append(IDLE.format(name_in(verdict)))
    elif verdict.deepens:
        remark = "A function recurses deeper on larger input, but was not counted as recursive."
        host.current.attention.append(f"{remark} {evidence.summary}")
    message = f"{evidence.summary} {THIS_LOOP}" if loop else evidence.summary
    hint = IDLE_HINT if is_idle else HINT if loop else HINT_WITHOUT_LOOP
    frames = [loop] if loop else []
    raise Failure(Problem(cause="not_recursive", message=message, hint=hint, frames=frames))


class Inputs(NamedTuple):
    small: Input
    large: Input
    contrast: Input | None
    watch: list[object]


def trace_until_sure(inputs: Inputs) -> tuple[RecursionVerdict, Trace, Trace]:
    """The verdict of the traces alone, and those of the small and the large input."""
    __tracebackhide__ = True
    small, large, contrast, watch = inputs

    def judge(method: Method) -> tuple[RecursionVerdict, Trace, Trace]:
        __tracebackhide__ = True
        on_small, on_large = (traced(run, watch, method) for run in (small, large))
        on_contrast = (
            partial(traced, contrast, watch, method) if contrast and method != "quick" else None
        )
        return decide(on_small, on_large, on_contrast, watched=bool(watch)), on_small, on_large

    found = judge("quick")
    if found[0].deepens and not found[0].recursive:
        found = judge("in detail")
    if not found[0].deepens:
        # Earlier tests may have filled a memo. What was taken for one may be a table that the
        # code needs, so an error here is not held against the student.
        with suppress(Exception):
            second = host.current.aside(lambda: judge("without memos"))
            if second[0].recursive:
                found = second
    return found


def switch_off(inputs: Inputs, functions: list[Function]) -> Finding:
    small, large, contrast, watch = inputs
    if contrast and contrast.answer is None:
        ask(contrast)
    other = contrast if contrast and contrast.answer not in (None, large.answer) else small

    def compare_results() -> Results:
        on_other = traced(other, watch, "quick")
        pairs = [(one, same) for one in functions if (same := on_other.find(one))]
        if any(same.results - one.results for one, same in pairs):
            return "differ"
        return "are the same" if pairs else "not reached"

    return check_dependence(
        [function.frames for function in functions],
        watch,
        large,
        other,
        is_contrast=other is contrast,
        is_watched=bool(watch),
        compare_results=compare_results,
    )


def add_finding(evidence: RecursionEvidence, finding: Finding, name: str) -> None:
    tried = f"We ran your code again with {name} switched off, so that its calls did nothing"
    if finding.verdict == "decides":
        evidence.tried = f"{tried}. The answers changed, so they do come from the recursion."
    elif finding.verdict == "idle":
        evidence.recursive = False
        evidence.summary = (
            f"Your answer does not come from your recursion. {tried}, and got the same answers."
        )
    elif finding.verdict in DOUBTS:
        where = f" See {finding.loop.file}, line {finding.loop.line}." if finding.loop else ""
        host.current.attention.append(DOUBTS[finding.verdict].format(name) + where)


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


def name_in(verdict: RecursionVerdict) -> str:
    names = [frame.function for frame in verdict.function.frames] if verdict.function else []
    return next((f"{name}()" for name in names if not name.startswith("<")), "a function of yours")


def summarise(verdict: RecursionVerdict) -> str:
    if verdict.function is None:
        return "Your solution is not recursive: while it ran, no function of yours called itself."
    name = name_in(verdict)
    if verdict.recursive:
        return f"Recursion does the work: {name} goes deeper as the input grows."
    if verdict.deepens:
        return f"Recursion does not do the work: {name} calls itself, but not on the input."
    return f"Recursion does not do the work: {name} calls itself, but no deeper on a large input."
