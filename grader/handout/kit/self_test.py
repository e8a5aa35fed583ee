"""`grader check`: the real judge on the public suites, and its result for the student."""

import os
import tempfile
from pathlib import Path

from msgspec.structs import replace

from grader.assignment import Assignment
from grader.errors import InputError
from grader.grading.unstored import check_work
from grader.handout.kit import layout
from grader.handout.kit.target import Target
from grader.handout.kit.work import gather, in_a_folder, named_but_absent
from grader.intake import take_in
from grader.report.terminal.self_test import Commands
from grader.results import Picture, Run, SolutionCheck, SubmissionResult
from grader.sandbox.machine import Machine
from grader.submission import Entry

PUBLIC_ONLY = "This is a self-test. Hidden checks are still to come, so your score may differ."


def self_test(
    assignment: Assignment, path: Path, machine: Machine, solution: SolutionCheck | None = None
) -> tuple[Run, SubmissionResult]:
    """A kit's folder is judged on what `pack` would hand in; anything else, as it is."""
    if not layout.kit_at(path):
        run, result = check_work(assignment, path, machine, solution)
        result.notes += _reminders(assignment, path, result)
        return run, result
    work = gather(assignment, path)
    with in_a_folder(work.files) as folder:
        run, result = check_work(assignment, folder, machine, solution)
    if work.is_complete:
        result.notes = list(dict.fromkeys([*work.notes, *result.notes]))
    return run, result


def commands_for(target: Target) -> Commands:
    if target.home:
        check = f"{'py' if os.name == 'nt' else 'python3'} {layout.LAUNCHER}"
        watch = f"{check} watch"
    else:
        assignment, work = map(_quoted, (target.named, _nearby(target.path)))
        check = f"grader check {assignment} {work}"
        watch = f"grader watch {assignment} --work {work}"
    return Commands(check, watch if target.assignment.settings.watch else "")


def _nearby(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _quoted(word: str) -> str:
    return f'"{word}"' if " " in word else word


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

    shown = replace(result, notes=[PUBLIC_ONLY, *result.notes]) if more else result
    return _write(render_student(run, shown), home)


def write_watch_page(
    run: Run, result: SubmissionResult, picture: Picture, home: Path | None
) -> Path:
    from grader.report.html.watch_page import render_watch

    return _write(render_watch(run, result, picture), home)


def _write(page: str, home: Path | None) -> Path:
    folder = home or Path(tempfile.mkdtemp(prefix="grader-report-"))
    try:
        (folder / layout.REPORT).write_bytes(page.encode(errors="replace"))
    except PermissionError:
        raise InputError(f"{folder} is read-only. Copy it to a folder of your own.") from None
    return folder / layout.REPORT
