"""A tester in the self-test, where the only class at hand is the student's own."""

import contextlib
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from grader.judge.case import Case
from grader.judge.criteria.scoring import Verdict, score_what_was_tried, unjudged
from grader.judge.criteria.tester import TesterCriterion
from grader.judge.criteria.tester.output import TesterOutput
from grader.judge.criteria.tester.planted_bugs import read_kinds
from grader.judge.criteria.tester.runs import OutOfTime, TesterRun, TesterRunner
from grader.judge.criteria.tester.trials import baseline, coverage, detects, unnoticed
from grader.results import CriterionResult, Problem
from grader.text.wording import counted, listed

ONLY_WHEN_GRADED = "Your tester is tried on planted bugs when your work is graded."
MORE_WHEN_GRADED = "Your tester is tried on more planted bugs when your work is graded."


@dataclass
class TesterSelfTest:
    __test__ = False

    criterion: TesterCriterion
    case: Case
    runner: TesterRunner

    def result(self) -> CriterionResult:
        criterion, cls = self.criterion, self.runner.subject.cls
        if not criterion.methods:
            skipped = unjudged(criterion, "skipped", ONLY_WHEN_GRADED)
            return replace(skipped, untested=criterion.max_score)
        unproven = self._unproven()
        can_plant = bool(criterion.public_bugs) and not unproven
        own = partial(run_on_own_class, self.case, self.runner)
        run, output = baseline(own, criterion.timeout, repeat=can_plant)
        calls, problems = coverage(criterion, cls, run), []
        # A tester may rightly stop at a fault of the student's own class.
        if unproven and (run.called or run.problem) and not run.ended_at_private_name:
            calls = calls._replace(problem=None, tried=calls.passed)
        elif run.problem and (not calls.passed or run.ended_at_private_name):
            problems = [run.problem] if calls.problem else []
            calls = calls._replace(problem=calls.problem or run.problem, tried=True)
        bugs = self._try_bugs(run, output) if can_plant and not run.problem else []
        tried = [one for one in bugs if one.tried]
        result = self._scored([calls, *bugs], problems)
        if not result.untested:
            return result
        if unproven:
            reason = f"More of your tester is tried once your work passes {listed(unproven)}."
        elif can_plant and (run.problem or len(tried) < len(bugs)):
            reason = (
                f"Your tester seems to fail on your own {cls}, so not every bug could be tried. "
                f"Run {criterion.tester}, and mend whichever of the two is wrong."
            )
        else:
            reason = MORE_WHEN_GRADED if tried else ONLY_WHEN_GRADED
        return replace(result, reason=reason)

    def _unproven(self) -> list[str]:
        """The titles of the criteria that say that the student's class is not right yet."""
        wanted = self.criterion.subject_tested_by
        return [c.title for c in self.case.judged if c.id in wanted and c.status != "passed"]

    def _try_bugs(self, usual: TesterRun, output: TesterOutput) -> list[Verdict]:
        bugs, verdicts = self.criterion.public_bugs, []
        with contextlib.suppress(OutOfTime):
            for number, kind in enumerate(dict.fromkeys(bug.kind for bug in bugs), 1):
                verdict = Verdict(f"public_{number}", f"Notices: {kind}")
                trials = (
                    partial(run_on_own_class, self.case, self.runner, bug=bug.code)
                    for bug in bugs
                    if bug.kind == kind
                )
                if all(detects(trial, usual, output) for trial in trials):
                    verdicts.append(verdict)
                elif output.complains:  # of a fault that no public test found, which may hide this
                    verdicts.append(verdict._replace(tried=False))
                else:
                    problem = unnoticed(self.runner.subject.cls, kind)
                    verdicts.append(verdict._replace(problem=problem))
        return verdicts

    def _scored(self, verdicts: list[Verdict], problems: list[Problem]) -> CriterionResult:
        """The first verdict is on coverage. Each part is worth what it is in grading."""
        criterion, public = self.criterion, len(verdicts) - 1
        kinds = len(read_kinds(self.case.assignment, criterion)) or criterion.kinds_of_bug
        if criterion.bugs and not kinds:  # so nothing can be said of any part's worth
            verdicts = [one._replace(weight=0) for one in verdicts]
            verdicts.append(Verdict("hidden", "Notices the planted bugs", tried=False))
        elif (rest := kinds - public) > 0:
            name = f"Notices {counted(rest, 'more kind' if public else 'kind')} of bug"
            verdicts = [*verdicts, Verdict("hidden", name, weight=rest, tried=False)]
        return score_what_was_tried(criterion, verdicts, problems)


def run_on_own_class(
    case: Case, runner: TesterRunner, seconds: float, most_output: int | None = None, bug: str = ""
) -> TesterRun:
    files = {**case.submission.files, **case.files.provided}
    return runner.run(files[runner.subject.file] or b"\n", seconds, most_output, bug=bug)
