"""The main flow: take in the submissions, judge each, store the results, report."""

import contextlib
import os
import tempfile
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from grader import __version__
from grader.assignment import Assignment
from grader.errors import InputError
from grader.final import finalise
from grader.intake import find_entries, fingerprint
from grader.intake.mistaken_source import refuse_single_submission
from grader.report.summary import Summary
from grader.report.terminal import progress
from grader.results import Run, SubmissionResult
from grader.sandbox.machine import Machine
from grader.sandbox.workspace import empty
from grader.staleness import conditions_digest
from grader.store import Store
from grader.submission import Entry
from grader.suite_files import SuiteFiles
from grader.supervisor.messages import Judged, Setup, grader_error
from grader.supervisor.pool import judge_all, usable_cores

WORK_PREFIX = "grader-work-"


class GradedClass(NamedTuple):
    run: Run
    summaries: list[Summary]
    reused: int


def grade_class(
    assignment: Assignment,
    source: Path,
    output: Path,
    machine: Machine,
    *,
    jobs: int | None = None,
    afresh: bool = False,
) -> GradedClass:
    if output.resolve() == source.resolve():
        raise InputError(
            "The reports cannot go among the submissions. Name another folder with -o."
        )
    entries, ignored = find_entries(source.resolve())
    refuse_single_submission(entries, source, assignment)
    ours = (output.resolve(), assignment.folder)
    entries = [
        entry for entry in entries if not any(path.is_relative_to(entry.path) for path in ours)
    ]
    run = describe_run(assignment, machine, ignored)
    setup = Setup(
        assignment=assignment, machine=machine, run=run, private=[source.resolve(), *ours]
    )
    store = Store(output)
    with store.locked():
        conditions = conditions_digest(assignment, machine.layers, source)
        keys = {entry.id: f"{conditions}:{fingerprint(entry)}" for entry in entries}
        known = {} if afresh else {id: store.reusable(id, key) for id, key in keys.items()}
        summaries = {id: summary for id, summary in known.items() if summary}
        pending = [entry for entry in entries if entry.id not in summaries]
        reused = len(summaries)
        for student in filter(store.lacks_page, summaries):
            result = store.result(student)
            store.save(result, page_of(Judged(result, ""), run), keys[student])
        judging = judge_entries(pending, setup, jobs, store.private / "work")
        with progress(len(pending)) as advance, contextlib.closing(judging):
            for judged in judging:
                result = judged.result
                summaries[result.id] = store.save(result, page_of(judged, run), keys[result.id])
                advance()
        in_order = finalise(store, run, [summaries[entry.id] for entry in entries])
        write_reports(store, run, in_order)
    return GradedClass(run, in_order, reused)


def check_work(
    assignment: Assignment, path: Path, machine: Machine
) -> tuple[Run, SubmissionResult]:
    """A student's self-test: the same judge, on the public suites."""
    run = describe_run(assignment, machine, [])
    setup = Setup(
        assignment=assignment, machine=machine, run=run, public_only=True, with_pages=False
    )
    (judged,) = judge_entries([Entry("your work", path.resolve())], setup, jobs=1)
    return run, judged.result


def describe_run(assignment: Assignment, machine: Machine, ignored: list[str]) -> Run:
    return Run(
        grader=__version__,
        title=assignment.settings.title,
        max_score=assignment.max_score,
        criteria={criterion.id: criterion.label for criterion in assignment.settings.criteria},
        confinement=list(machine.layers),
        ignored=ignored,
    )


def judge_entries(
    entries: Sequence[Entry], setup: Setup, jobs: int | None, reminder: Path | None = None
) -> Generator[Judged, None, None]:
    if not entries:
        return
    if faults := list(SuiteFiles(setup.assignment).faults(public_only=setup.public_only)):
        yield from (
            Judged(grader_error(entry.id, setup, " ".join(faults)), "") for entry in entries
        )
        return
    with work_folder(reminder) as folder:
        yield from judge_all(entries, setup, jobs or len(usable_cores()), folder)


@contextlib.contextmanager
def work_folder(reminder: Path | None) -> Iterator[Path]:
    """`reminder` names the folder, so that the next run can clear up after one that was killed."""
    if reminder and reminder.is_file():
        left = Path(tempfile.gettempdir(), Path(os.fsdecode(reminder.read_bytes())).name)
        if left.name.startswith(WORK_PREFIX):
            remove(left)
    folder = Path(tempfile.mkdtemp(prefix=WORK_PREFIX))
    try:
        if reminder:
            reminder.write_bytes(os.fsencode(folder))
        yield folder
    finally:
        remove(folder)


def remove(folder: Path) -> None:
    with contextlib.suppress(OSError):
        if not folder.is_symlink():
            empty(folder)
            folder.rmdir()


def page_of(judged: Judged, run: Run) -> str:
    from grader.report.student_page import render_student

    return judged.page or render_student(run, judged.result)


def write_reports(store: Store, run: Run, summaries: list[Summary]) -> None:
    from grader.report.class_page import render_class
    from grader.report.scores import render_scores

    students = [summary.id for summary in summaries]
    store.write_results(run, students)
    store.write(store.folder / "scores.csv", [render_scores(run, summaries).encode()])
    store.write(store.folder / "index.html", [render_class(run, summaries).encode()])
    store.keep_only(set(students))


def default_output(assignment: Assignment) -> Path:
    """`reports`, unless that would overwrite another assignment's results."""
    folder = Path("reports")
    try:
        with (folder / "results.json").open("rb") as results:
            heading = results.readline()
    except OSError:
        return folder
    is_ours = b'"title":' + msgspec.json.encode(assignment.settings.title) in heading
    return folder if is_ours else folder / assignment.folder.name
