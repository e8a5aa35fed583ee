"""The main flow: load the assignment, take in the class, judge each entry, store, report."""

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

import msgspec

from grader import __version__
from grader.assignment import Assignment
from grader.errors import InputError
from grader.final import check_sheet
from grader.final.pages import publish
from grader.final.plans import is_plain
from grader.intake import fingerprint
from grader.judging import Cluster, judge_entries
from grader.lms.classes import find_class
from grader.report.summary import Summary
from grader.report.terminal.progress_bar import progress
from grader.reporting import Reported, last_graded, report_class, require_graded
from grader.results import Run, SubmissionResult
from grader.review.decisions import rules_of
from grader.sandbox.machine import Machine
from grader.staleness import conditions_digest, engine_digest
from grader.store import Course, Record, Store
from grader.submission import Entry, FoundClass
from grader.supervisor.messages import Setup


class Request(NamedTuple):
    """What `grader grade` was asked to do."""

    assignment: Assignment
    source: Path
    output: Path
    machine: Machine
    roster: Path | None = None
    jobs: int | None = None
    afresh: bool = False
    cluster: Cluster | None = None


def grade_class(request: Request) -> Reported:
    found = take_in_class(request)
    store = Store(request.output)
    with store.locked():
        course = describe_course(request, found)
        check_sheet(store, course.rules, course.students)  # before the wait, not after it
        unchanged = {} if request.afresh else store.reusable(course.keys)
        pending = [entry for entry in found.entries if entry.id not in unchanged]
        judged = unchanged | judge_and_store(request, course, pending, store)
        return report_class(store, course, judged)._replace(reused=len(unchanged))


def grade_one(request: Request, typed: str) -> tuple[Reported, Summary, Path]:
    """Judge one student afresh, and keep the others' results. Return their staff page too."""
    from grader import appeal

    found = take_in_class(request)
    student = appeal.find_appellant(found, typed)
    store = Store(request.output)
    require_graded(store)
    with store.locked():
        found = appeal.narrowed(found, student, store)
        now = describe_course(request, found)
        earlier, judged = last_graded(store, but_for=now.keys)
        appeal.require_same_rubric(earlier, now)
        check_sheet(store, now.rules, now.students)
        judged |= judge_and_store(request, now, found.entries, store)
        course = appeal.merged(earlier, now, judged, has_roster=bool(request.roster))
        reported = report_class(store, course, judged)
        publish(store, course.run, store.final_result(student.id), staff=True)
    summary = next(one for one in reported.summaries if one.id == student.id)
    return reported, summary, store.pages(student.id)[1]


def take_in_class(request: Request) -> FoundClass:
    if request.output.resolve() == request.source.resolve():
        raise InputError(
            "The reports cannot go among the submissions. Name another folder with -o."
        )
    found = find_class(request.source, request.assignment, request.roster)
    ours = (request.output.resolve(), request.assignment.folder)
    homes = {folder for path in ours for folder in (path, *path.parents)}
    no_work = {entry.id for entry in found.entries if entry.path in homes}
    return msgspec.structs.replace(
        found,
        entries=[entry for entry in found.entries if entry.id not in no_work],
        students=[student for student in found.students if student.entry not in no_work],
    )


def judge_and_store(
    request: Request, course: Course, entries: list[Entry], store: Store
) -> dict[str, Record]:
    plain = {student.id for student in course.students if is_plain(student)}
    setup = Setup(
        assignment=request.assignment,
        machine=request.machine,
        run=course.run,
        private=[request.source.resolve(), request.output.resolve(), request.assignment.folder],
        with_pages=bool(plain),
    )
    records = {}
    judging = judge_entries(entries, setup, request.jobs, store.private / "work", request.cluster)
    with progress(len(entries)) as advance, contextlib.closing(judging):
        for judged in judging:
            id = judged.result.id
            records[id] = store.save_judged(judged.result, course.keys[id])
            if id in plain and not store.is_amended(id):
                publish(store, course.run, judged.result, judged.page)
            advance()
    return records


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


def describe_course(request: Request, found: FoundClass) -> Course:
    assignment, machine = request.assignment, request.machine
    conditions = conditions_digest(assignment, machine.layers, request.source)
    return Course(
        run=describe_run(assignment, machine, found.ignored, found.download),
        rules=rules_of(assignment.settings),
        students=found.students,
        keys={entry.id: f"{conditions}:{fingerprint(entry)}" for entry in found.entries},
        assignment=os.fsencode(assignment.folder),
        engine=engine_digest(),
        conditions=conditions,
    )


def describe_run(
    assignment: Assignment, machine: Machine, ignored: list[str], download: str = ""
) -> Run:
    return Run(
        grader=__version__,
        title=assignment.settings.title,
        max_score=assignment.max_score,
        criteria={criterion.id: criterion.label for criterion in assignment.settings.criteria},
        confinement=list(machine.layers),
        download=download,
        ignored=ignored,
    )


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
