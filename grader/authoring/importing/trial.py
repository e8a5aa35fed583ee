"""Grade the work that came with a draft, to tell solution from starter and to see what agrees."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.authoring.importing.causes import causes_of, fork_faults
from grader.authoring.importing.draft import Draft, suites_of
from grader.authoring.importing.versions import is_unfinished
from grader.authoring.importing.writing import write_draft
from grader.authoring.remarks import Remark, failures_of, problems_of
from grader.authoring.verifier import Verifier
from grader.grading.workers.messages import Setup
from grader.grading.workers.scheduling import judge_entries
from grader.loading import load_assignment
from grader.report.solution_notes import shared_note
from grader.results import SolutionCheck, SubmissionResult
from grader.sandbox.machine import Machine
from grader.source.facts import combined, facts_of
from grader.submission import Entry
from grader.text.decoding import decode_source
from grader.text.files import Files
from grader.text.numbers import out_of
from grader.text.wording import counted, listed

LONG_TIMEOUT = 60
# In all, for work that may be a starter, and loop in every test; then for what may just be slow.
FIRST_SECONDS, SECOND_SECONDS = 12, 60


class Tried(NamedTuple):
    check: SolutionCheck
    result: SubmissionResult

    @property
    def passes(self) -> bool:
        return self.result.passes_ordinary_work or self.passes_in_part

    @property
    def passes_in_part(self) -> bool:
        """No test fails, but some give only part of their points, as `set_score` can."""
        is_tried = self.check.criteria.keys() == {one.id for one in self.result.criteria}
        earns_most = 2 * (self.result.score or 0) > self.result.max_score
        return is_tried and earns_most and not self.check.faults

    @property
    def is_in_doubt(self) -> bool:
        is_ours = self.result.status != "graded" or bool(self.result.disputes)
        return is_ours or self.is_slow

    @property
    def is_slow(self) -> bool:
        return any(problem.cause == "timeout" for _, problem in problems_of(self.result))

    @property
    def may_just_be_slow(self) -> bool:
        """Some tests pass, and none fails but for time."""
        tests = [test for criterion in self.result.criteria for test in criterion.tests]
        causes = {problem.cause for _, problem in problems_of(self.result)}
        return causes == {"timeout"} and any(test.status == "passed" for test in tests)

    @property
    def fails_every_test(self) -> bool:
        """No points would show less: one slip can cost finished work all of them."""
        tests = [test for criterion in self.result.criteria for test in criterion.tests]
        return bool(tests) and not any(test.status == "passed" for test in tests)

    @property
    def score(self) -> str:
        return out_of(self.result.score or 0, self.result.max_score)


class Trial:
    """It settles the draft's solution, its starter, and the points that are counted in tests."""

    def __init__(
        self, draft: Draft, folder: Path, machine: Machine, tell: Callable[[str], None]
    ) -> None:
        self._draft, self._folder, self._machine, self._tell = draft, folder, machine, tell
        self._passed: SolutionCheck | None = None  # the solution's, if it passes
        self._work_always_fails = False  # so it is a starter, whatever its functions look like

    @property
    def has_passed(self) -> bool:
        return self._passed is not None

    def run(self) -> Iterator[Remark]:
        draft = self._draft
        if draft.solution:
            yield from self._report(self._try(draft.solution, "The solution"), "The solution")
        else:
            yield from self._find_solution()
        if draft.work and draft.work != draft.solution and not draft.starter:
            yield from self._consider_starter()
        if draft.solution and not draft.starter:
            advice = "Before you run `grader kit`, put what they begin with in starter/."
            yield Remark(
                "note", "There is no starter, so students would get empty files.", [advice]
            )
        yield from self._withhold_expected_data()
        yield from self._try_empty_files()
        unasked = draft.solution.keys() - {*draft.files, *draft.optional_files, *draft.starter}
        if modules := listed(sorted(name for name in unasked if name.endswith(".py"))):
            advice = "To give them a module, move it from solution/ to provided/."
            yield Remark("note", f"Students are neither given nor asked for {modules}.", [advice])

    def _try_empty_files(self) -> Iterator[Remark]:
        """Where answers lie beside the tests, these may never reach the student's work."""
        draft = self._draft
        tests = [draft.written[name] for name in draft.written if name.endswith(".py")]
        facts = combined(facts_of(decode_source(data).text) for data in tests)
        may_reach = draft.answers or draft.provided or "solution" in facts.names
        if not (may_reach and self._passed):
            return
        write_draft(self._folder, draft, "")
        verifier = Verifier(load_assignment(self._folder), self._machine, 1).following(self._passed)
        (result,) = verifier.judge([dict.fromkeys(draft.files, b"")])
        if result.passes_ordinary_work:
            advice = "Check `files` and provided/: the tests may be testing another file."
            yield Remark("fault", "Empty files get full marks too.", [advice])

    def _withhold_expected_data(self) -> Iterator[Remark]:
        """Students' code can read declared data, and a suite may do without that."""
        draft, declared = self._draft, self._draft.data
        if not draft.expected_data:
            return
        draft.data = [path for path in declared if path not in draft.expected_data]
        if not (draft.solution and self._judge(draft.solution).passes):
            draft.data = declared
            advice = "To prevent that, open it from Path(__file__), and take it out of `data`."
            yield Remark(
                "note", f"Students' code can read {listed(draft.expected_data)}.", [advice]
            )

    def _find_solution(self) -> Iterator[Remark]:
        draft = self._draft
        versions = {"The work in the source": draft.work} if draft.work else {}
        versions |= {f"The work at {place}": files for place, files in draft.other_work.items()}
        failed = []
        for name, files in sorted(versions.items(), key=lambda one: is_unfinished(one[1])):
            if (tried := self._try(files, name)).passes:
                draft.solution = files
                yield from self._report(tried, f"{name} is the solution. It")
                return
            failed.append((name, tried))
            self._work_always_fails |= files == draft.work and tried.fails_every_test
            if files == draft.work and tried.is_in_doubt and not is_unfinished(files):
                draft.work = {}  # the fault may be ours, and a kit must not give a solution away
        if failed:
            yield from fork_faults(failed[0][1].result, draft)
        for name, tried in failed:
            is_graded = tried.result.status == "graded"
            fares = f"gets {tried.score}" if is_graded else "ends in a grader error"
            fares = "runs out of time" if tried.is_slow else fares
            is_plain = is_graded and is_unfinished(versions[name])
            details = [] if is_plain else causes_of(tried.result, draft)[:3]
            details += ["If it is right but slow, give it with --solution."] * tried.is_slow
            yield Remark("note", f"{name} {fares}, so it is not taken for the solution.", details)
        yield from self._keep_isolation(failed[0][1].check if failed else SolutionCheck())
        advice = "Put one in solution/, and run `grader verify`. It guards against false zeros."
        yield Remark(
            "note", "There is no solution, so nothing shows that the tests pass.", [advice]
        )

    def _keep_isolation(self, check: SolutionCheck) -> Iterator[Remark]:
        """With no solution to choose it, "auto" would be split, where these tests cannot run."""
        ids: dict[str, list[str]] = {}  # by reason
        for criterion in self._draft.criteria:
            foreseen = map(self._draft.needs_shared.get, suites_of(criterion))
            if why := check.shared.get(criterion["id"]) or next(filter(None, foreseen), ""):
                criterion["isolation"] = "shared"
                ids.setdefault(why, []).append(repr(criterion["id"]))
        for why, names in ids.items():
            subject = f"{listed(names)} {'are' if names[1:] else 'is'}"
            yield Remark("note", f"{subject} set to shared isolation, which can be forged.", [why])

    def _consider_starter(self) -> Iterator[Remark]:
        draft = self._draft
        if (
            draft.solution
            and not is_unfinished(draft.work)
            and self._try(draft.work, "The work in the source").passes
        ):
            yield Remark("note", "The work in the source passes too, so it is not the starter.")
            return
        draft.starter = dict(draft.work)
        yield from self._provide_finished_modules()
        draft.starter |= draft.stubs
        advice = "Students get starter/ in their kit. Check that it holds no answers."
        details = [] if is_unfinished(draft.work) else [advice]
        if draft.stubs:
            details.append(f"It includes {listed(draft.stubs)}, which nothing imports yet.")
        yield Remark("note", "The work in the source is the starter.", details)

    def _provide_finished_modules(self) -> Iterator[Remark]:
        """Those that only the starter imports, since students are not asked to hand them in."""
        draft = self._draft
        asked = {name: draft.starter[name] for name in draft.files if name in draft.starter}
        finished = [
            name
            for name, data in draft.starter.items()
            if name.endswith(".py") and name not in (*asked, *draft.optional_files)
            if not is_unfinished({name: data}) and draft.solution.get(name, data) == data
        ]
        if finished and (is_unfinished(asked) or self._work_always_fails):
            for name in finished:
                draft.written[f"provided/{name}"] = draft.starter.pop(name)
                draft.solution.pop(name, None)
            yield Remark("note", f"Students' changes to {listed(finished)} will have no effect.")
        elif finished:
            advice = "If they are not to change that, move it from starter/ to provided/."
            yield Remark("note", f"Students must hand in {listed(finished)} too.", [advice])

    def _try(self, files: Files, name: str) -> Tried:
        self._tell(f"{name} is being graded...")
        seconds = None if files == self._draft.solution else FIRST_SECONDS
        tried = self._judge(files, seconds)
        if seconds and tried.may_just_be_slow and not is_unfinished(files):
            seconds = SECOND_SECONDS
            self._tell(f"It is slow, or it loops. Trying again, with {seconds} s in all...")
            tried = self._judge(files, seconds)
        elif tried.is_slow and not seconds:
            self._tell(f"It is slow. Trying again, with {LONG_TIMEOUT} s a test...")
            for criterion in self._draft.criteria:
                if criterion.get("kind") != "style":
                    criterion["timeout"] = max(LONG_TIMEOUT, criterion.get("timeout", 0))
            tried = self._judge(files)
        has_changed = self._count_points(tried.check)
        return self._judge(files, seconds) if has_changed and not tried.is_slow else tried

    def _judge(self, files: Files, seconds: float | None = None) -> Tried:
        limits = self._draft.limits | ({"submission_seconds": seconds} if seconds else {})
        write_draft(self._folder, replace(self._draft, solution=files, limits=limits), "")
        assignment = load_assignment(self._folder)
        checks = [SolutionCheck()]
        entries = [Entry("solution", self._folder / "solution")]
        setup = Setup(assignment=assignment, machine=self._machine)
        (judged,) = judge_entries(entries, setup, jobs=1, on_solution=checks.append)
        check, result = checks[-1], judged.result
        if check.faults:  # each of them was a grader error, and is to be shown as a failure
            self._tell("It fails some tests. Finding out why...")
            (result,) = Verifier(assignment, self._machine, 1).following(check).judge([files])
        return Tried(check, result)

    def _count_points(self, check: SolutionCheck) -> bool:
        """Returns whether the source had shown other tests or weights than those that ran."""
        counts = {id: run.worth for id, run in check.criteria.items() if run.worth}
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
            self._passed = tried.check
            tests = counted(sum(len(criterion.tests) for criterion in result.criteria), "test")
            yield Remark("ok", f"{subject} gets {tried.score}, from {tests}.", failures_of(result))
        else:
            fares = f"does not pass: it gets {tried.score}"
            if result.status != "graded":
                fares = "ends in a grader error"
            elif result.score == result.max_score:
                fares = "fails tests that carry no points. Mend them, or take them out"
            yield from fork_faults(result, self._draft)
            yield Remark("fault", f"{subject} {fares}.", causes_of(result, self._draft))
        if tried.check.shared:
            headline, *details = shared_note(tried.check)
            yield Remark("note", headline, details)
