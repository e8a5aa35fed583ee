"""Does the answer depend on the recursion? Switch the recursion off, and see."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from grader.probes.knock_out import StandIn
from grader.probes.outlines import FEW, plain_copy
from grader.results import Frame
from grader.testing import host
from grader.testing.failures import ask

CONSTANTS: tuple[StandIn, ...] = ("true", "false", "none", "empty")
# What the recursion itself gives on the contrast, beside what it gives on the large input.
Results = Literal["differ", "are the same", "not reached"]


class Input:
    """One of the suite's callables, and what it last returned."""

    def __init__(self, run: Callable[[], object]) -> None:
        self.run = run
        self.answer: list[object] | None = None  # None for an object, which cannot be compared

    def __call__(self) -> None:
        __tracebackhide__ = True
        self.answer = plain_copy([self.run()])


class Trial(Struct):
    """What the sandbox says of one run with the recursion switched off."""

    times_off: int = 0
    ran_away: bool = False
    turns: int = 0  # of the loop that went round most often in one go
    loop: tuple[str, int, str, int] | None = None
    only_returns: bool = False  # the recursion has no other effect
    # These are known only from a run with the stand-in "unusable".
    reuses_objects: bool = False  # so it may have read what an earlier run left in them
    is_function_of_data: bool = False  # one call that takes and gives plain data, and is silent
    is_worked_out: bool = False
    is_right: bool = False  # the answer is as before; the judge's own finding

    @property
    def long_loop(self) -> Frame | None:
        if self.loop is None or self.turns <= FEW:
            return None
        file, line, function, last = self.loop
        return Frame(file, line, function, last_line=last)


class Finding(NamedTuple):
    # "can do without": some constant can take its place, which alone settles nothing.
    verdict: Literal["untried", "decides", "can do without", "idle", "in doubt", "failed to try"]
    loop: Frame | None = None


class KnockedOut:
    def __init__(self, probe: Any) -> None:
        self._probe = probe

    def trial(self, given: Input, stand_in: StandIn) -> Trial:
        self._probe.start(stand_in)
        try:
            answer = ask(lambda: plain_copy([given.run()]))
        finally:
            described = self._probe.stop()
        trial = msgspec.convert(described, Trial)
        trial.is_right = answer is not None and answer == given.answer and not trial.ran_away
        return trial


@contextlib.contextmanager
def knocked_out(cycles: Sequence[list[Frame]], watch: Sequence[object]) -> Iterator[KnockedOut]:
    places = tuple(tuple((at.file, at.line, at.function) for at in cycle) for cycle in cycles)
    probe = host.current.knock_out(places, watch)
    try:
        yield KnockedOut(probe)
    finally:
        probe.close()


def longest_loop(large: Input, watch: Sequence[object]) -> Frame | None:
    def find() -> Frame | None:
        with knocked_out([], watch) as code:
            return code.trial(large, "none").long_loop

    return ask(find)


def check_dependence(
    cycles: Sequence[list[Frame]],
    watch: Sequence[object],
    large: Input,
    other: Input,
    *,
    is_contrast: bool,
    is_watched: bool,
    compare_results: Callable[[], Results],
) -> Finding:
    """`other` is the contrast, or else the small input. Both have been run as they are."""
    if None in (large.answer, other.answer) or large.answer == other.answer:
        return Finding("untried")

    def run_trials() -> Finding:
        with knocked_out(cycles, watch) as code:
            return _from_trials(code, large, other, is_contrast)

    finding: Finding = ask(run_trials, Finding("failed to try"))
    if finding.verdict != "can do without":
        return finding
    # A constant is right by luck if the contrast differs at its very start.
    results = ask(compare_results, "differ")
    if finding.loop and is_watched and results != "differ":
        return Finding("idle", finding.loop)
    is_suspect = finding.loop or results == "are the same"
    return Finding("in doubt" if is_suspect else "decides", finding.loop)


def _from_trials(code: KnockedOut, large: Input, other: Input, is_contrast: bool) -> Finding:
    harmless = []  # the trials on the large input, of the stand-ins that change neither answer
    for stand_in in CONSTANTS:
        trial = code.trial(large, stand_in)
        if trial.is_right and not trial.times_off:  # the answer came from a memo
            return Finding("untried")
        if trial.is_right and code.trial(other, stand_in).is_right:
            harmless.append(trial)
        elif trial.ran_away or not is_contrast:
            return Finding("decides")
    loop = next(filter(None, (trial.long_loop for trial in harmless)), None)
    if len(harmless) < len(CONSTANTS):
        return Finding("can do without" if harmless else "decides", loop)
    trial = code.trial(large, "unusable")
    if is_contrast or (trial.is_right and code.trial(other, "unusable").is_right):
        return Finding("idle" if _is_surely_idle(trial, is_contrast) else "in doubt", loop)
    return Finding("decides")


def _is_surely_idle(trial: Trial, is_contrast: bool) -> bool:
    """What the recursion returns is ignored. Could it be there for some other effect?"""
    if is_contrast:
        return trial.only_returns or not trial.reuses_objects
    return trial.is_function_of_data and (trial.only_returns or trial.is_worked_out)
