"""`grader verify`: the checks that show an assignment sound, in their order."""

from collections.abc import Iterator

from grader.assignment import Assignment
from grader.authoring.fake import check_fake
from grader.authoring.inventory import check_files_are_asked_for, check_tests_were_found
from grader.authoring.remarks import Remark, failures_of
from grader.authoring.solution import check_solution
from grader.authoring.survivors import check_mutants
from grader.authoring.verifier import Verifier
from grader.authoring.without_extra import check_without_extra
from grader.authoring.wrong import check_wrong
from grader.authoring.wrong_folder import read_wrong
from grader.errors import InputError
from grader.grading.unstored import ask_solution
from grader.handout.kit.building import why_refused
from grader.intake import take_in
from grader.report.failures import fails_a_gate
from grader.report.solution_notes import shared_note
from grader.results import SubmissionResult
from grader.source.notebooks.files import notebooks_in
from grader.submission import Entry
from grader.text.files import Files, read_files
from grader.text.notebook_names import python_name
from grader.text.numbers import out_of
from grader.text.wording import listed


def verify(verifier: Verifier, *, mutants: bool) -> Iterator[Remark]:
    """Bad input raises at once; the judging is done as the remarks are asked for."""
    solution = read_solution(verifier.assignment)
    starter = read_files(verifier.assignment.folder / "starter")
    wrong = read_wrong(verifier.assignment, solution)

    def remarks(verifier: Verifier) -> Iterator[Remark]:
        check = ask_solution(verifier.assignment, verifier.machine)
        unlisted = list(check_files_are_asked_for(verifier.assignment, solution))
        if unlisted and (check.shared or check.faults):  # or else the suite finds it by itself
            yield from unlisted
            return
        if check.shared:
            headline, *details = shared_note(check)
            yield Remark("note", headline, details)
        verifier = verifier.following(check)
        first, second, *begun = verifier.judge([solution, solution, *filter(None, [starter])])
        if check.lacked:  # plain pytest would only find that again
            yield Remark("fault", "The solution does not pass.", check.faults[:1])
            return
        yield from check_solution(verifier.assignment, solution, first, second)
        yield from check_notebooks(solution, starter, first)
        if not (first.is_faultless and second.is_faultless):
            waiting = "The other checks wait until the solution gets full marks."
            if first.passes_ordinary_work and second.passes_ordinary_work:
                waiting = "The other checks wait until the solution earns the extra credit too."
            yield Remark("note", waiting, check.faults)
            return
        yield from check_tests_were_found(verifier.assignment, first)
        yield check_starter(begun[0]) if begun else Remark("note", "There is no starter/ to try.")
        yield from check_without_extra(verifier, solution)
        yield from check_wrong(verifier, wrong)
        yield from check_fake(verifier, solution, starter)
        yield check_kit(verifier, first)
        if mutants:
            yield from check_mutants(verifier, solution)

    return remarks(verifier)


def read_solution(assignment: Assignment) -> Files:
    folder = assignment.folder / "solution"
    if solution := read_files(folder):
        # Beside a notebook that is asked for, an exported script would not be graded.
        exported = {python_name(name) for name in assignment.settings.notebooks if name in solution}
        kept = {name: data for name, data in solution.items() if name not in exported}
        return _in_place(kept, assignment)
    files = listed(map(assignment.settings.asked_as, assignment.settings.files))
    raise InputError(f"There is no reference solution to run. Put your own {files} in {folder}.")


def _in_place(solution: Files, assignment: Assignment) -> Files:
    """Intake finds work in a nested folder, and plain pytest and the mutants must find it too."""
    if all(name in solution for name in assignment.settings.files) or notebooks_in(solution):
        return solution
    found = take_in(Entry("solution", assignment.folder / "solution"), assignment).files
    has_moved = any(name in found.keys() - solution.keys() for name in assignment.settings.files)
    return found if has_moved else solution


def check_notebooks(solution: Files, starter: Files, result: SubmissionResult) -> Iterator[Remark]:
    if notebooks_in(solution) and result.notes:
        yield Remark("note", "The solution's notebook was graded with these notes:", result.notes)
    if shown := [name for name, one in notebooks_in(starter).items() if one.has_outputs]:
        advice = "Students will see them. If they come from the solution, clear them."
        yield Remark("note", f"starter/ has saved outputs, in {listed(shown)}.", [advice])


def check_kit(verifier: Verifier, solution: SubmissionResult) -> Remark:
    """A note, since a course need not hand out a kit."""
    if refusal := why_refused(verifier.assignment, verifier.machine, solution):
        return Remark("note", "`grader kit` would refuse this assignment.", [refusal])
    return Remark("ok", "A kit can be built from the public files.")


def check_starter(result: SubmissionResult) -> Remark:
    if result.status == "grader_error":
        return Remark("fault", "Grading the starter ends in a grader error.", failures_of(result))
    if result.is_faultless or (result.max_score and result.passes_ordinary_work):
        remedy = "Take the answers out of starter/, or test what students are to add."
        return Remark("fault", "The starter gets full marks.", [remedy])
    if fails_a_gate(result):
        headline = "The starter fails a gate, so students begin with this message."
        return Remark("note", headline, failures_of(result))
    earners = [criterion.id for criterion in result.criteria if criterion.score]
    source = f", from {listed(earners)}" if earners else ""
    return Remark("ok", f"The starter gets {out_of(result.score or 0, result.max_score)}{source}.")
