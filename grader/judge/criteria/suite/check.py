"""A criterion that is decided by a pytest or unittest suite."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from msgspec import Struct, structs

from grader.assignment.criteria import SuiteCriterion
from grader.errors import GraderError
from grader.judge.case import Case
from grader.judge.criteria.scoring import pass_or_fail, unjudged
from grader.judge.criteria.suite import marks, second_opinion
from grader.judge.criteria.suite.batch import Batch
from grader.judge.criteria.suite.diagnosis import diagnose
from grader.judge.criteria.suite.doubts import settle_doubts
from grader.judge.criteria.suite.memos import trace_afresh
from grader.judge.criteria.suite.replay import add_replay
from grader.judge.criteria.suite.run import SuiteRun
from grader.judge.criteria.suite.task import Driver, Wanted
from grader.judge.criteria.suite.together import Together, run_together
from grader.judge.runner.outcomes import Collected, Outcome
from grader.judge.sandboxes import SandboxFactory
from grader.results import CriterionResult, Problem, SolutionRun
from grader.sandbox.clock import clock
from grader.source.student_code import Sources
from grader.text.wording import listed

ALL_HIDDEN = "Its tests are hidden. They run when your work is graded."
SETS_SCORES = frozenset(("partial_credit", "set_score", "__score__"))
ONLY_AFTER_HIDDEN = (
    "Your code failed this test, but only when it ran together with the hidden ones."
)


class Seen(Struct):
    """What came of a criterion's runs, before any points are given."""

    results: list[marks.TestRun] = []
    is_whole: bool = False  # every suite could be loaded
    problem: Problem | None = None  # why there are no results


def check_suite(
    criterion: SuiteCriterion, case: Case, driver: Driver | None = None
) -> CriterionResult:
    check = check_of(criterion, case, driver)
    if case.public_only and criterion.hidden:
        return check.without_tests(reason=ALL_HIDDEN)
    return check.result(case.seen(criterion, check.see, Seen))


def check_of(criterion: SuiteCriterion, case: Case, driver: Driver | None = None) -> "SuiteCheck":
    return SuiteCheck(
        criterion,
        case.sandboxes,
        case.sources,
        case.deadline,
        case.public_only,
        case.attention,
        case.solution.criteria.get(criterion.id),
        case.disputes if case.second_opinions else None,
        driver,
    )


@dataclass
class SuiteCheck:
    criterion: SuiteCriterion
    sandboxes: SandboxFactory
    sources: Sources
    deadline: float
    public_only: bool
    attention: list[str] = field(default_factory=list)
    solution: SolutionRun | None = None
    disputes: list[str] | None = None  # None: nobody would read a second opinion
    driver: Driver | None = None
    _patient: set[str] = field(default_factory=set)
    _extra: bool = False  # it runs the tests that are extra credit, in place of the others

    def result(self, seen: Seen) -> CriterionResult:
        if seen.problem:
            return self.without_tests(problem=seen.problem)
        if seen.is_whole and not self.public_only:
            tests = [test for test, _ in seen.results]
            marks.check_named_tests_exist(self.criterion, tests)
            marks.check_sum_of_weights(self.criterion, tests)
        return self._marked(seen.results)

    def see(self) -> Seen:
        criterion = self.criterion
        runs = self.runs()
        for outcome in (one for run in runs for one in run.all_outcomes.values()):
            if outcome.status == "error":
                raise GraderError(outcome.error)
        if all(run.is_collected for run in runs) and not self.public_only:
            marks.check_selected_tests_exist(criterion, [t for run in runs for t in run.tests])
        for run in runs:
            self._get_second_opinion(run)
            self.attention += [note for one in run.all_outcomes.values() for note in one.attention]
        unloaded = [run for run in runs if not run.is_collected]
        if unloaded and (not self._suites_stand_alone or unloaded == runs):
            return Seen(problem=self._collection_problem(unloaded[0]))
        for run in runs:
            if not (self.public_only or run.task.is_hidden):
                self._reword_what_followed_hidden_tests(run)
        if not self.sandboxes.assignment.watched:
            any(add_replay(run, self._is_public) for run in runs)
            for run in runs:
                diagnose(run, self._is_public)
        return Seen([pair for run in runs for pair in self._results_of(run)], not unloaded)

    def runs(self, *, settle: bool = True) -> list[SuiteRun]:
        """One for each suite, so that nothing of a hidden one reaches the public tests."""
        criterion = self.criterion
        runs: list[SuiteRun] = []
        in_use = marks.suites_in_use(criterion, self.sandboxes.files)
        public, hidden, listing = self._together(in_use)
        for suite in in_use:
            if self.public_only and suite not in criterion.first_suites:
                continue
            suites = [suite]
            wanted: Wanted = self._is_public if self.public_only else _any
            if runs and not (criterion.first_suites[1:] or self.driver):
                # The public tests run there too: hidden ones may lean on what those leave behind.
                suites, wanted = [*criterion.first_suites, suite], _but_runaways_of(runs[0])
            if any(run.is_decided or run.seconds_left <= 0 for run in runs):
                with clock.stopped():  # only to learn which tests were not run
                    deadline = clock.now() + self.sandboxes.spare_seconds()
                    check = replace(self, deadline=deadline)
                    runs.append(check._finish(suites, _none, settle, listing))
            else:
                runs.append(self._finish(suites, wanted, settle, hidden if runs else public))
            is_over = any(one.status == "error" for one in runs[-1].all_outcomes.values())
            if is_over or not (runs[-1].is_collected or self._suites_stand_alone):
                break
        extra = (self._for_extra_credit()._extra_run(run, settle) for run in runs)
        return [*runs, *filter(None, extra)]

    def _together(self, suites: list[str]) -> Together:
        """A public suite and a hidden one in one sandbox, where that changes no verdict."""
        criterion = self.criterion
        is_a_pair = [criterion.suites[suite] for suite in suites] == [False, True]
        if not is_a_pair or criterion.first_suites[1:] or self.public_only or self.driver:
            return Together()
        return run_together(self._new_run(suites[:1], _any).task, self._new_run(suites, _any).task)

    def _for_extra_credit(self) -> "SuiteCheck":
        criterion = structs.replace(self.criterion, all_or_nothing=False)
        return replace(self, criterion=criterion, _extra=True)

    def _extra_run(self, ordinary: SuiteRun, settle: bool) -> SuiteRun | None:
        """Last and apart, so that extra credit takes neither time nor state from ordinary work."""

        def wanted(test: Collected) -> bool:
            is_tried = self._is_public(test) or not self.public_only
            is_own = marks.is_chosen(test, self.criterion) and not ordinary.task.is_prelude(test)
            return is_tried and is_own

        if not any(wanted(t) and marks.is_extra(t, self.criterion) for t in ordinary.tests):
            return None
        run = self._finish(ordinary.task.suites, wanted, settle)
        if not run.is_collected:  # the suite has loaded before, so the time ran out
            run.tests, run.collection_failure = ordinary.tests, None
        return run

    @property
    def _suites_stand_alone(self) -> bool:
        """Whether one that cannot be loaded leaves the others their points."""
        return len(self.criterion.first_suites) > 1 and not self.criterion.all_or_nothing

    def _results_of(self, run: SuiteRun) -> list[tuple[Collected, Outcome | None]]:
        if run.is_collected:
            return run.results
        outcome = Outcome(status="failed", problem=self._collection_problem(run))
        suite, files = run.task.suites[-1], self.sandboxes.files
        text = files.text(files.assignment.folder / suite)
        known = self.solution.suites.get(suite) if self.solution else None
        return [
            (test, outcome)
            for test in marks.tests_not_loaded(suite, text, known, self.criterion.only)
        ]

    def _is_public(self, test: Collected) -> bool:
        return not marks.is_hidden(test, self.criterion)

    def _new_run(
        self, suites: list[str], wanted: Wanted, patient: Collection[str] = ()
    ) -> SuiteRun:
        return SuiteRun(
            self.criterion,
            suites,
            self.sandboxes,
            self.sources,
            self.deadline,
            lambda test: wanted(test) and marks.is_extra(test, self.criterion) == self._extra,
            patient=patient,
            prelude=suites[0] if suites[1:] else "",
            driver=self.driver,
            extra=self._extra,
            is_proven=self.solution is not None and not self.solution.failed,
        )

    def _finish(
        self, suites: list[str], wanted: Wanted, settle: bool, first: Batch | None = None
    ) -> SuiteRun:
        run = self._new_run(suites, wanted).run(first)
        # Only an endless loop is to end a test, never the bridge's own work.
        while overran := self._overran_but_finite(run):
            self._patient |= overran
            run = self._new_run(suites, wanted, self._patient).run()
        trace_afresh(run)
        if settle:
            settle_doubts(run, self.solution, self.attention)
        return run

    def _overran_but_finite(self, run: SuiteRun) -> set[str]:
        overran = [n for n, outcome in run.outcomes.items() if outcome.overran]
        if run.task.is_shared or not overran or run.seconds_left <= 0:
            return set()
        return set(second_opinion.second_opinion(run, overran).passed) - self._patient

    def _get_second_opinion(self, run: SuiteRun) -> None:
        short = [n for n, one in run.outcomes.items() if marks.falls_short(run.tests[n], one)]
        if self.disputes is None or not (short or run.collection_failure):
            return
        if run.task.is_shared:
            opinion = second_opinion.Opinion([], second_opinion.refusal_in(run))
        elif short:
            opinion = second_opinion.second_opinion(run, short)
        else:
            opinion = second_opinion.on_collection(run)
        if opinion.passed:
            by_id = {test.id: outcome for test, outcome in run.results}
            first = by_id.get(opinion.passed[0]) or run.collection_failure
            assert first
            for outcome in filter(None, map(by_id.get, opinion.passed)):
                outcome.attention = []  # one failure is listed once
            self.disputes.append(second_opinion.dispute(opinion.passed, first, run))
        elif opinion.refused:
            self.attention.append(
                second_opinion.after_refusal(self.criterion.label, opinion.refused)
            )

    def _marked(self, results: list[tuple[Collected, Outcome | None]]) -> CriterionResult:
        counted = [(test, one) for test, one in results if not one or one.status != "excused"]
        may_be_withheld = self.public_only and self.criterion.only and self.criterion.hidden_suite
        if not (counted or may_be_withheld):
            raise GraderError(
                f"{listed(self.criterion.first_suites)} has no test that runs. "
                "Their names begin with `test`."
            )
        if self.public_only:
            counted = [(test, outcome) for test, outcome in counted if self._is_public(test)]
        if not counted:
            return self.without_tests(reason=ALL_HIDDEN)
        self._limit_forged_points(counted)
        result = marks.mark(self.criterion, counted, public_only=self.public_only)
        if self.sandboxes.assignment.watched:
            result.watched = next((one.watched for _, one in counted if one and one.watched), None)
        return result

    def _limit_forged_points(self, results: list[marks.TestRun]) -> None:
        """`set_score` has no ceiling, and in shared isolation student code could imitate it."""
        files, criterion = self.sandboxes.files, self.criterion
        if criterion.isolation == "shared" and SETS_SCORES.isdisjoint(
            files.facts_in(files.reached_from(criterion.suites)).names
        ):
            for test, outcome in results:
                if outcome and outcome.points is not None:
                    outcome.points = min(outcome.points, test.weight or 0)

    def _reword_what_followed_hidden_tests(self, run: SuiteRun) -> None:
        """A public suite may hide single tests, which code could quote in a later failure."""
        hidden = {
            n for n, test in enumerate(run.tests) if n in run.outcomes and not self._is_public(test)
        }
        first = -1 if run.task.is_shared else min(hidden, default=0)
        exposed = [
            n for n, o in run.outcomes.items() if o.problem and n > first and n not in hidden
        ]
        if not hidden or not exposed:
            return
        check = self._for_extra_credit() if run.task.extra else self
        again = check._new_run(run.task.suites, self._is_public).run()
        clean = {again.tests[n].name: outcome.problem for n, outcome in again.outcomes.items()}
        for position in exposed:
            problem = clean.get(run.tests[position].name)
            run.outcomes[position].problem = problem or Problem(
                cause="hidden", message=ONLY_AFTER_HIDDEN
            )

    def _collection_problem(self, run: SuiteRun) -> Problem:
        if run.collection_failure is None or (problem := run.collection_failure.problem) is None:
            return Problem(cause="timeout", message=marks.OUT_OF_TIME)
        if run.task.is_hidden and problem.cause != "missing_name":
            self.attention.append(f"While the hidden suite was loaded: {problem.message}")
            return Problem(cause="hidden", message=marks.HIDDEN_FAILURE)
        problem.output = "" if run.task.is_hidden else problem.output
        return problem

    def without_tests(self, *, problem: Problem | None = None, reason: str = "") -> CriterionResult:
        criterion = self.criterion
        result = (
            pass_or_fail(criterion, [problem])
            if problem
            else unjudged(criterion, "skipped", reason)
        )
        result.shared_isolation = criterion.isolation == "shared"
        return result


def _but_runaways_of(run: SuiteRun) -> Wanted:
    spared = {test.id for test, one in run.results if one and second_opinion.ran_away(one)}
    return lambda test: test.id not in spared


def _any(test: Collected) -> bool:
    return True


def _none(test: Collected) -> bool:
    return False
