"""The reference solution gets full marks, twice alike, and as it does under plain pytest."""

from collections.abc import Iterator

from grader.assignment import Assignment
from grader.assignment.criteria import SuiteCriterion
from grader.authoring.plain_pytest import run_plain_pytest
from grader.authoring.remarks import Remark, failures_of, first_few, problems_of
from grader.errors import GraderError
from grader.report.extra_credit import in_points
from grader.report.failures import still_to_mark
from grader.results import CriterionResult, SubmissionResult
from grader.text.files import Files
from grader.text.numbers import out_of, points
from grader.text.wording import counted

# Plain pytest would not stop these.
RUNAWAY = ("timeout", "memory", "output", "disk")
SHARE = 'set isolation = "shared" on that criterion in assignment.toml'
OWN_COMPARISON = (
    "The grader ignores a student's __eq__ or __lt__ when comparing with a built-in value. If "
    f"students are meant to write such a comparison, {SHARE}."
)


def check_solution(
    assignment: Assignment, solution: Files, first: SubmissionResult, second: SubmissionResult
) -> Iterator[Remark]:
    yield _marks(first)
    if first.status != "graded":
        return
    if first.is_faultless and first.attention:
        headline = 'The solution would be listed under "Needs a look", as may all work like it.'
        yield Remark("note", headline, first_few(first.attention))
    yield _repeatability(first, second)
    if not any(problem.cause in RUNAWAY for _, problem in problems_of(first)):
        yield from _against_plain_pytest(assignment, solution, first)


def _marks(result: SubmissionResult) -> Remark:
    if result.status == "grader_error":
        return Remark("fault", "Grading the solution ends in a grader error.", failures_of(result))
    score = out_of(result.score or 0, result.max_score)
    if not result.is_faultless:
        details = failures_of(result)
        if any(problem.cause == "comparison" for _, problem in problems_of(result)):
            details.append(OWN_COMPARISON)
        fault = "earn all the extra credit" if result.passes_ordinary_work else "pass"
        if result.extra_counted and not result.passes_ordinary_work:
            score += f", of which {points(result.extra_counted)} is extra credit"
        return Remark("fault", f"The solution does not {fault}: it gets {score}.", details)
    if result.extra_earned:
        score += f", with {in_points(result.extra_counted)} of extra credit"
        score += f" (the cap; it earns {points(result.extra_earned)})" if result.over_cap else ""
    unjudged = [f"Not judged here: {one.id}" for one in result.criteria if one.status != "passed"]
    if result.unmarked:
        headline = f"The solution gets full automatic marks, {score}. {still_to_mark(result)}"
        return Remark("ok", headline, unjudged)
    return Remark("ok", f"The solution gets {score}.", unjudged)


def _repeatability(first: SubmissionResult, second: SubmissionResult) -> Remark:
    differences = _differences(_verdicts(first), _verdicts(second), "at first", "the second time")
    if not differences:
        return Remark("ok", "A second run gives the same verdicts.")
    remedy = "Seed what is random, and keep the clock and earlier runs out of the tests."
    details = [*differences, *filter(None, [second.error]), remedy]
    return Remark("fault", "Two runs of the solution differ.", details)


def _verdicts(result: SubmissionResult) -> dict[str, str]:
    verdicts: dict[str, str] = {f"gate {gate.id}": gate.status for gate in result.gates}
    for criterion in result.criteria:
        verdicts[criterion.id] = criterion.status
        verdicts |= {test.id: test.status for test in criterion.tests}
    return verdicts


def _differences(ours: dict[str, str], theirs: dict[str, str], here: str, there: str) -> list[str]:
    return first_few(
        [
            f"{name}: {ours.get(name, 'absent')} {here}, {theirs.get(name, 'absent')} {there}"
            for name in ours | theirs
            if ours.get(name) != theirs.get(name)
        ]
    )


def _against_plain_pytest(
    assignment: Assignment, solution: Files, result: SubmissionResult
) -> Iterator[Remark]:
    judged = {criterion.id: criterion for criterion in result.criteria if criterion.tests}
    suites = [
        criterion
        for criterion in assignment.settings.criteria
        if isinstance(criterion, SuiteCriterion) and criterion.id in judged
    ]
    faults = [
        Remark("fault", f"Plain pytest disagrees on {criterion.id!r}.", details)
        for criterion in suites
        if (details := _disagreement(assignment, solution, criterion, judged[criterion.id]))
    ]
    yield from faults
    if suites and not faults:
        count = sum(test.status != "skipped" for one in suites for test in judged[one.id].tests)
        yield Remark("ok", f"Plain pytest gives the same verdicts on {counted(count, 'test')}.")


def _disagreement(
    assignment: Assignment, solution: Files, criterion: SuiteCriterion, judged: CriterionResult
) -> list[str]:
    try:
        plain = run_plain_pytest(assignment, solution, criterion)
    except GraderError as error:
        return [str(error)]
    # An all-or-nothing criterion stops at its first failure.
    not_run = {test.id for test in judged.tests if test.status == "skipped"}
    ours: dict[str, str] = {test.id: test.status for test in judged.tests if test.id not in not_run}
    theirs = {name: verdict for name, verdict in plain.items() if name not in not_run}
    differences = _differences(ours, theirs, "in the grader", "under plain pytest")
    remedy = "Look for random test names, files missing from `data`, or modules from `packages`."
    if criterion.isolation == "split":
        remedy += f"\nIf the suite must be in the same process as the code, {SHARE}."
    return [*differences, remedy] if differences else []
