"""The gates: what a submission must meet before any of it earns points."""

from collections.abc import Iterator

from grader.judge.case import Case
from grader.judge.gates.imports import check_imports
from grader.judge.gates.static import forbidden_names, opened_files, own_namesakes
from grader.results import GateResult, Problem, Status
from grader.text.wording import listed


def pass_gates(case: Case) -> Iterator[GateResult]:
    submission, sources, rules = case.submission, case.sources, case.assignment.settings.gates
    yield gate("files", "The files are there", submission.problems)
    yield gate("compiles", "The code compiles", sources.problems, checked=not submission.problems)
    readable = not submission.problems and not sources.problems
    at_import: list[Problem] = []
    at_signatures: list[Problem] = []
    forbidden = forbidden_names(sources, rules.forbidden_names) if readable else []
    if forbidden and (own := own_namesakes(sources, rules.forbidden_names)):
        case.attention.append(f"{listed(own)} is forbidden, but here it may mean something else.")
    opened = opened_files(sources) if readable and not rules.may_open_files else []
    # Code that breaks these rules often fails to import for that very reason: one cause.
    runnable = readable and not forbidden and not opened
    if runnable:
        case.sandboxes.stage(submission.files)
        at_import, at_signatures, refused = check_imports(case.sandboxes, case.deadline)
        if refused:
            case.attention.append("The code could not be imported after a refusal by the sandbox.")
    if rules.forbidden_names:
        title = f"{listed(rules.forbidden_names)} is not used"
        yield gate("forbidden_names", title, forbidden, checked=readable)
    if not rules.may_open_files:
        yield gate("opens_no_files", "The code opens no files", opened, checked=readable)
    yield gate("imports", "The code can be imported", at_import, checked=runnable)
    if rules.signatures:
        title = "Names and parameters are as asked"
        yield gate("signatures", title, at_signatures, checked=runnable and not at_import)


def gate(id: str, title: str, problems: list[Problem], *, checked: bool = True) -> GateResult:
    status: Status = "failed" if problems else "passed" if checked else "skipped"
    return GateResult(id=id, title=title, status=status, problems=problems)
