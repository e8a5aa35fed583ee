"""Run what failed in split isolation again beside the student's code, as plain pytest would.

That run can be forged, so it never gives points, and nothing from it reaches the student.
"""

from collections.abc import Collection
from typing import NamedTuple

from grader.judge.criteria.suite.marks import share_earned
from grader.judge.criteria.suite.replay import RUNAWAYS
from grader.judge.criteria.suite.run import SuiteRun
from grader.judge.runner.outcomes import Outcome
from grader.text.wording import counted, one_line, shorten

LONGEST_QUOTE = 200
BY_CHANCE = " That run drew other random numbers, so chance may explain it."


class Opinion(NamedTuple):
    passed: list[str]  # the ids of the tests that did better
    refused: str = ""  # the first thing that the sandbox refused
    was_given: bool = True  # False: such a sandbox could not be started


def second_opinion(run: SuiteRun, positions: Collection[int]) -> Opinion:
    """On the tests at these positions. Those before them run too, for what they leave behind."""
    last = max(positions)
    # One runaway says enough, and each costs a whole time limit.
    runaways = [n for n, one in run.outcomes.items() if ran_away(one) and not one.overran]
    spared = set(runaways) - set([n for n in runaways if n in positions][:1])
    wanted = {run.tests[n].id for n in run.outcomes if n <= last and n not in spared}
    if (again := run.in_shared(lambda test: test.id in wanted)) is None:
        return Opinion([], refusal_in(run), was_given=False)
    second = {again.tests[n].id: outcome for n, outcome in again.outcomes.items()}
    passed = [
        test.id
        for test, first in ((run.tests[n], run.outcomes[n]) for n in positions)
        if share_earned(test, second.get(test.id)) > share_earned(test, first)
    ]
    return Opinion(passed, refusal_in(again) or refusal_in(run))


def on_collection(run: SuiteRun) -> Opinion:
    """Where the suite could not even be loaded with the student's code."""
    if (again := run.in_shared(run.task.wanted, thorough=False)) is None:
        return Opinion([], refusal_in(run), was_given=False)
    passed = [again.tests[n].id for n, one in again.outcomes.items() if one.status == "passed"]
    return Opinion(passed, refusal_in(again) or refusal_in(run))


def refusal_in(run: SuiteRun) -> str:
    """What the sandbox refused before a failure. Split isolation sees only what was raised."""
    refused = ""
    for outcome in filter(None, [run.collection_failure, *run.outcomes.values()]):
        refused = refused or outcome.refused
        if refused and outcome.status == "failed":
            return refused
    return ""


def dispute(passed: list[str], first: Outcome, run: SuiteRun) -> str:
    habits = run.task.habits
    others = f" and {counted(len(passed) - 1, 'other test')}" if passed[1:] else ""
    told = f' ("{_quoted(first.problem.message)}")' if first.problem else ""
    return (
        f"{_quoted(passed[0])}{others} failed in the grader{told}, but passed when run again "
        "beside the student's code, as plain pytest would."
    ) + (BY_CHANCE if habits.suite_draws and habits.student_draws else "")


def after_refusal(label: str, refused: str) -> str:
    return f"{label}: a test failed after the sandbox refused to let the code {_quoted(refused)}."


def ran_away(outcome: Outcome) -> bool:
    return outcome.problem is not None and outcome.problem.cause in RUNAWAYS


def _quoted(text: str) -> str:
    return shorten(one_line(text), LONGEST_QUOTE)
