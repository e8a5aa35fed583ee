"""A criterion that grades the student's own tests: what they call, and which bugs they notice."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from grader.errors import GraderError
from grader.judge.case import Case
from grader.judge.criteria.scoring import Verdict, score_verdicts
from grader.judge.criteria.tester import TesterCriterion
from grader.judge.criteria.tester.files import (
    files_for_trials,
    introspection,
    own_additions,
    reference_modules,
)
from grader.judge.criteria.tester.output import TesterOutput
from grader.judge.criteria.tester.planted_bugs import Version, read_bugs, read_solution
from grader.judge.criteria.tester.runs import OutOfTime, TesterRun, TesterRunner
from grader.judge.criteria.tester.self_test import TesterSelfTest, run_on_own_class
from grader.judge.criteria.tester.trials import baseline, coverage, detects, unnoticed
from grader.results import CriterionResult, Problem
from grader.source.subjects import find_subject
from grader.text.wording import listed

OUT_OF_TIME = "The time for your submission ran out before your tester was tried on every bug."
# In fixed words, since the sandbox's own could quote the instructor's code.
ENDINGS = {
    "timeout": "does not finish in time",
    "output": "prints too much",
    "memory": "uses too much memory",
    "exit": "ends with a status that reports a failure",
}

Found = tuple[list[Verdict], list[Problem]]


def check_tester(criterion: TesterCriterion, case: Case) -> CriterionResult:
    files = [*case.assignment.settings.files, *case.files.provided]
    subject = find_subject(criterion.subject, files)
    assert subject, "checked when the assignment was loaded"
    runner = TesterRunner(case.sandboxes, criterion.tester, subject, case.deadline)
    try:
        if case.public_only:
            return TesterSelfTest(criterion, case, runner).result()
        found = case.seen(criterion, TesterCheck(criterion, case, runner).in_full, Found)
        return score_verdicts(criterion, *found)
    except OutOfTime:
        verdict = Verdict("runs", "Your tester runs", Problem(cause="timeout", message=OUT_OF_TIME))
        return score_verdicts(criterion, [verdict])


@dataclass
class TesterCheck:
    __test__ = False

    criterion: TesterCriterion
    case: Case
    runner: TesterRunner
    references: Mapping[str, bytes] = field(default_factory=dict)

    def in_full(self) -> Found:
        criterion, sandboxes, subject = self.criterion, self.case.sandboxes, self.runner.subject
        solution = read_solution(sandboxes.assignment, subject)
        correct = Version("", "", solution[subject.file])
        bugs = read_bugs(sandboxes.assignment, criterion, correct.source)
        if place := next(introspection(self.case, criterion.tester), ""):
            remark = "The tester inspects Python itself, which can detect a bug without testing"
            self.case.attention.append(f"{remark}: {place}.")
        self.references = reference_modules(self.case, criterion.tester, solution)
        files = files_for_trials(self.case, criterion.tester, subject, solution)
        parts = {
            n: one for n, one in sandboxes.parts.items() if n == criterion.tester and one.goes_on
        }
        with sandboxes.staging(files, parts):
            trial = partial(self._run, correct)
            first, output = baseline(trial, criterion.timeout, repeat=bool(bugs))
            found = {} if first.problem else self._try_bugs(bugs, first, output)
        verdicts = [coverage(criterion, subject.cls, first)] if criterion.methods else []
        verdicts += self._kinds(bugs, found)
        if first.problem:
            ends = Verdict("runs", f"Passes a correct {subject.cls}", weight=0 if bugs else 1)
            return [self._rejection(ends, first.problem, solution), *verdicts], []
        late = [Problem(cause="timeout", message=OUT_OF_TIME)] if len(found) < len(bugs) else []
        return verdicts, late

    def _try_bugs(
        self, bugs: list[Version], usual: TesterRun, output: TesterOutput
    ) -> dict[str, bool]:
        """Whether each bug is detected, for as many as there is time."""
        found: dict[str, bool] = {}
        with contextlib.suppress(OutOfTime):
            for bug in bugs:
                found[bug.name] = detects(partial(self._run, bug), usual, output)
        return found

    def _run(self, version: Version, seconds: float, most_output: int | None) -> TesterRun:
        run = self.runner.run(version.source, seconds, most_output, self.references)
        if run.problem and not run.loaded:
            name = f"The bug {version.name!r}" if version.name else "The solution"
            raise GraderError(
                f"{name} does not give a class {self.criterion.subject} when it is imported. "
                f"Fix it, or correct `subject`. ({run.problem.message})"
            )
        return run

    def _kinds(self, bugs: list[Version], found: dict[str, bool]) -> Iterator[Verdict]:
        for kind in dict.fromkeys(bug.kind for bug in bugs):
            names = [bug.name for bug in bugs if bug.kind == kind]
            verdict = Verdict(names[0], f"Notices: {kind}")
            if missed := [name for name in names if found.get(name) is False]:
                problem = unnoticed(self.runner.subject.cls, kind)
                staff = replace(problem, message=f"{problem.message} Missed: {listed(missed)}.")
                yield verdict._replace(problem=problem, staff_problem=staff)
            else:
                yield verdict._replace(tried=all(name in found for name in names))

    def _rejection(
        self, verdict: Verdict, hidden: Problem, solution: Mapping[str, bytes]
    ) -> Verdict:
        """Explain a bad ending on the correct class, from a run on the student's own."""
        cls, ending = self.runner.subject.cls, ENDINGS.get(hidden.cause, "stops with an error")
        headline = f"On a correct {cls} your tester {ending}, so it cannot be tried on bugs."
        own = None
        with contextlib.suppress(OutOfTime):
            run = run_on_own_class(self.case, self.runner, self.criterion.timeout)
            own = run.problem if run.loaded else None
        if own:
            shown = replace(own, message=f"{headline} On your own {cls}: {own.message}")
        else:
            hint = "Check each expected result against the handout, not against your own code."
            if added := own_additions(self.case, self.criterion.tester, solution):
                hint = (
                    f"It uses {listed(added)}, which only your own code has. Keep to the handout."
                )
            shown = Problem(cause="weak_tests", message=headline, hint=hint)
        staff = replace(hidden, message=f"{headline} {hidden.message}", frames=[], cycle=[])
        return verdict._replace(problem=shown, staff_problem=staff)
