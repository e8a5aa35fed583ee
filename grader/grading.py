"""The main flow: take in the submissions, judge each, store the results, report."""

import contextlib
from pathlib import Path
from typing import NamedTuple

import msgspec

from grader import __version__
from grader.assignment import Assignment
from grader.errors import InputError
from grader.final import finalise
from grader.intake import find_entries, fingerprint
from grader.intake.mistaken_source import refuse_single_submission
from grader.judging import Cluster, judge_entries
from grader.report.summary import Summary
from grader.report.terminal import progress
from grader.results import Run, SubmissionResult
from grader.sandbox.machine import Machine
from grader.staleness import conditions_digest
from grader.store import Store
from grader.submission import Entry
from grader.supervisor.messages import Judged, Setup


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
    cluster: Cluster | None = None,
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
        judging = judge_entries(pending, setup, jobs, store.private / "work", cluster)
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
