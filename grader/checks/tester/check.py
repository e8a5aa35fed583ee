"""A criterion that grades the student's own tests: what they call, and which bugs they notice."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from grader.bench import Bench
from grader.checks.case import Case
from grader.checks.rule_marks import Verdict, mark
from grader.checks.tester.files import files_for_trials, own_additions, prying
from grader.checks.tester.planted_bugs import Version, read_bugs, read_solution
from grader.checks.tester.runs import OutOfTime, Run, Runner
from grader.checks.tester.speech import Speech
from grader.criteria.tester import TesterCriterion
from grader.errors import GraderError
from grader.probes.facade import PRIVATE
from grader.results import CriterionResult, Problem
from grader.source.subjects import find_subject
from grader.text.wording import listed

# On a bug, a tester hangs or floods when it needs this much more than on the correct class.
PATIENCE, SPARE_SECONDS, SPARE_OUTPUT = 3, 0.75, 1 << 18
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


def check_tester(criterion: TesterCriterion, case: Case, deadline: float) -> CriterionResult:
    files = [*case.bench.assignment.settings.files, *case.bench.files.provided]
    subject = find_subject(criterion.subject, files)
    assert subject, "checked when the assignment was loaded"
    check = TesterCheck(criterion, case, Runner(case.bench, criterion.tester, subject, deadline))
    try:
        return check.self_test() if case.public_only else check.in_full()
    except OutOfTime:
        verdict = Verdict("runs", "Your tester runs", Problem(cause="timeout", message=OUT_OF_TIME))
        return mark(criterion, [verdict])


@contextlib.contextmanager
def staged(bench: Bench, files: Mapping[str, bytes]) -> Iterator[None]:
    students = bench.staged
    bench.stage(files)
    try:
        yield
    finally:
        bench.stage(students)


@dataclass
class TesterCheck:
    __test__ = False

    criterion: TesterCriterion
    case: Case
    runner: Runner

    def self_test(self) -> CriterionResult:
        criterion = self.criterion
        if not criterion.methods:
            skipped = mark(replace(criterion, all_or_nothing=True), [])
            return replace(skipped, status="skipped", score=0, reason=ONLY_WHEN_GRADED)
        run = self._run_on_own_class()
        verdict = self._coverage(run)
        # A tester may rightly fail the student's own class, so that alone is no fault of its.
        if run.problem and (not verdict.passed or PRIVATE in run.problem.message):
            return mark(criterion, [verdict._replace(tried=bool(verdict.problem))], [run.problem])
        return mark(criterion, [verdict])

    def in_full(self) -> CriterionResult:
        criterion, bench, subject = self.criterion, self.case.bench, self.runner.subject
        solution = read_solution(bench.assignment, subject)
        correct = Version("", "", solution[subject.file])
        bugs = read_bugs(bench.assignment, criterion, correct.source)
        if place := next(prying(self.case, criterion.tester), ""):
            self.case.attention.append(f"The tester may tell versions apart unfairly: {place}.")
        with staged(bench, files_for_trials(self.case, criterion.tester, subject, solution)):
            first, speech = self._baseline(correct, repeat=bool(bugs))
            found = {} if first.problem else self._hunt(bugs, first, speech)
        verdicts = [self._coverage(first)] if criterion.methods else []
        verdicts += self._kinds(bugs, found)
        if first.problem:
            ends = Verdict("runs", f"Passes a correct {subject.cls}", weight=0 if bugs else 1)
            return mark(criterion, [self._rejection(ends, first.problem, solution), *verdicts])
        late = [Problem(cause="timeout", message=OUT_OF_TIME)] if len(found) < len(bugs) else []
        return mark(criterion, verdicts, late)

    def _baseline(self, correct: Version, *, repeat: bool) -> tuple[Run, Speech]:
        """The tester's first run on the correct class, or one that ended badly, and all it said."""
        first = self._run(correct, self.criterion.timeout)
        speech = Speech(first.answers)
        speech.add(first.lines)
        for number in range(1 + MORE_RUNS_IF_VARIED if repeat and not first.problem else 0):
            if number and not speech.varies:
                break
            again = self._run(correct, self.criterion.timeout + SPARE_SECONDS + first.seconds)
            if again.problem:
                return again, speech
            speech.add(again.lines)
        return first, speech

    def _hunt(self, bugs: list[Version], usual: Run, speech: Speech) -> dict[str, bool]:
        """Whether each bug is detected, for as many as there is time."""
        found: dict[str, bool] = {}
        with contextlib.suppress(OutOfTime):
            for bug in bugs:
                found[bug.name] = self._detects(bug, usual, speech)
        return found

    def _detects(self, bug: Version, usual: Run, speech: Speech) -> bool:
        seconds = SPARE_SECONDS + PATIENCE * usual.seconds
        said = []
        for _ in range(2 if speech.varies else 1):
            run = self._run(bug, seconds, SPARE_OUTPUT + PATIENCE * usual.size)
            if run.problem:
                return True
            speech.hear_answers(run.answers)
            said.append(run.lines)
        return speech.is_exceeded_by(said)

    def _run(self, version: Version, seconds: float, most_output: int | None = None) -> Run:
        run = self.runner.run(version.source, seconds, most_output)
        if run.problem and not run.loaded:
            name = f"The bug {version.name!r}" if version.name else "The solution"
            raise GraderError(
                f"{name} does not give a class {self.criterion.subject} when it is imported. "
                f"Mend it, or correct `subject`. ({run.problem.message})"
            )
        return run

    def _run_on_own_class(self) -> Run:
        files = {**self.case.submission.files, **self.case.bench.files.provided}
        return self.runner.run(files[self.runner.subject.file] or b"\n", self.criterion.timeout)

    def _coverage(self, run: Run) -> Verdict:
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
