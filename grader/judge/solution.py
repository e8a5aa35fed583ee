"""Judge the reference solution before any student, to find the faults that are not theirs."""

from collections.abc import Mapping
from dataclasses import replace

from grader.assignment.cases import CasesCriterion
from grader.assignment.criteria import BaseCriterion, SuiteCriterion
from grader.errors import GraderError
from grader.intake import take_in
from grader.judge.case import Case
from grader.judge.cells import Pointer
from grader.judge.criteria import kind_of
from grader.judge.criteria.suite.solution import ask_solution
from grader.judge.forfeits import faults_under
from grader.judge.gates import pass_gates
from grader.judge.limitations import undeclared_files, unlisted_packages
from grader.judge.rubric import Clock, clock_for, failed_parts
from grader.judge.sandboxes import SandboxFactory
from grader.judge.solution_faults import describe, fault_of, mistyped_files
from grader.results import CriterionResult, Problem, SolutionCheck, SolutionRun
from grader.source.student_code import read_sources
from grader.submission import Entry
from grader.text.files import files_under
from grader.text.wording import listed

NEEDED_TO_RUN = ("files", "compiles", "imports")

Settled = Mapping[str, SolutionRun | None]  # the criteria that it is known to pass, by their ids


def check_solution(
    sandboxes: SandboxFactory, *, public_only: bool = False, settled: Settled | None = None
) -> SolutionCheck:
    """With `public_only`, the hidden suites still run: they too decide the isolation."""
    assignment = sandboxes.assignment
    if not files_under(assignment.folder / "solution"):
        return SolutionCheck()
    submission = take_in(Entry("solution", assignment.folder / "solution"), assignment)
    case = Case(submission, read_sources(submission, assignment), sandboxes, public_only, [])
    _stand_in_for_documents(case)
    check, clock = SolutionCheck(present=True), clock_for(sandboxes)
    for gate in pass_gates(replace(case, deadline=clock.next_deadline())):
        for problem in gate.problems[:1]:
            where = f'the gate "{gate.title}"'
            check.gates[gate.id] = fault_of(where, describe(problem), problem, case)
    stand_alone = assignment.settings.gates.scope == "criterion"
    if stand_alone or check.gates.keys().isdisjoint(NEEDED_TO_RUN):
        sandboxes.stage(submission.files)  # a rule for students may have kept the gates from it
        _ask_criteria(case, clock, check, settled or {})
    if check.faults:
        check.lacked = [*unlisted_packages(case), *undeclared_files(case)]
    return Pointer(submission, assignment.settings).within(check)


def _stand_in_for_documents(case: Case) -> None:
    """An instructor's folder often holds the code alone, with no README or written answers."""
    submission = case.submission
    missing = [file for file in case.assignment.settings.files if file not in submission.files]
    if missing and not any(
        file.endswith(".py") or file in mistyped_files(case) for file in missing
    ):
        submission.files |= dict.fromkeys(missing, b"")
        submission.problems = []


def _ask_criteria(case: Case, clock: Clock, check: SolutionCheck, settled: Settled) -> None:
    for criterion in case.assignment.settings.criteria:
        kind = kind_of(criterion)
        timed = replace(case, deadline=clock.next_deadline()) if kind.runs_code else case
        faults = [one for one in faults_under(criterion, case) if one.gate in NEEDED_TO_RUN]
        if faults:  # asking would blame the assignment for every student who fails there
            why = faults[0].problem.message
            check.warnings.append(f"The solution was not tried on {criterion.id!r}. {why}")
        elif criterion.id in settled:
            if run := settled[criterion.id]:
                check.criteria[criterion.id] = run
        elif isinstance(criterion, SuiteCriterion):
            check.criteria[criterion.id] = ask_solution(criterion, timed)
        elif not case.public_only and not kind.by_hand:
            _ask_other_kind(criterion, timed, check)


def _ask_other_kind(criterion: BaseCriterion, case: Case, check: SolutionCheck) -> None:
    kind = kind_of(criterion)
    try:
        result = kind.load_check()(criterion, case)
    except GraderError as error:  # students meet it themselves
        check.warnings.append(f"The reference solution has an error in {criterion.id!r}: {error}")
        return
    if not failed_parts(result):
        return
    problem = _first_problem(result)
    cause = describe(problem) if problem else _first_finding(result)
    if kind.runs_code and not kind.is_about_style:
        failed = failed_parts(result)
        if isinstance(criterion, CasesCriterion):
            is_wrong = problem and problem.cause == "wrong_answer"
            cause = f"{listed(failed, 4)}: {cause} {kind.remedy if is_wrong else ''}".strip()
        fault = fault_of(repr(criterion.id), cause, problem, case)
        check.criteria[criterion.id] = SolutionRun(failed=failed, fault=fault)
    else:
        check.warnings.append(f"The reference solution loses points for {criterion.id!r}: {cause}")


def _first_problem(result: CriterionResult) -> Problem | None:
    of_tests = (test.staff_problem or test.problem for test in result.tests)
    return None if result.findings else next(filter(None, [*result.problems, *of_tests]), None)


def _first_finding(result: CriterionResult) -> str:
    found = (f"{one.file}, line {one.line}: {one.code} {one.message}." for one in result.findings)
    return next(found, "it does not pass.")
