"""Run a criterion's cases as its tests."""

import functools

from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.endings import Ending
from grader.judge.case import Case
from grader.judge.criteria.io import IoCriterion, cases_in
from grader.judge.criteria.io.cases import IoCase
from grader.judge.criteria.io.recording import recorded
from grader.judge.criteria.io.running import run_case
from grader.judge.criteria.io.verdicts import command_of, verdict
from grader.judge.criteria.suite.check import SuiteCheck, check_of, check_suite
from grader.judge.criteria.suite.marks import mark
from grader.judge.criteria.suite.task import Task
from grader.judge.runner.outcomes import Collected, Listener, Outcome
from grader.results import CriterionResult
from grader.testing.terminal import HAS_PROCESSES


def check_io(criterion: IoCriterion, case: Case) -> CriterionResult:
    suite, driver = criterion.as_suite(), functools.partial(_run_cases, criterion)
    if case.assignment.recording:
        return _record(check_of(suite, case, driver))
    return check_suite(suite, case, driver)


def _record(check: SuiteCheck) -> CriterionResult:
    runs = [pair for run in check.runs(settle=False) for pair in run.results]
    result = mark(check.criterion, runs)
    for outcome in filter(None, (outcome for _, outcome in runs)):
        result.recorded |= outcome.recorded
        result.for_marker += outcome.attention
    return result


def _run_cases(criterion: IoCriterion, task: Task, listener: Listener, bridge: Bridge) -> None:
    (place,) = task.suites
    cases = cases_in(place, criterion, task.sandboxes.assignment)
    tests = [Collected(suite=place, name=one.name, title=_title(one.name)) for one in cases]
    for position in listener.collected(tests):
        listener.begin(position)
        outcome = _outcome(cases[position], criterion, task, bridge)
        # Without a process of its own, a program would meet what the last one left behind.
        if not (listener.finish(position, outcome) and HAS_PROCESSES):
            break


def _title(name: str) -> str:
    return f"Case {name}" if name[:1].isdigit() else name


def _outcome(case: IoCase, criterion: IoCriterion, task: Task, bridge: Bridge) -> Outcome:
    try:
        ran = run_case(case, criterion.program, task.sandboxes, bridge)
    except Ending as ending:
        ending.problem.call = command_of(case, criterion)
        return Outcome(status="failed", problem=ending.problem)
    if task.sandboxes.assignment.recording:
        return recorded(case, ran, criterion, task.sources)
    return verdict(case, ran, criterion, task.sources)
