"""What `grade` and `report` print: the class's summary, whose score moved, and warnings."""

from pathlib import Path

from grader.grading.effort import Effort
from grader.grading.reporting import Reported
from grader.report.summary import Summary
from grader.report.terminal.console import Console
from grader.report.terminal.summary import print_summary
from grader.review.decisions import SHEET
from grader.text.numbers import out_of
from grader.text.wording import counted, listed, one_line

NOTHING_RAN = "No test had to be run again."


def print_graded(reported: Reported, output: Path, *, seconds: float) -> None:
    console, run = Console(), reported.run
    if run.download:
        console.say(f"Kind of download: {run.download}.")
    print_summary(run, reported.summaries, output, reused=reported.reused, seconds=seconds)
    if reported.effort:
        _print_effort(console, reported.effort, list(run.criteria))
    _print_path(console, "Review sheet", output / SHEET)
    _print_changes(console, reported)


def print_regraded(reported: Reported, student: Summary, staff_page: Path) -> None:
    console = Console()
    if student.score is None:
        standing = "no work handed in" if student.status == "missing" else "grader error"
    else:
        standing = out_of(student.score, student.max_score)
    console.say(f"{one_line(student.id)}: {standing}", "strong")
    for name, mark in student.criteria.items():
        console.say(f"{name}: {mark.status}, {out_of(mark.score, mark.max_score)}", indent=2)
    for remark in filter(None, [student.error, *student.attention]):
        console.say(remark, "warning")
    _print_path(console, "Full detail, for staff only", staff_page)
    if not reported.moves:
        console.say("No score moved.")
    _print_changes(console, reported)


def _print_effort(console: Console, effort: Effort, criteria: list[str]) -> None:
    if effort.changed:
        console.say(f"Changed since the last run: {one_line(listed(effort.changed))}.")
    ran = [f"{id} for {counted(effort.ran[id], 'submission')}" for id in criteria if effort.ran[id]]
    if effort.has_reused:
        if effort.new_work:
            console.say(f"New work: {one_line(listed(effort.new_work))}.")
        if effort.retried:
            console.say(f"Tried again after a grader error: {one_line(listed(effort.retried))}.")
        console.say(f"Only these were run: {listed(ran, len(ran))}." if ran else NOTHING_RAN)
    elif effort.changed:
        console.say("So everything was run again.")


def _print_changes(console: Console, reported: Reported) -> None:
    if reported.moves:
        console.line()
        console.say(f"{counted(len(reported.moves), 'score')} moved since the last run:", "strong")
        for move in reported.moves:
            console.say(one_line(move), indent=2)
    for warning in reported.run.warnings:
        console.line()
        console.say(warning, "warning")


def _print_path(console: Console, label: str, path: Path) -> None:
    console.line((f"{label}: ", "plain"), (one_line(str(path)), "strong"))
