"""Judge one submission: the gates, then each criterion in the rubric's order."""

from dataclasses import replace

from grader.assignment import with_isolation
from grader.assignment.criteria import BaseCriterion
from grader.errors import GraderError
from grader.intake.partners import declaration
from grader.judge.case import Case
from grader.judge.cells import point_at_cells
from grader.judge.criteria import kind_of
from grader.judge.criteria.scoring import unjudged
from grader.judge.explaining import point_at_causes
from grader.judge.forfeits import blame_faults, faults_under, forfeited, forfeiting_fault
from grader.judge.gate_doubts import gate_disputes
from grader.judge.gates import pass_gates
from grader.judge.known_good import require_working_sandbox
from grader.judge.limitations import (
    failures_in_running,
    undeclared_files,
    unlisted_packages,
    withheld_from,
)
from grader.judge.reuse import Reuse
from grader.judge.sandboxes import SandboxFactory
from grader.results import CriterionResult, SolutionCheck, SolutionRun, SubmissionResult, total
from grader.sandbox.clock import clock
from grader.source.student_code import read_sources
from grader.submission import Submission

GATED = "A basic requirement is not met."
# Of a submission's time, what is kept back to end its sandbox and write its report.
RESERVED_SHARE, LEAST_RESERVED_SECONDS = 0.02, 1


class Clock:
    """Shares out a submission's time, so that no part can use up what the later ones need."""

    def __init__(self, seconds: float, parts: int) -> None:
        seconds -= min(seconds / 2, max(LEAST_RESERVED_SECONDS, RESERVED_SHARE * seconds))
        self._end = clock.now() + seconds
        self._kept_for_each = seconds / parts / 2
        self._parts_left = parts

    def next_deadline(self) -> float:
        self._parts_left -= 1
        return self._end - self._parts_left * self._kept_for_each

    def skip(self, criterion: BaseCriterion) -> None:
        self._parts_left -= kind_of(criterion).runs_code


def judge(
    submission: Submission,
    sandboxes: SandboxFactory,
    *,
    public_only: bool = False,
    solution: SolutionCheck | None = None,
    second_opinions: bool = False,
    reuse: Reuse | None = None,
) -> SubmissionResult:
    """`solution` is what `check_solution` found."""
    if submission.system_error:
        raise GraderError(submission.system_error)
    assignment = sandboxes.assignment
    declared = declaration(submission, assignment.settings.pairs)
    # A partner's file with no code is not a zero: the review finds whose score it takes.
    is_missing = submission.empty or (declared is not None and not declared.has_work)
    result = SubmissionResult(
        id=submission.id,
        status="missing" if is_missing else "graded",
        score=None,
        max_score=assignment.max_score,
        notes=submission.notes,
        repaired=submission.repaired,
        confinement=list(sandboxes.machine.layers),
        declaration=declared,
        extra_credit_cap=assignment.settings.cap,
    )
    if is_missing:
        return result
    clock, sources = clock_for(sandboxes), read_sources(submission, assignment)
    case = Case(
        submission,
        sources,
        sandboxes,
        public_only,
        result.attention,
        solution=solution or SolutionCheck(),
        second_opinions=second_opinions,
        disputes=result.disputes,
        judged=result.criteria,
        reuse=reuse,
    )
    if reuse:
        reuse.note_work(submission)
    result.gates = list(pass_gates(replace(case, deadline=clock.next_deadline())))
    _judge_criteria(case, clock, result)
    if result.gates and not result.is_faultless:
        if not (reuse and reuse.is_all_from_before):
            require_working_sandbox(sandboxes)
        _weigh_what_was_withheld(case, result)
        if second_opinions and result.status == "graded":
            result.disputes += gate_disputes(case, result.gates)
        point_at_causes(result, sources)
    result.sources = sources.texts | sources.shown
    result.attention = list(dict.fromkeys([*result.disputes, *result.attention]))
    point_at_cells(result, submission, assignment.settings)
    if result.status == "graded":
        result.score = total([*(one.score for one in result.criteria), -result.over_cap])
    return result


def clock_for(sandboxes: SandboxFactory) -> Clock:
    timed = sum(kind_of(one).runs_code for one in sandboxes.assignment.settings.criteria)
    return Clock(sandboxes.limits.submission_seconds, parts=timed + 1)


def _judge_criteria(case: Case, clock: Clock, result: SubmissionResult) -> None:
    failed_gates = [gate.id for gate in result.gates if gate.status == "failed"]
    for fault in filter(None, map(case.solution.gates.get, failed_gates)):
        _add_error(result, fault)
    stand_alone = case.assignment.settings.gates.scope == "criterion"
    forfeit = GATED if failed_gates and not stand_alone else ""
    for criterion in with_isolation(case.assignment, case.solution).settings.criteria:
        if forfeit and not (stand_alone and kind_of(criterion).by_hand):
            result.criteria.append(unjudged(criterion, "skipped", forfeit))
            continue
        judged = _judge_criterion(criterion, case, clock, result)
        result.criteria.append(judged)
        if criterion.required and judged.status == "failed":
            forfeit = f"{criterion.label} must pass first."


def _judge_criterion(
    criterion: BaseCriterion, case: Case, clock: Clock, result: SubmissionResult
) -> CriterionResult:
    if fault := forfeiting_fault(criterion, case):
        clock.skip(criterion)
        return forfeited(criterion, fault, case)
    try:
        judged = check(criterion, case, clock)
    except GraderError as error:
        _add_error(result, f"Criterion {criterion.id!r}: {error}")
        return unjudged(criterion, "error")
    solution = case.solution.criteria.get(criterion.id, SolutionRun())
    if not set(solution.failed).isdisjoint(failed_parts(judged)):
        _add_error(result, solution.fault)
        return unjudged(criterion, "error")
    blame_faults(judged, faults_under(criterion, case), case)
    return judged


def _weigh_what_was_withheld(case: Case, result: SubmissionResult) -> None:
    if result.status != "graded" or not (failures := failures_in_running(result)):
        return
    lacked = case.solution.lacked
    if lacked and not {*unlisted_packages(case), *undeclared_files(case)}.isdisjoint(lacked):
        _add_error(result, case.solution.faults[0])
    else:
        result.attention += withheld_from(case, failures)


def _add_error(result: SubmissionResult, error: str) -> None:
    result.status, result.error = "grader_error", f"{result.error}\n{error}".strip()


def failed_parts(result: CriterionResult) -> list[str]:
    """The ids of the tests that failed, or "" where the failure belongs to none."""
    if result.status != "failed":
        return result.failed_extra_tests
    counted = [test for test in result.tests if test.max_score != 0 and not test.extra_credit]
    failed = [test.id for test in counted if test.status == "failed"]
    failed = failed or [test.id for test in counted if test.status == "skipped"] or [""]
    return failed + result.failed_extra_tests


def check(criterion: BaseCriterion, case: Case, clock: Clock) -> CriterionResult:
    kind = kind_of(criterion)
    if kind.runs_code:
        case = replace(case, deadline=clock.next_deadline())
    before = case.reuse.counts if case.reuse else None
    result = kind.load_check()(criterion, case)
    if case.reuse and before:
        case.reuse.note_checked(criterion.id, before, runs_code=kind.runs_code)
    return result
