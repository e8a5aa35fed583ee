"""Grade the work that came with a draft, to tell solution from starter and to see what agrees."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.authoring.importing.draft import Draft
from grader.authoring.importing.versions import is_unfinished
from grader.authoring.importing.writing import write_draft
from grader.authoring.remarks import Remark, failures_of, problems_of
from grader.authoring.verifier import Verifier
from grader.grading.unstored import ask_solution
from grader.loading import load_assignment
from grader.report.solution_notes import shared_note
from grader.results import SolutionCheck, SubmissionResult
from grader.sandbox.machine import Machine
from grader.text.files import Files
from grader.text.numbers import out_of
from grader.text.wording import counted


class Tried(NamedTuple):
    check: SolutionCheck
    result: SubmissionResult

    @property
    def passes(self) -> bool:
        return self.result.passes_ordinary_work

    @property
    def score(self) -> str:
        return out_of(self.result.score or 0, self.result.max_score)


class Trial:
    """It settles the draft's solution, its starter, and the points that are counted in tests."""

    def __init__(self, draft: Draft, folder: Path, machine: Machine) -> None:
        self._draft, self._folder, self._machine = draft, folder, machine

    def run(self) -> Iterator[Remark]:
        draft = self._draft
        if draft.solution:
            yield from self._report(self._try(draft.solution), "The solution")
        else:
            yield from self._find_solution()
        if draft.work and draft.work != draft.solution and not draft.starter:
            yield from self._consider_starter()

    def _find_solution(self) -> Iterator[Remark]:
        draft = self._draft
        versions = {"The work in the source": draft.work} if draft.work else {}
        versions |= {f"The work at {place}": files for place, files in draft.other_work.items()}
        failed = []
        for name, files in sorted(versions.items(), key=lambda one: is_unfinished(one[1])):
            if (tried := self._try(files)).passes:
                draft.solution = files
                yield from self._report(tried, f"{name} is the solution. It")
                return
            failed.append((name, tried))
        for name, tried in failed:
            is_graded = tried.result.status == "graded"
            fares = f"gets {tried.score}" if is_graded else "ends in a grader error"
            is_plain = is_graded and is_unfinished(versions[name])
            details = [] if is_plain else failures_of(tried.result)[:3]
            yield Remark("note", f"{name} {fares}, so it is not taken for the solution.", details)
        advice = "Put one in solution/, and run `grader verify`. It guards against false zeros."
        yield Remark(
            "note", "There is no solution, so nothing shows that the tests pass.", [advice]
        )

    def _consider_starter(self) -> Iterator[Remark]:
        draft = self._draft
        if draft.solution and not is_unfinished(draft.work) and self._try(draft.work).passes:
            yield Remark("note", "The work in the source passes too, so there is no starter.")
            return
        draft.starter = draft.work
        advice = "Students get starter/ in their kit. Check that it holds no answers."
        details = [] if is_unfinished(draft.work) else [advice]
        yield Remark("note", "The work in the source is the starter.", details)

    def _try(self, files: Files) -> Tried:
        tried = self._judge(files)
        is_slow = any(problem.cause == "timeout" for _, problem in problems_of(tried.result))
        if is_slow and files == self._draft.solution:
            for criterion in self._draft.criteria:
                criterion["timeout"] = max(60, criterion.get("timeout", 0))
            tried = self._judge(files)
        return self._judge(files) if self._count_points(tried.result) else tried

    def _judge(self, files: Files) -> Tried:
        write_draft(self._folder, replace(self._draft, solution=files), "")
        assignment = load_assignment(self._folder)
        check = ask_solution(assignment, self._machine)
        (result,) = Verifier(assignment, self._machine, 1).following(check).judge([files])
        return Tried(check, result)

    def _count_points(self, result: SubmissionResult) -> bool:
        """Returns whether the source had shown another number of tests."""
        counts = {one.id: len(one.tests) for one in result.criteria if one.tests}
        changed = [
            criterion
            for criterion in self._draft.criteria
            if criterion["id"] in self._draft.point_a_test & counts.keys()
            and criterion["points"] != counts[criterion["id"]]
        ]
        for criterion in changed:
            criterion["points"] = counts[criterion["id"]]
        return bool(changed)

    def _report(self, tried: Tried, subject: str) -> Iterator[Remark]:
        result = tried.result
        if tried.passes:
            tests = counted(sum(len(criterion.tests) for criterion in result.criteria), "test")
            yield Remark("ok", f"{subject} gets {tried.score}, from {tests}.")
        else:
            is_graded = result.status == "graded"
            fares = f"gets only {tried.score}" if is_graded else "ends in a grader error"
            yield Remark("fault", f"{subject} {fares}.", failures_of(result))
        if tried.check.shared:
            headline, *details = shared_note(tried.check)
            yield Remark("note", headline, details)
