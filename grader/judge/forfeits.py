"""Which criteria a faulty file costs, where it does not cost them all."""

from msgspec.structs import replace

from grader.assignment.criteria import BaseCriterion, PartsCriterion
from grader.judge.case import Case, Fault
from grader.judge.criteria import kind_of
from grader.judge.criteria.kind import Needs
from grader.judge.criteria.scoring import pass_or_fail, unjudged
from grader.results import CriterionResult, Problem

REASONS = {
    "files": "It needs {file}, which is missing or cannot be read.",
    "compiles": "It needs {file}, which does not compile.",
    "imports": "It needs {file}, which cannot be imported.",
    "signatures": "It needs {name} in {file} to be as asked.",
}
BREAKS_A_RULE = "It needs {file}, which breaks a rule of this assignment."


def faults_under(criterion: BaseCriterion, case: Case) -> list[Fault]:
    """Those in the files that it uses."""
    if not case.faults:
        return []
    needs = _needs_of(criterion, case)
    return [
        fault
        for fault in case.faults
        if fault.gate in needs.gates and _concerns(fault, needs, case)
    ]


def forfeiting_fault(criterion: BaseCriterion, case: Case) -> Fault | None:
    """If there is none, the criterion is judged on whatever is sound."""
    if not (faults := faults_under(criterion, case)):
        return None
    needs = _needs_of(criterion, case)
    unusable = {fault.file for fault in faults if not fault.name}
    if not needs.any_will_do or unusable.issuperset(needs.files):
        return faults[0]
    # Where tests share the points, a wrong signature costs those that trip over it.
    is_whole = not isinstance(criterion, PartsCriterion) or criterion.all_or_nothing
    return next((fault for fault in faults if fault.name and is_whole), None)


def forfeited(criterion: BaseCriterion, fault: Fault, case: Case) -> CriterionResult:
    if fault.file not in case.assignment.settings.files:  # no gate has told of it
        return pass_or_fail(criterion, [fault.problem])
    reason = REASONS.get(fault.gate, BREAKS_A_RULE).format(file=fault.file, name=fault.name)
    return unjudged(criterion, "failed", reason)


def blame_faults(result: CriterionResult, faults: list[Fault], case: Case) -> None:
    """A test that tripped over a faulty file is told that file's fault, not its symptom."""

    def cause_of(problem: Problem) -> Problem:
        if stop := case.why_unreached(problem):
            return replace(stop)
        return next((replace(one.problem) for one in faults if one.explains(problem)), problem)

    result.problems = list(map(cause_of, result.problems))
    for test in result.tests:
        test.problem = test.problem and cause_of(test.problem)


def _needs_of(criterion: BaseCriterion, case: Case) -> Needs:
    needs = kind_of(criterion).needs(criterion, case.files)
    theirs = case.assignment.settings.all_files
    return needs._replace(files=[file for file in needs.files if file in theirs])


def _concerns(fault: Fault, needs: Needs, case: Case) -> bool:
    if fault.name:
        criteria = case.assignment.settings.criteria
        is_unused = not any(fault.name in _needs_of(one, case).names for one in criteria)
        return fault.file in needs.files and (is_unused or fault.name in needs.names)
    # A rule covers the modules that a file imports, or it could be dodged by moving the code.
    is_of_a_rule = fault.gate not in REASONS
    reach = case.sources.loaded_with if is_of_a_rule else lambda file: [file]
    return any(fault.file in reach(file) for file in needs.files)
