"""`grader verify`: the checks that show an assignment sound, in their order."""

from collections.abc import Iterator

from grader.assignment import Assignment
from grader.authoring.fake import check_fake
from grader.authoring.remarks import Remark, failures_of
from grader.authoring.solution import check_solution
from grader.authoring.survivors import check_mutants
from grader.authoring.trials import Trials
from grader.authoring.wrong import check_wrong
from grader.authoring.wrong_folder import read_wrong
from grader.errors import InputError
from grader.report.failures import fails_a_gate
from grader.results import SubmissionResult
from grader.text.files import Files, read_files
from grader.text.numbers import out_of
from grader.text.wording import listed


def verify(trials: Trials, *, mutants: bool) -> Iterator[Remark]:
    """Bad input raises at once; the judging is done as the remarks are asked for."""
    solution = read_solution(trials.assignment)
    starter = read_files(trials.assignment.folder / "starter")
    wrong = read_wrong(trials.assignment, solution)

    def remarks() -> Iterator[Remark]:
        first, second, *begun = trials.judge([solution, solution, *filter(None, [starter])])
        yield from check_solution(trials.assignment, solution, first, second)
        if not (first.is_faultless and second.is_faultless):
            yield Remark("note", "The other checks wait until the solution gets full marks.")
            return
        yield check_starter(begun[0]) if begun else Remark("note", "There is no starter/ to try.")
        yield from check_wrong(trials, wrong)
        yield from check_fake(trials, solution, starter)
        if mutants:
            yield from check_mutants(trials, solution)

    return remarks()


def read_solution(assignment: Assignment) -> Files:
    folder = assignment.folder / "solution"
    if solution := read_files(folder):
        return solution
    raise InputError(
        "There is no reference solution to verify the suites with. "
        f"Put your own {listed(assignment.settings.files)} in {folder}."
    )


def check_starter(result: SubmissionResult) -> Remark:
    if result.status == "grader_error":
        return Remark("fault", "The starter meets a grader error.", failures_of(result))
    if result.is_faultless:
        remedy = "Take the answers out of starter/, or test what students are to add."
        return Remark("fault", "The starter gets full marks.", [remedy])
    if fails_a_gate(result):
        headline = "The starter fails a gate, so students begin with this message."
        return Remark("note", headline, failures_of(result))
    earners = [criterion.id for criterion in result.criteria if criterion.score]
    source = f", from {listed(earners)}" if earners else ""
    return Remark("ok", f"The starter gets {out_of(result.score or 0, result.max_score)}{source}.")
