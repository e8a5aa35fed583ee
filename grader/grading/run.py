"""The main flow: load the assignment, take in the class, judge each entry, store, report."""

import contextlib
import functools
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from grader.assignment import Assignment
from grader.errors import InputError
from grader.grading.earlier import solution_keys, with_what_is_known
from grader.grading.edits import Edited, EditWatch
from grader.grading.effort import Effort, changes_since_kept, inputs_of, keep_inputs
from grader.grading.final import check_sheet, write_pages
from grader.grading.listings import keep_listing
from grader.grading.other_assignment import switch_review
from grader.grading.reporting import Reported, report_class
from grader.grading.run_keys import run_keys
from grader.grading.score_changes import keep_previous_scores
from grader.grading.staleness import conditions_digest, engine_digest, suite_inputs
from grader.grading.store import LOG, GradingRun, Store, StoredHeader
from grader.grading.stored_solution import keep_solution
from grader.grading.unstored import describe_run
from grader.grading.workers.messages import Judged, Setup
from grader.grading.workers.scheduling import Cluster, judge_entries
from grader.intake import fingerprint
from grader.lms.classes import find_class
from grader.report.terminal.progress_bar import progress
from grader.results import SolutionCheck
from grader.review.decisions import rules_of
from grader.review.plans import is_plain
from grader.sandbox.machine import Machine
from grader.submission import Entry, FoundClass

T = TypeVar("T")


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
        return by_one_state(request, functools.partial(_grade, request, found, store, []))


def _grade(
    request: Request, found: FoundClass, store: Store, warnings: list[str], edits: EditWatch
) -> Reported:
    """`warnings` outlasts a start that is made again."""
    grading = describe_grading(request, found)
    warnings += switch_review(store, grading)
    check_sheet(store, grading.rules, grading.students)  # before the wait, not after it
    unchanged = {} if request.afresh else store.reusable(grading.keys)
    pending = [entry for entry in found.entries if entry.id not in unchanged]
    effort = Effort(has_reused=bool(unchanged))
    effort.note_entries({entry.id: grading.keys[entry.id] for entry in pending}, store)
    judged = unchanged | judge_and_store(request, grading, pending, store, edits, effort)
    if pending:
        inputs = inputs_of(request.assignment, request.machine.layers, request.source)
        effort.changed = [] if request.afresh else changes_since_kept(store, inputs)
        keep_inputs(store, inputs)
    reported = report_class(store, grading, judged, [*warnings, *edits.warnings])
    return reported._replace(reused=len(unchanged), effort=effort if pending else None)


def by_one_state(request: Request, grade: Callable[[EditWatch], T]) -> T:
    """Start again whenever the assignment is edited. Nothing judged since the edit is kept."""
    edits: Counter[Path] = Counter()
    while True:
        watch = EditWatch(suite_inputs(request.assignment, request.source), edits)
        try:
            return grade(watch)
        except Edited as edited:
            edits.update(edited.files)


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
    request: Request,
    grading: GradingRun,
    entries: list[Entry],
    store: Store,
    edits: EditWatch | None = None,
    effort: Effort | None = None,
) -> dict[str, StoredHeader]:
    """What had to be run is added to `effort`."""
    plain = {student.id for student in grading.students if is_plain(student)}
    assignment, machine = request.assignment, request.machine
    setup = Setup(
        assignment=assignment,
        machine=machine,
        run=grading.run,
        private=[request.source.resolve(), request.output.resolve(), assignment.folder],
        with_pages=bool(plain),
        for_staff=True,
        second_opinions=True,
        keys=run_keys(assignment, machine.layers, request.source) if entries else None,
    )
    if not request.afresh:
        setup = with_what_is_known(setup, grading, entries, store)
    store.mark_unfinished()
    records: dict[str, StoredHeader] = {}
    edits = edits or EditWatch([])

    def keep(solution: SolutionCheck) -> None:
        edits.check()
        keep_solution(store, grading.conditions, solution, solution_keys(setup))

    judging = judge_entries(
        entries,
        setup,
        request.jobs,
        store.private / "work",
        request.cluster,
        keep if entries else None,
        (lambda id: b"") if request.afresh else store.runs,
    )
    with progress(len(entries)) as advance, contextlib.closing(judging):
        for judged in judging:
            edits.check()
            if not records:
                keep_previous_scores(store, grading.run)
            id = judged.result.id
            records[id] = _store(judged, grading, store, has_pages=id in plain)
            if effort:
                effort.ran.update(judged.ran)
                effort.has_reused |= judged.has_reused
            advance()
    return records


def _store(judged: Judged, grading: GradingRun, store: Store, *, has_pages: bool) -> StoredHeader:
    id = judged.result.id
    if judged.log.strip():
        store.log(id, judged.log)
        judged.result.error += f"\nThe details are in {LOG}, in the output folder."
    if judged.runs:
        store.save_runs(id, judged.runs)
    record = store.save_judged(judged.result, grading.keys[id])
    if has_pages and not store.is_amended(id):
        write_pages(store, grading.run, judged.result, judged.page, judged.staff_page)
    else:
        keep_listing(store, judged.result.sources, judged.listing)
    return record


def describe_grading(request: Request, found: FoundClass) -> GradingRun:
    assignment, machine = request.assignment, request.machine
    conditions = conditions_digest(assignment, machine.layers, request.source)
    return GradingRun(
        run=describe_run(assignment, machine, found.ignored, found.download),
        rules=rules_of(assignment.settings),
        students=found.students,
        keys={entry.id: f"{conditions}:{fingerprint(entry)}" for entry in found.entries},
        assignment=os.fsencode(assignment.folder),
        engine=engine_digest(),
        conditions=conditions,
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
