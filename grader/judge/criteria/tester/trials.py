"""What runs of a tester show: which methods it calls, and whether it notices a bug."""

from collections.abc import Callable

from grader.judge.criteria.scoring import Verdict
from grader.judge.criteria.tester import TesterCriterion
from grader.judge.criteria.tester.output import TesterOutput
from grader.judge.criteria.tester.runs import TesterRun
from grader.results import Problem
from grader.text.wording import listed

# Runs the tester on one version of the class, within these seconds and this much output.
Trial = Callable[[float, int | None], TesterRun]

# On a bug, a tester hangs or floods when it needs this much more than on the correct class.
SLOWDOWN, SPARE_SECONDS, SPARE_OUTPUT = 3, 0.75, 1 << 18
MORE_RUNS_IF_VARIED = 4
COMPARE = (
    "Add a case where this would show. Compare the result with what you expect, and print "
    "something more only when they differ: printing a result is not testing it."
)


def baseline(correct: Trial, timeout: float, *, repeat: bool) -> tuple[TesterRun, TesterOutput]:
    """The tester's first run on the correct class, or one that ended badly, and all it said."""
    first = correct(timeout, None)
    output = TesterOutput(first.answers)
    output.add(first.lines)
    for number in range(1 + MORE_RUNS_IF_VARIED if repeat and not first.problem else 0):
        if number and not output.varies:
            break
        again = correct(timeout + SPARE_SECONDS + first.seconds, None)
        if again.problem:
            return again, output
        output.add(again.lines)
    return first, output


def detects(bug: Trial, usual: TesterRun, output: TesterOutput) -> bool:
    seconds = SPARE_SECONDS + SLOWDOWN * usual.seconds
    said = []
    for _ in range(2 if output.varies else 1):
        run = bug(seconds, SPARE_OUTPUT + SLOWDOWN * usual.size)
        if run.problem:
            return True
        output.add_answers(run.answers)
        said.append(run.lines)
    return output.is_exceeded_by(said)


def unnoticed(cls: str, kind: str) -> Problem:
    message = f"Your tester did not notice a {cls} with this kind of bug: {kind}"
    return Problem(cause="weak_tests", message=f"{message.rstrip('.')}.", hint=COMPARE)


def coverage(criterion: TesterCriterion, cls: str, run: TesterRun) -> Verdict:
    verdict = Verdict("coverage", f"Calls each method of {cls}", None, criterion.coverage_weight)
    if run.called is None:
        return verdict._replace(tried=False)
    missed = [name for name in criterion.methods if name not in run.called]
    if not missed:
        return verdict
    names = listed((f"{cls if name == '__init__' else name}()" for name in missed), 30)
    hint = f"Call each one yourself. Calls that {cls} makes on itself do not count."
    if not run.called:
        hint = f"{criterion.tester} is run as a program. Make sure that this starts your tests."
    doing = "stopped before it called" if run.problem else "never calls"
    problem = Problem(cause="weak_tests", message=f"Your tester {doing} {names}.", hint=hint)
    return verdict._replace(problem=problem)
