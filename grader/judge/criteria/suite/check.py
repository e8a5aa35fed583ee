"""A criterion that is decided by a pytest or unittest suite."""

from dataclasses import dataclass, field, replace

from msgspec import structs

from grader.assignment.criteria import SuiteCriterion
from grader.errors import GraderError
from grader.judge.case import Case
from grader.judge.criteria.scoring import pass_or_fail, unjudged
from grader.judge.criteria.suite import marks
from grader.judge.criteria.suite.replay import add_replay
from grader.judge.criteria.suite.run import SuiteRun
from grader.judge.runner.outcomes import Collected, Outcome
from grader.judge.sandboxes import SandboxFactory
from grader.results import CriterionResult, Problem
from grader.source.student_code import Sources, read_sources
from grader.submission import Submission
from grader.text.files import read_files

ALL_HIDDEN = "Its tests are hidden. They run when your work is graded."
ONLY_AFTER_HIDDEN = (
    "Your code failed this test, but only when it ran together with the hidden ones."
)


def check_suite(criterion: SuiteCriterion, case: Case) -> CriterionResult:
    return SuiteCheck(
        criterion, case.sandboxes, case.sources, case.deadline, case.public_only, case.attention
    ).result()


@dataclass
class SuiteCheck:
    criterion: SuiteCriterion
    sandboxes: SandboxFactory
    sources: Sources
    deadline: float
    public_only: bool
    attention: list[str] = field(default_factory=list)

    def result(self) -> CriterionResult:
        criterion = self.criterion
        if self.public_only and criterion.hidden:
            return self._without_tests(reason=ALL_HIDDEN)
        run = self._run(public_only=self.public_only)
        self._settle_doubts(run)
        for outcome in (run.collection_failure, *run.outcomes.values()):
            if outcome and outcome.status == "error":
                raise GraderError(outcome.error)
            self.attention += outcome.attention if outcome else []
        if not run.tests and (run.collection_failure or run.seconds_left <= 0):
            return self._without_tests(problem=self._collection_problem(run.collection_failure))
        if not self.public_only:
            marks.check_named_tests_exist(criterion, run.tests)
            self._reword_what_followed_hidden_tests(run)
        add_replay(run, self._is_public)
        runs = [(test, run.outcomes.get(n)) for n, test in enumerate(run.tests)]
        runs = [
            (test, outcome) for test, outcome in runs if not outcome or outcome.status != "excused"
        ]
        if not runs:
            raise GraderError(
                f"{criterion.suite} has no test that runs. Their names begin with `test`."
            )
        if self.public_only:
            runs = [(test, outcome) for test, outcome in runs if self._is_public(test)]
        return marks.mark(criterion, runs) if runs else self._without_tests(reason=ALL_HIDDEN)

    def _is_public(self, test: Collected) -> bool:
        return not marks.is_hidden(test, self.criterion)

    def _run(
        self,
        *,
        public_only: bool,
        sources: Sources | None = None,
    ) -> SuiteRun:
        def wanted(test: Collected) -> bool:
            return not public_only or self._is_public(test)

        suites = [
            name for name, hidden in self.criterion.suites.items() if not (hidden and public_only)
        ]
        sources = sources or self.sources
        return SuiteRun(
            self.criterion, suites, self.sandboxes, sources, self.deadline, wanted
        ).run()

    def _settle_doubts(self, run: SuiteRun) -> None:
        """Where either side may be at fault, see whether the reference solution fares the same."""
        doubtful = {
            n: o for n, o in (*run.outcomes.items(), (-1, run.collection_failure)) if o and o.doubt
        }
        if not doubtful:
            return
        reference = self._run_solution()
        for position, outcome in doubtful.items():
            doubt, outcome.doubt = outcome.doubt, ""
            if reference is None:
                self._weigh_doubt(doubt, outcome, run)
                continue
            theirs = reference.outcomes.get(position) or reference.collection_failure
            if theirs and theirs.doubt == doubt:
                is_skip = outcome.problem and outcome.problem.cause == "skipped" and position >= 0
                outcome.status = "excused" if is_skip else "error"
                outcome.error = f"{doubt}. The reference solution gets the same error."
        # A test that turned out to be excused must not have ended the criterion.
        if any(outcome.status == "excused" for outcome in doubtful.values()):
            self._settle_doubts(run.run())

    def _weigh_doubt(self, doubt: str, outcome: Outcome, run: SuiteRun) -> None:
        """With no solution to ask. An earlier failure may have left a later test no data."""
        failures = [one for one in run.outcomes.values() if one.status == "failed"]
        if outcome.suite_suspected and failures[:1] == [outcome]:
            outcome.status, outcome.error = "error", doubt
        elif outcome.problem and outcome.problem.cause not in ("missing_name", "exception"):
            self.attention.append(f"This may not be the student's fault: {doubt}")

    def _run_solution(self) -> SuiteRun | None:
        files = read_files(self.sandboxes.assignment.folder / "solution")
        if not files.keys() >= set(self.sandboxes.assignment.settings.files):
            return None
        sources = read_sources(Submission(id="solution", files=files), self.sandboxes.assignment)
        # Its own failures must not hide the tests that come after them.
        thorough = replace(self, criterion=structs.replace(self.criterion, all_or_nothing=False))
        with self.sandboxes.staging(files):
            return thorough._run(public_only=self.public_only, sources=sources)

    def _reword_what_followed_hidden_tests(self, run: SuiteRun) -> None:
        """Code that has seen a hidden test could quote it in a later failure, which is public."""
        hidden = [n for n, test in enumerate(run.tests) if not self._is_public(test)]
        first = -1 if self.criterion.isolation == "shared" else min(hidden, default=0)
        exposed = [
            n for n, o in run.outcomes.items() if o.problem and n > first and n not in hidden
        ]
        if not hidden or not exposed:
            return
        again = self._run(public_only=True)
        clean = {again.tests[n].name: outcome.problem for n, outcome in again.outcomes.items()}
        for position in exposed:
            problem = clean.get(run.tests[position].name)
            run.outcomes[position].problem = problem or Problem(
                cause="hidden", message=ONLY_AFTER_HIDDEN
            )

    def _collection_problem(self, failure: Outcome | None) -> Problem:
        if failure is None or failure.problem is None:
            return Problem(cause="timeout", message=marks.OUT_OF_TIME)
        problem = failure.problem
        any_hidden = any(self.criterion.suites.values()) and not self.public_only
        if self.criterion.suites.get(failure.suite, any_hidden) and problem.cause != "missing_name":
            self.attention.append(f"While the hidden suite was loaded: {problem.message}")
            return Problem(cause="hidden", message=marks.HIDDEN_FAILURE)
        problem.output = "" if any_hidden else problem.output
        return problem

    def _without_tests(
        self, *, problem: Problem | None = None, reason: str = ""
    ) -> CriterionResult:
        criterion = self.criterion
        result = (
            pass_or_fail(criterion, [problem])
            if problem
            else unjudged(criterion, "skipped", reason)
        )
        result.shared_isolation = criterion.isolation == "shared"
        return result
