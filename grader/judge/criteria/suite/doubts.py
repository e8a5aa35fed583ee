"""Settle the outcomes for which either the student or the suite may be at fault."""

from grader.judge.criteria.suite import second_opinion
from grader.judge.criteria.suite.run import COLLECTION, SuiteRun
from grader.judge.runner.outcomes import Outcome
from grader.results import Problem, SolutionRun
from grader.source.skips import is_fixed_skip

NOT_FOLLOWED = "Your code did not pass this test, and the grader could not follow it to say why."
PLAINLY_THEIRS = ("missing_name", "exception")
TRY_SHARED = '. If it passes under plain pytest, try isolation = "shared".'


def settle_doubts(run: SuiteRun, solution: SolutionRun | None, attention: list[str]) -> None:
    """`solution` is how the reference solution fared on this criterion, if there is one."""
    seen: set[int] = set()
    while fresh := {n: one for n, one in run.all_outcomes.items() if n not in seen}:
        seen |= fresh.keys()
        stopped_it = [one for one in fresh.values() if run.task.is_ended_by(one)]
        for position, outcome in fresh.items():
            test = "" if position == COLLECTION else run.tests[position].id
            if _is_excused(run, position, outcome, solution):
                outcome.status = "excused"
            elif solution is None:
                _weigh_alone(run, outcome, attention)
            elif outcome.status == "error" and test not in solution.failed:
                _settle_error(run, position, outcome, attention)
        # What no longer ends the criterion must not keep the later tests from running.
        if (
            stopped_it
            and not any(map(run.task.is_ended_by, stopped_it))
            and COLLECTION not in fresh
        ):
            run.run()


def _is_excused(
    run: SuiteRun, position: int, outcome: Outcome, solution: SolutionRun | None
) -> bool:
    if position == COLLECTION or not outcome.problem or outcome.problem.cause != "skipped":
        return False
    test = run.tests[position]
    if solution and test.id in solution.skipped:
        return True
    file, line = outcome.place or (test.suite, 0)
    sandboxes = run.task.sandboxes
    return file == test.suite and is_fixed_skip(
        sandboxes.files.text(sandboxes.assignment.folder / file), test.name, line
    )


def _weigh_alone(run: SuiteRun, outcome: Outcome, attention: list[str]) -> None:
    """With no solution to ask. An earlier failure may have left a later test no data."""
    failures = [one for one in run.outcomes.values() if one.status == "failed"]
    if outcome.doubt and outcome.suite_suspected and failures[:1] == [outcome]:
        outcome.status, outcome.error = "error", outcome.doubt
    elif outcome.status == "error" and outcome.problem and not run.task.is_shared:
        outcome.error += TRY_SHARED
    elif outcome.doubt and outcome.problem and outcome.problem.cause not in PLAINLY_THEIRS:
        attention.append(f"This may not be the student's fault: {outcome.doubt}")


def _settle_error(run: SuiteRun, position: int, outcome: Outcome, attention: list[str]) -> None:
    """The solution met no error here, so wrong work must not trade its zero for one."""
    if outcome.problem:
        if not _breaks_on_the_solution_now(run, position):
            outcome.status = "failed"
    elif outcome.unsupported:
        if position == COLLECTION:
            opinion = second_opinion.on_collection(run)
        else:
            opinion = second_opinion.second_opinion(run, [position])
        if opinion.was_given and not opinion.passed:
            outcome.status = "failed"
            outcome.problem = Problem(cause="wrong_answer", message=NOT_FOLLOWED)
            attention.append(f"A test fails beside the student's code too. Here: {outcome.error}")


def _breaks_on_the_solution_now(run: SuiteRun, position: int) -> bool:
    """A suite that raised before it had seen any answer may be one that works only at times."""
    wanted = {run.tests[n].id for n in run.outcomes if n <= position}
    again = run.on_solution(lambda test: test.id in wanted)
    return any(one.status in ("failed", "error") for one in again.all_outcomes.values())
