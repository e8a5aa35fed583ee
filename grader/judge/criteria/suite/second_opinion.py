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

SHARE_OF_TIME_LEFT = 0.5
LONGEST_QUOTE = 200


class Opinion(NamedTuple):
    passed: list[str]  # the ids of the tests that did better
    failed: list[str]
    refused: str  # the first thing that the sandbox refused


def second_opinion(run: SuiteRun, positions: Collection[int]) -> Opinion:
    """On the tests at these positions. Those before them run too, for what they leave behind."""
    last = max(positions)
    # One runaway says enough, and each costs a whole time limit.
    runaways = [n for n, outcome in run.outcomes.items() if _ran_away(outcome)]
    spared = set(runaways) - set([n for n in runaways if n in positions][:1])
    wanted = {run.tests[n].id for n in run.outcomes if n <= last and n not in spared}
    again = run.in_shared(lambda test: test.id in wanted, SHARE_OF_TIME_LEFT * run.seconds_left)
    second = {again.tests[n].id: outcome for n, outcome in again.outcomes.items()}
    passed, failed = [], []
    for test, first in ((run.tests[n], run.outcomes[n]) for n in positions):
        outcome = second.get(test.id)
        if share_earned(test, outcome) > share_earned(test, first):
            passed.append(test.id)
        elif outcome and outcome.status == "failed":
            failed.append(test.id)
    return Opinion(passed, failed, refusal_in(again) or refusal_in(run))


def on_collection(run: SuiteRun) -> Opinion:
    """Where the suite could not even be loaded with the student's code."""
    again = run.in_shared(run.wanted, SHARE_OF_TIME_LEFT * run.seconds_left, thorough=False)
    passed = [again.tests[n].id for n, one in again.outcomes.items() if one.status == "passed"]
    has_failed = again.collection_failure and again.collection_failure.status == "failed"
    return Opinion(passed, [""] if has_failed else [], refusal_in(again) or refusal_in(run))


def refusal_in(run: SuiteRun) -> str:
    """What the sandbox refused before a failure. Split isolation sees only what was raised."""
    refused = ""
    for outcome in filter(None, [run.collection_failure, *run.outcomes.values()]):
        refused = refused or outcome.refused
        if refused and outcome.status == "failed":
            return refused
    return ""


def dispute(passed: list[str], first: Outcome) -> str:
    others = f" and {counted(len(passed) - 1, 'other test')}" if passed[1:] else ""
    told = f' ("{_quoted(first.problem.message)}")' if first.problem else ""
    return (
        f"{_quoted(passed[0])}{others} failed in the grader{told}, but passed when run again "
        "beside the student's code, as plain pytest would."
    )


def after_refusal(label: str, refused: str) -> str:
    return f"{label}: a test failed after the sandbox refused to let the code {_quoted(refused)}."


def _ran_away(outcome: Outcome) -> bool:
    return outcome.problem is not None and outcome.problem.cause in RUNAWAYS


def _quoted(text: str) -> str:
    return shorten(one_line(text), LONGEST_QUOTE)
