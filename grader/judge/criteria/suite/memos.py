"""A memo that earlier tests have filled can keep a recursive function from calling itself."""

from grader.judge.criteria.suite.run import SuiteRun
from grader.judge.runner.outcomes import Outcome


def trace_afresh(run: SuiteRun) -> None:
    """Give each test that saw no recursion at all another try, with no test before it."""
    tried: set[int] = set()
    while unseen := [n for n, one in run.outcomes.items() if n not in tried and _saw_none(one)]:
        tried.update(unseen)
        was_decided = run.is_decided
        for position in unseen:
            if len(run.leading_to(position)) > 1:
                again = run.alone(run.tests[position])
                if again and again.status == "passed":
                    run.outcomes[position] = again
        if was_decided and not run.is_decided:
            run.run()


def _saw_none(outcome: Outcome) -> bool:
    is_refused = outcome.problem is not None and outcome.problem.cause == "not_recursive"
    return is_refused and not any(evidence.cycle for evidence in outcome.recursion[-1:])
