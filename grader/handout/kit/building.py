"""`grader kit`: gather the files, try them out, and only then write them."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from grader.assignment import Assignment, with_isolation
from grader.errors import InputError
from grader.grading.unstored import ask_solution, check_work
from grader.handout.engine import pinned_requirements
from grader.handout.kit import layout
from grader.handout.kit.contents import files_of_assignment, kit_files
from grader.handout.kit.public_files import PublicFiles
from grader.loading import load_assignment
from grader.report.failures import failures
from grader.report.solution_notes import solution_warnings
from grader.results import SolutionCheck, Status, SubmissionResult
from grader.sandbox.machine import Machine
from grader.source.notebooks.files import as_python
from grader.source.suite_files import SuiteFiles
from grader.text.files import Files, read_files, write_files


def write_kit(
    assignment: Assignment,
    folder: Path,
    machine: Machine,
    warn: Callable[[str], None] = lambda text: None,
) -> Files:
    _refuse_if_in_use(folder)
    _refuse_unfit(assignment)
    solution = ask_solution(assignment, machine)
    assignment = with_isolation(assignment, solution)
    files = kit_files(assignment)
    _try_out(assignment, files, machine)
    if existing := next((name for name in files if (folder / name).exists()), ""):
        raise InputError(f"{folder} already holds {existing}. Name a new or empty folder.")
    write_files(folder, files)
    for warning in solution_warnings(solution):
        warn(warning)
    return files


def why_refused(assignment: Assignment, machine: Machine, solution: SubmissionResult) -> str:
    """What `write_kit` would say of an assignment whose isolation has been chosen; or nothing.

    The `solution`'s result with all the tests may spare a run.
    """
    try:
        _refuse_unfit(assignment)
        _try_out(assignment, files_of_assignment(PublicFiles(assignment)), machine, solution)
        if packages := assignment.settings.packages:
            pinned_requirements(packages)
    except InputError as error:
        return str(error)
    return ""


def _refuse_if_in_use(folder: Path) -> None:
    # A fresh repository, with only .git and the like, counts as empty.
    if folder.is_file() or any(not path.name.startswith(".") for path in folder.glob("*")):
        raise InputError(f"{folder} is in use, so nothing was written. Name a new or empty folder.")


def _refuse_unfit(assignment: Assignment) -> None:
    if faults := list(SuiteFiles(assignment).faults(public_only=True)):
        raise InputError(" ".join(faults))
    starter, solution = (
        as_python(read_files(assignment.folder / name)) for name in ("starter", "solution")
    )
    if all(n in starter and starter[n] == solution.get(n) for n in assignment.settings.files):
        raise InputError("starter/ is a copy of solution/. Take out what students are to write.")


def _try_out(
    assignment: Assignment, files: Files, machine: Machine, known: SubmissionResult | None = None
) -> None:
    """The self-test must find the same in the kit as in the whole assignment."""
    prefix = f"{layout.ASSIGNMENT}/"
    samples = [assignment.folder / name for name in ("solution", "starter")]
    if not (work := next(filter(Path.is_dir, samples), None)):
        return
    with tempfile.TemporaryDirectory(prefix="grader-kit-") as name:
        write_files(Path(name), {k: v for k, v in files.items() if k.startswith(prefix)})
        _, in_kit = check_work(load_assignment(Path(name, prefix)), work, machine)
    if known and in_kit.status == "graded" and _verdicts(in_kit) == _public_verdicts(known):
        return
    _, whole = check_work(assignment, work, machine, SolutionCheck())
    if whole.status == "grader_error":
        more = (
            "`grader verify` tells more" if work.name == "solution" else "a solution/ may be enough"
        )
        raise InputError(f"{whole.error} Fix that first; {more}.")
    if _verdicts(in_kit) != _verdicts(whole):
        raise InputError(
            f"With only the public files, the self-test of {work.name}/ goes differently. "
            f"{_first_fault(in_kit)} Public suites must work without hidden/ and solution/, "
            "import their helpers with `import`, and name their files or list them in `data`."
        )


def _verdicts(result: SubmissionResult) -> list[tuple[str, Status]]:
    gates = [(gate.id, gate.status) for gate in result.gates]
    criteria = [(one.id, one.status) for one in result.criteria]
    return gates + criteria + [(t.id, t.status) for one in result.criteria for t in one.tests]


def _public_verdicts(result: SubmissionResult) -> list[tuple[str, Status]]:
    """Those that a self-test of the same faultless work is expected to give."""
    criteria = []
    for one in result.criteria:
        tests = [test for test in one.tests if not test.hidden]
        status = "skipped" if one.tests and not tests else one.status
        criteria.append(replace(one, tests=tests, status=status))
    return _verdicts(replace(result, criteria=criteria))


def _first_fault(result: SubmissionResult) -> str:
    found = [failure.problem.message for one in result.criteria for failure in failures(one)]
    return result.error or next(iter(found), "It runs other tests.")
