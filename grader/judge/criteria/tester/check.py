"""A criterion that grades the student's own tests: what they call, and which bugs they notice."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.errors import GraderError
from grader.judge.case import Case
from grader.judge.criteria.scoring import Verdict, score_verdicts, unjudged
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
from grader.results import CriterionResult, Problem
from grader.source.subjects import find_subject
from grader.text.wording import listed

# On a bug, a tester hangs or floods when it needs this much more than on the correct class.
SLOWDOWN, SPARE_SECONDS, SPARE_OUTPUT = 3, 0.75, 1 << 18
MORE_RUNS_IF_VARIED = 4
ONLY_WHEN_GRADED = "Your tester is tried on planted bugs when your work is graded."
OUT_OF_TIME = "The time for your submission ran out before your tester was tried on every bug."
COMPARE = (
    "Add a case where this would show. Compare the result with what you expect, and print "
    "something more only when they differ: printing a result is not testing it."
)
# In fixed words, since the sandbox's own could quote the instructor's code.
ENDINGS = {
    "timeout": "does not finish in time",
    "output": "prints too much",
    "memory": "uses too much memory",
    "exit": "ends with a status that reports a failure",
}


def check_tester(criterion: TesterCriterion, case: Case) -> CriterionResult:
    files = [*case.assignment.settings.files, *case.files.provided]
    subject = find_subject(criterion.subject, files)
    assert subject, "checked when the assignment was loaded"
    check = TesterCheck(
        criterion, case, TesterRunner(case.sandboxes, criterion.tester, subject, case.deadline)
    )
    try:
        return check.self_test() if case.public_only else check.in_full()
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

    def self_test(self) -> CriterionResult:
        criterion = self.criterion
        if not criterion.methods:
            return unjudged(criterion, "skipped", ONLY_WHEN_GRADED)
        run = self._run_on_own_class()
        verdict = self._coverage(run)
        # A tester may rightly fail the student's own class, so that alone is no fault of its.
        if run.problem and (not verdict.passed or run.ended_at_private_name):
            return score_verdicts(
                criterion, [verdict._replace(tried=bool(verdict.problem))], [run.problem]
            )
        return score_verdicts(criterion, [verdict])

    def in_full(self) -> CriterionResult:
        criterion, sandboxes, subject = self.criterion, self.case.sandboxes, self.runner.subject
        solution = read_solution(sandboxes.assignment, subject)
        correct = Version("", "", solution[subject.file])
        bugs = read_bugs(sandboxes.assignment, criterion, correct.source)
        if place := next(introspection(self.case, criterion.tester), ""):
            remark = "The tester inspects Python itself, which can detect a bug without testing"
            self.case.attention.append(f"{remark}: {place}.")
        self.references = reference_modules(self.case, criterion.tester, solution)
        with sandboxes.staging(files_for_trials(self.case, criterion.tester, subject, solution)):
            first, output = self._baseline(correct, repeat=bool(bugs))
            found = {} if first.problem else self._try_bugs(bugs, first, output)
        verdicts = [self._coverage(first)] if criterion.methods else []
        verdicts += self._kinds(bugs, found)
        if first.problem:
            ends = Verdict("runs", f"Passes a correct {subject.cls}", weight=0 if bugs else 1)
            return score_verdicts(
                criterion, [self._rejection(ends, first.problem, solution), *verdicts]
            )
        late = [Problem(cause="timeout", message=OUT_OF_TIME)] if len(found) < len(bugs) else []
        return score_verdicts(criterion, verdicts, late)

    def _baseline(self, correct: Version, *, repeat: bool) -> tuple[TesterRun, TesterOutput]:
        """The tester's first run on the correct class, or one that ended badly, and all it said."""
        first = self._run(correct, self.criterion.timeout)
        output = TesterOutput(first.answers)
        output.add(first.lines)
        for number in range(1 + MORE_RUNS_IF_VARIED if repeat and not first.problem else 0):
            if number and not output.varies:
                break
            again = self._run(correct, self.criterion.timeout + SPARE_SECONDS + first.seconds)
            if again.problem:
                return again, output
            output.add(again.lines)
        return first, output

    def _try_bugs(
        self, bugs: list[Version], usual: TesterRun, output: TesterOutput
    ) -> dict[str, bool]:
        """Whether each bug is detected, for as many as there is time."""
        found: dict[str, bool] = {}
        with contextlib.suppress(OutOfTime):
            for bug in bugs:
                found[bug.name] = self._detects(bug, usual, output)
        return found

    def _detects(self, bug: Version, usual: TesterRun, output: TesterOutput) -> bool:
        seconds = SPARE_SECONDS + SLOWDOWN * usual.seconds
        said = []
        for _ in range(2 if output.varies else 1):
            run = self._run(bug, seconds, SPARE_OUTPUT + SLOWDOWN * usual.size)
            if run.problem:
                return True
            output.add_answers(run.answers)
            said.append(run.lines)
        return output.is_exceeded_by(said)

    def _run(self, version: Version, seconds: float, most_output: int | None = None) -> TesterRun:
        run = self.runner.run(version.source, seconds, most_output, self.references)
        if run.problem and not run.loaded:
            name = f"The bug {version.name!r}" if version.name else "The solution"
            raise GraderError(
                f"{name} does not give a class {self.criterion.subject} when it is imported. "
                f"Fix it, or correct `subject`. ({run.problem.message})"
            )
        return run

    def _run_on_own_class(self) -> TesterRun:
        files = {**self.case.submission.files, **self.case.files.provided}
        return self.runner.run(files[self.runner.subject.file] or b"\n", self.criterion.timeout)

    def _coverage(self, run: TesterRun) -> Verdict:
        criterion, cls = self.criterion, self.runner.subject.cls
        verdict = Verdict(
            "coverage", f"Calls each method of {cls}", None, criterion.coverage_weight
        )
        if run.called is None:
            return verdict._replace(tried=False)
        missed = [name for name in criterion.methods if name not in run.called]
        if not missed:
            return verdict
        names = listed((f"{cls if name == '__init__' else name}()" for name in missed), 30)
        hint = f"Call each one yourself. Calls that {cls} makes on itself do not count."
        if not run.called:
            hint = f"{criterion.tester} is run as a program. Make sure that this starts your tests."
        doing = "stopped before it called" if run.problem else "never calls"
        problem = Problem(cause="weak_tests", message=f"Your tester {doing} {names}.", hint=hint)
        return verdict._replace(problem=problem)

    def _kinds(self, bugs: list[Version], found: dict[str, bool]) -> Iterator[Verdict]:
        for kind in dict.fromkeys(bug.kind for bug in bugs):
            names = [bug.name for bug in bugs if bug.kind == kind]
            verdict = Verdict(names[0], f"Notices: {kind}")
            if missed := [name for name in names if found.get(name) is False]:
                cls = self.runner.subject.cls
                message = f"Your tester did not notice a {cls} with this kind of bug: {kind}"
                problem = Problem(
                    cause="weak_tests", message=f"{message.rstrip('.')}.", hint=COMPARE
                )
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
            run = self._run_on_own_class()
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
