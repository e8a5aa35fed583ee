"""A second opinion on a failed gate, which may have been stricter than the tests need."""

import contextlib
from collections.abc import Iterator

from grader.assignment import with_isolation
from grader.assignment.criteria import SuiteCriterion
from grader.errors import GraderError
from grader.judge.case import Case
from grader.judge.criteria.suite.check import SuiteCheck
from grader.judge.criteria.suite.replay import RUNAWAYS
from grader.judge.forfeits import forfeiting_fault
from grader.results import GateResult
from grader.sandbox.clock import clock
from grader.text.wording import one_line, shorten

# A suite may prepare for an import, and a call may work although its signature looks wrong.
FALLIBLE = ("imports", "signatures")
CERTAIN = (*RUNAWAYS, "missing_name")


def gate_disputes(case: Case, gates: list[GateResult]) -> Iterator[str]:
    stand_alone = case.assignment.settings.gates.scope == "criterion"
    failed = [gate for gate in gates if gate.status == "failed"]
    failed = [gate for gate in failed if gate.id in FALLIBLE or not stand_alone]
    problems = [problem for gate in failed for problem in gate.problems]
    if not failed or any(gate.id not in FALLIBLE for gate in failed):
        return
    if any(problem.cause in CERTAIN for problem in problems):
        return
    inputs = case.reuse and case.reuse.keys, list(case.solution.shared)
    if case.seen_at_the_gates(inputs, lambda: _passes_a_criterion(case), bool):
        told = shorten(one_line(problems[0].message), 200)
        yield (
            f'The gate "{failed[0].title}" failed ("{told}"), '
            "but the code passed all the tests of a criterion when they were run regardless."
        )


def _passes_a_criterion(case: Case) -> bool:
    """Only the first is tried, so that plainly broken work costs little."""
    criteria = with_isolation(case.assignment, case.solution).settings.criteria
    suites = [one for one in criteria if isinstance(one, SuiteCriterion)]
    if case.assignment.settings.gates.scope == "criterion":
        faults = ((one, forfeiting_fault(one, case)) for one in suites)
        suites = [one for one, fault in faults if fault and fault.gate in FALLIBLE]
    for criterion in suites[:1]:
        deadline = clock.now() + case.sandboxes.spare_seconds()
        check = SuiteCheck(criterion, case.sandboxes, case.sources, deadline, public_only=False)
        with contextlib.suppress(GraderError), clock.stopped():
            results = [pair for run in check.runs(settle=False) for pair in run.results]
            statuses = {outcome and outcome.status for _, outcome in results}
            return statuses - {"excused"} == {"passed"}
    return False
