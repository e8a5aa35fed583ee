"""`grader check`: the real judge on the public suites, and its result for the student."""

import tempfile
from pathlib import Path

from msgspec.structs import replace

from grader.assignment import Assignment
from grader.errors import InputError
from grader.grading.unstored import check_work
from grader.handout.kit import layout
from grader.handout.kit.work import gather, in_a_folder, named_but_absent
from grader.intake import take_in
from grader.results import Run, SubmissionResult
from grader.sandbox.machine import Machine
from grader.submission import Entry

PUBLIC_ONLY = "This is a self-test. Hidden checks are still to come, so your score may differ."


def self_test(assignment: Assignment, path: Path, machine: Machine) -> tuple[Run, SubmissionResult]:
    """A kit's folder is judged on what `pack` would hand in; anything else, as it is."""
    if not layout.kit_at(path):
        run, result = check_work(assignment, path, machine)
        result.notes += _reminders(assignment, path, result)
        return run, result
    work = gather(assignment, path)
    with in_a_folder(work.files) as folder:
        run, result = check_work(assignment, folder, machine)
    if work.is_complete:
        result.notes = work.notes
    return run, result


def _reminders(assignment: Assignment, path: Path, result: SubmissionResult) -> list[str]:
    if not result.sources or not path.is_dir():
        return []
    code = {name: text.encode(errors="replace") for name, text in result.sources.items()}
    beside = take_in(Entry("your work", path), assignment).files
    others = [n for n in beside if n not in assignment.settings.all_files and n[-3:] != ".py"]
    return [
        f"Your code names {name}, which is not among the files to hand in. It was there for this "
        "check, but `grader pack` leaves it out."
        for name in named_but_absent(assignment, code, others)
    ]


def write_page(run: Run, result: SubmissionResult, home: Path | None, *, more: bool) -> Path:
    from grader.report.html.student_page import render_student

    folder = home or Path(tempfile.mkdtemp(prefix="grader-report-"))
    shown = replace(result, notes=[PUBLIC_ONLY, *result.notes]) if more else result
    try:
        (folder / layout.REPORT).write_bytes(render_student(run, shown).encode(errors="replace"))
    except PermissionError:
        raise InputError(f"{folder} is read-only. Copy it to a folder of your own.") from None
    return folder / layout.REPORT
