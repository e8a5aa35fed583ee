"""What the assignment turned out to hold, so that its author sees what was not picked up."""

from collections.abc import Iterator

from grader.assignment import Assignment, module_name
from grader.authoring.remarks import Remark, first_few
from grader.results import CriterionResult, SubmissionResult
from grader.source.suite_files import HIDDEN_FOLDER, SuiteFiles
from grader.text.files import Files, files_under
from grader.text.wording import counted, listed


def check_files_are_asked_for(assignment: Assignment, solution: Files) -> Iterator[Remark]:
    files = SuiteFiles(assignment)
    imported = files.packages_of(files.suites)
    unlisted = [
        name
        for name in solution
        if name.endswith(".py")
        and name not in assignment.settings.all_files
        and module_name(name) in imported - {*assignment.settings.packages}
    ]
    if unlisted:
        headline = f"A suite imports {listed(unlisted)}, which students are not asked for."
        yield Remark("fault", headline, ["List it under `files`, or under `optional_files`."])


def check_tests_were_found(assignment: Assignment, result: SubmissionResult) -> Iterator[Remark]:
    tested = [criterion for criterion in result.criteria if criterion.tests]
    if tested:
        yield Remark("ok", "These tests ran:", list(map(_tests_of, tested)))
    tests = [test for criterion in tested for test in criterion.tests]
    weighed = (test for one in tested if one.max_score for test in one.tests)
    if unweighted := [test.id for test in weighed if test.max_score == 0]:
        yield Remark("note", "These tests are worth no points:", first_few(unweighted))
    root = assignment.folder
    paths = (file.relative_to(root) for file in files_under(root))
    unread = [
        path.as_posix()
        for path in paths
        if HIDDEN_FOLDER in path.parts and path.suffix in (".py", ".txt", ".in")
    ]
    if unread and not (any(test.hidden for test in tests) or _has_hidden_criteria(assignment)):
        headline = "No test is hidden, though there are these files. Does a criterion name them?"
        yield Remark("note", headline, first_few(unread))


def _has_hidden_criteria(assignment: Assignment) -> bool:
    return any(getattr(one, "hidden", False) for one in assignment.settings.criteria)


def _tests_of(criterion: CriterionResult) -> str:
    hidden = sum(test.hidden for test in criterion.tests)
    return f"{criterion.id}: {counted(len(criterion.tests), 'test')}, {hidden or 'none'} hidden"
