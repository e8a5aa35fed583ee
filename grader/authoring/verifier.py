"""Judge versions of the work, such as the starter or a mutant, just as a class is judged."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from grader.assignment import Assignment, with_isolation
from grader.grading.unstored import judge_unstored
from grader.grading.workers.messages import Setup
from grader.report.terminal.progress_bar import progress
from grader.results import SolutionCheck, SubmissionResult
from grader.sandbox.machine import Machine
from grader.submission import Entry
from grader.text.files import Files, write_files


class Verifier(NamedTuple):
    assignment: Assignment
    machine: Machine
    jobs: int | None
    solution: SolutionCheck | None = None  # None: each judging checks it first

    def following(self, solution: SolutionCheck) -> "Verifier":
        """With the solution's choice of isolation. Its failures are shown as any other work's."""
        runs = {id: run for id, run in solution.criteria.items() if not run.failed}
        return self._replace(
            assignment=with_isolation(self.assignment, solution),
            solution=SolutionCheck(present=solution.present, criteria=runs),
        )

    def with_settings(self, **changes: Any) -> "Verifier":
        settings = replace(self.assignment.settings, **changes)
        return self._replace(assignment=replace(self.assignment, settings=settings))

    def judge(
        self, versions: Sequence[Files], *, public_only: bool = False
    ) -> list[SubmissionResult]:
        """The results, in the order of `versions`."""
        with tempfile.TemporaryDirectory(prefix="grader-verify-") as name:
            folder = Path(name).resolve()
            entries = [Entry(str(number), folder / str(number)) for number in range(len(versions))]
            for entry, files in zip(entries, versions, strict=True):
                write_files(entry.path, files)
            setup = Setup(
                assignment=self.assignment,
                machine=self.machine,
                private=[folder],
                public_only=public_only,
                solution=self.solution,
            )
            with progress(len(entries)) as advance:
                return judge_unstored(entries, setup, self.jobs, advance)
