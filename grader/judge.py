"""Judge one submission: the gates, then each criterion in the rubric's order."""

import time
from collections.abc import Iterator

from grader.assignment import Criterion
from grader.assignment.criteria import SuiteCriterion
from grader.bench import Bench
from grader.checks.case import Case
from grader.checks.import_gates import check_imports
from grader.checks.static_gates import forbidden_names, opened_files
from grader.checks.style import check_style
from grader.checks.suite.check import SuiteCheck
from grader.criteria.answers import AnswersCriterion
from grader.criteria.conventions import ConventionsCriterion
from grader.criteria.manual import ManualCriterion
from grader.criteria.structure import StructureCriterion
from grader.criteria.style import StyleCriterion
from grader.criteria.tester import TesterCriterion
from grader.errors import GraderError
from grader.intake.partners import declaration
from grader.results import CriterionResult, GateResult, Problem, Status, SubmissionResult, total
from grader.source.student_code import Sources, read_sources
from grader.submission import Submission
from grader.text.wording import listed

RUNS_CODE = (SuiteCriterion, TesterCriterion, StructureCriterion)
BY_HAND = "Your instructor marks this."
UNREADABLE = "system could not open"
GATED = "A basic requirement is not met."
# Of a submission's time, what is kept back to end its sandbox and write its report.
RESERVED_SHARE, LEAST_RESERVED_SECONDS = 0.02, 1


def judge(submission: Submission, bench: Bench, *, public_only: bool = False) -> SubmissionResult:
    assignment = bench.assignment
    declared = declaration(submission, assignment.settings.pairs)
    # A partner's file with no code is not a zero. `grader.final` finds whose score it takes.
    is_missing = submission.empty or (declared is not None and not declared.has_work)
    result = SubmissionResult(
        id=submission.id,
        status="missing" if is_missing else "graded",
        score=None,
        max_score=assignment.max_score,
        notes=submission.notes,
        confinement=list(bench.machine.layers),
        declaration=declared,
    )
    for problem in submission.problems:
        if UNREADABLE in problem.message:  # the machine's fault, such as a file's mode
            raise GraderError(problem.message)
    if is_missing:
        return result
    timed = [one for one in assignment.settings.criteria if isinstance(one, RUNS_CODE)]
    clock = Clock(bench.limits.submission_seconds, parts=len(timed) + 1)
    sources = read_sources(submission, assignment)
    result.gates = list(pass_gates(submission, sources, bench, clock))
    forfeit = GATED if any(gate.status == "failed" for gate in result.gates) else ""
    case = Case(submission, sources, bench, public_only, result.attention)
    for criterion in assignment.settings.criteria:
        if forfeit:
            result.criteria.append(unjudged(criterion, "skipped", forfeit))
            continue
        try:
            judged = check(criterion, case, clock)
        except GraderError as error:
            result.status = "grader_error"
            result.error = f"{result.error}\nCriterion {criterion.id!r}: {error}".strip()
            judged = unjudged(criterion, "error")
        result.criteria.append(judged)
        if criterion.required and judged.status == "failed":
            forfeit = f"{criterion.label} must pass first."
    result.sources = sources.texts | sources.shown
    result.attention = list(dict.fromkeys(result.attention))
    if result.status == "graded":
        result.score = total(criterion.score for criterion in result.criteria)
    return result


class Clock:
    """Shares out a submission's time, so that no part can use up what the later ones need."""

    def __init__(self, seconds: float, parts: int) -> None:
        seconds -= min(seconds / 2, max(LEAST_RESERVED_SECONDS, RESERVED_SHARE * seconds))
        self._end = time.monotonic() + seconds
        self._kept_for_each = seconds / parts / 2
        self._parts_left = parts

    def next_deadline(self) -> float:
        self._parts_left -= 1
        return self._end - self._parts_left * self._kept_for_each


def pass_gates(
    submission: Submission, sources: Sources, bench: Bench, clock: Clock
) -> Iterator[GateResult]:
    rules = bench.assignment.settings.gates
    yield gate("files", "The files are there", submission.problems)
    yield gate("compiles", "The code compiles", sources.problems, checked=not submission.problems)
    readable = not submission.problems and not sources.problems
    at_import: list[Problem] = []
    at_signatures: list[Problem] = []
    forbidden = forbidden_names(sources, rules.forbidden_names) if readable else []
    opened = opened_files(sources) if readable and not rules.may_open_files else []
    # Code that breaks these rules often fails to import for that very reason: one cause.
    runnable = readable and not forbidden and not opened
    if runnable:
        bench.stage(submission.files)
        at_import, at_signatures = check_imports(bench, clock.next_deadline())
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


def check(criterion: Criterion, case: Case, clock: Clock) -> CriterionResult:
    match criterion:
        case StyleCriterion():
            return check_style(criterion, case.sources)
        case SuiteCriterion():
            deadline = clock.next_deadline()
            return SuiteCheck(
                criterion, case.bench, case.sources, deadline, case.public_only, case.attention
            ).result()
        case TesterCriterion():
            from grader.checks.tester.check import check_tester

            return check_tester(criterion, case, clock.next_deadline())
        case StructureCriterion():
            from grader.checks.structure.check import check_structure

            return check_structure(criterion, case, clock.next_deadline())
        case ConventionsCriterion():
            from grader.checks.conventions.check import check_conventions

            return check_conventions(criterion, case)
        case AnswersCriterion():
            from grader.checks.answers import check_answers

            return check_answers(criterion, case)
        case ManualCriterion():
            return unjudged(criterion, "unmarked", BY_HAND)


def unjudged(criterion: Criterion, status: Status, reason: str = "") -> CriterionResult:
    return CriterionResult(
        id=criterion.id,
        title=criterion.label,
        status=status,
        score=0,
        max_score=criterion.max_score,
        reason=reason,
    )
