"""Name the beginner's mistake behind a failure, if mending it in a copy of the code shows it is.

This comes after the verdict, in sandboxes of its own, so it cannot change a score.
"""

import contextlib
from collections.abc import Callable, Iterator

from grader.errors import GraderError
from grader.judge.criteria.suite.replay import RUNAWAYS, SHARE_OF_TIME_LEFT
from grader.judge.criteria.suite.run import SuiteRun
from grader.judge.explaining import explain
from grader.judge.runner.outcomes import Collected, Outcome
from grader.results import Problem
from grader.sandbox.clock import clock
from grader.source.mistakes import find_suspects
from grader.source.mistakes.mending import Suspect, mended

MOST_RUNS, MOST_GUESSES, MOST_SECONDS = 12, 6, 10
MOST_TESTS = 60  # the failures among these first ones are explained
MOST_NODES = 50_000
EXPLICABLE = ("wrong_answer", "exception", "missing_name", "comparison", *RUNAWAYS)


def diagnose(run: SuiteRun, is_public: Callable[[Collected], bool]) -> None:
    sources = run.task.sources
    ran = {run.tests[n].id: (run.tests[n], one) for n, one in [*run.outcomes.items()][:MOST_TESTS]}
    failed = {
        id: outcome.problem
        for id, (test, outcome) in ran.items()
        if outcome.problem
        and outcome.problem.cause in EXPLICABLE
        and not outcome.problem.mistake
        and (test.error_text is None if is_public(test) else outcome.reveal)
    }
    if not failed or sum(len(sources.nodes(file)) for file in sources.trees) > MOST_NODES:
        return
    # Each time-out costs a whole time limit, unless it is mended.
    slow = [id for id, (_, one) in ran.items() if one.problem and one.problem.cause == "timeout"]
    wanted = ran.keys() - set(slow[1:])
    likely: dict[str, Suspect] = {}
    for suspect, outcomes in _trials(run, lambda test: test.id in wanted, is_public):
        if suspect.is_a_guess and any(one.status == "failed" for one in outcomes.values()):
            continue
        for id in failed.keys() & outcomes.keys():
            if suspect.only_for not in (None, failed[id].cause):
                continue
            if outcomes[id].status == "passed":
                explain(failed.pop(id), _first_in_its_function(suspect, likely.get(id)))
            elif _goes_further(failed[id], outcomes[id].problem, suspect):
                likely.setdefault(id, suspect)
        if failed.keys() <= {id for id, one in likely.items() if one.is_never_right}:
            break
    for id in failed.keys() & likely.keys():
        explain(failed[id], likely[id])


def _first_in_its_function(suspect: Suspect, earlier: Suspect | None) -> Suspect:
    """A made-up `return` can pass one test by luck, where the real mistake was found already."""
    is_alike = earlier and earlier.place.function == suspect.place.function and earlier.gives_none
    return earlier if earlier and is_alike and suspect.gives_none else suspect


def _trials(
    run: SuiteRun, wanted: Callable[[Collected], bool], is_public: Callable[[Collected], bool]
) -> Iterator[tuple[Suspect, dict[str, Outcome]]]:
    def is_either(test: Collected) -> bool:
        return is_public(test) or wanted(test)

    sources = run.task.sources
    deadline = clock.now() + min(MOST_SECONDS, SHARE_OF_TIME_LEFT * run.seconds_left)
    with contextlib.suppress(RecursionError):  # code that is nested too deeply to look through
        suspects = find_suspects(sources, run.task.sandboxes.files.provided)
        mends = [(one, mend) for one in _nearest_first(suspects, run) for mend in one.mends]
        for suspect, mend in mends[:MOST_RUNS]:
            if (seconds := deadline - clock.now()) <= 0:
                return
            with contextlib.suppress(GraderError, SyntaxError):
                tests = is_either if suspect.is_a_guess else wanted
                again = run.with_files(mended(sources.trees, mend), tests, seconds)
                if again.seconds_left > 0:
                    yield suspect, {again.tests[n].id: one for n, one in again.outcomes.items()}


def _nearest_first(suspects: list[Suspect], run: SuiteRun) -> list[Suspect]:
    problems = [outcome.problem for outcome in run.outcomes.values() if outcome.problem]
    frames = [frame for problem in problems for frame in problem.frames]
    files = {frame.file for frame in frames}
    wrong = [one for one in problems if one.cause not in RUNAWAYS]
    functions = {frame.function for one in wrong if one.actual is None for frame in one.frames}
    has_none = any(problem.actual == "None" for problem in wrong)

    def could_explain(suspect: Suspect) -> bool:
        if suspect.only_for:
            return any(problem.cause == suspect.only_for for problem in problems)
        if suspect.may_be_meant:
            return has_none or suspect.place.function in functions
        return bool(wrong) or not suspect.gives_none

    kept = sorted(
        filter(could_explain, suspects),
        key=lambda one: (not one.is_never_right, one.place.file not in files),
    )
    guesses = [one for one in kept if one.is_a_guess and len(wrong) == len(problems)]
    at_fault, named = {one.function for one in frames}, _named_by_the_suite(run)
    guesses.sort(key=lambda one: [one.place.function not in names for names in (at_fault, named)])
    return [*(one for one in kept if not one.is_a_guess), *guesses[:MOST_GUESSES]]


def _named_by_the_suite(run: SuiteRun) -> frozenset[str]:
    files = run.task.sandboxes.files
    return files.facts_in(files.reached_from(run.task.suites)).names


def _goes_further(before: Problem, after: Problem | None, suspect: Suspect) -> bool:
    """The code has another fault too, so the test still fails, but no longer as it did."""
    if after is None or suspect.needs_a_pass or _evidence(before) == _evidence(after):
        return False
    if suspect.is_never_right:
        return True
    was_stuck = before.cause == "exception" or before.actual == "None"
    is_excused = suspect.gives_none or suspect.place.function in {f.function for f in before.frames}
    return was_stuck and is_excused and after.cause == "wrong_answer" and after.actual != "None"


def _evidence(problem: Problem) -> object:
    """Lines are left out, since they differ in the mended copy."""
    captions = [picture.caption for picture in problem.pictures]
    shown = captions, problem.dialogue
    return problem.cause, problem.message, problem.actual, problem.call, problem.check, shown
