"""What the instructor sees in the terminal once a class is graded."""

from collections.abc import Sequence
from pathlib import Path

from grader.report.overview import IN_DOUBT, NO_CONFINEMENT, Overview, overview
from grader.report.summary import Mark, Summary, known_details
from grader.report.terminal.console import Console, Piece, Tone, cells
from grader.results import Run
from grader.text.numbers import points
from grader.text.wording import counted, one_line, some_of

_LARGEST_TABLE = 40
_MOST_NAMES = 5
_MOST_ATTENTION = 5


def print_summary(
    run: Run, summaries: Sequence[Summary], output: Path, *, reused: int, seconds: float
) -> None:
    console = Console()
    whole = overview(run, summaries)
    console.say(run.title, "strong")
    if 0 < len(summaries) <= _LARGEST_TABLE:
        _print_table(console, run, summaries)
    elif whole.graded:
        _print_pass_rates(console, run, whole)
    _print_needs(console, run, whole)
    console.line()
    done = f"Graded {whole.graded:,} of {counted(len(summaries), 'submission')} in {seconds:.1f} s"
    console.say(f"{done} ({reused:,} unchanged since the last run)." if reused else f"{done}.")
    if whole.figures:
        figures = ", ".join(f"{label}: {value}" for label, value in whole.figures.items())
        console.say(f"{figures.capitalize()}.")
    # Unwrapped, so that the path can be clicked or copied.
    console.line(("Reports: ", "plain"), (one_line(str(output / "index.html")), "strong"))


def _print_table(console: Console, run: Run, summaries: Sequence[Summary]) -> None:
    details = known_details(summaries)
    headings = ("student", "score", *run.criteria, *details)
    rows: list[list[Piece]] = [[(name, "quiet") for name in headings]]
    for student in summaries:
        marks = [_mark(student.criteria.get(name)) for name in run.criteria]
        told: list[Piece] = [(getattr(student, name), "plain") for name in details]
        rows.append([(student.id, "plain"), _score(student), *marks, *told])
    rows = [[(console.safe(one_line(text)), tone) for text, tone in row] for row in rows]
    widths = [max(cells(text) for text, _ in column) for column in zip(*rows, strict=True)]
    widths[0] = max(min(widths[0], console.width - widths[1] - 4), 4)
    numbers = range(1, 2 + len(run.criteria))
    columns = _columns_that_fit(widths, numbers, console.width)
    console.line()
    for row in rows:
        pieces: list[Piece] = []
        for column in columns:
            (text, tone), width = row[column], widths[column]
            padding = " " * (width - cells(text)) if column in numbers else ""
            pieces.append(("  " + console.fit(padding + text, width), tone))
        console.line(*pieces)


def _columns_that_fit(widths: list[int], numbers: range, room: int) -> list[int]:
    """The criteria go first, then the details from the right. All are on the page."""

    def overflows(columns: list[int]) -> bool:
        return sum(widths[column] + 2 for column in columns) > room

    columns = list(range(len(widths)))
    if overflows(columns):
        columns = [0, 1, *columns[numbers.stop :]]
    while len(columns) > 2 and overflows(columns):
        columns.pop()
    return columns


def _score(student: Summary) -> Piece:
    if student.awaits_partner:
        return ("no partner", "warning")
    if student.score is None:
        return ("missing" if student.status == "missing" else "grader error", "warning")
    return (points(student.score, student.max_score), "strong")


def _mark(mark: Mark | None) -> Piece:
    if mark is None or mark.status in ("skipped", "error"):
        return ("-", "quiet")
    if mark.status == "unmarked":
        return ("?", "quiet")
    if mark.status == "marked" or (mark.extra_credit and mark.status == "failed"):
        return (points(mark.score, mark.max_score), "plain")
    return (points(mark.score, mark.max_score), "good" if mark.status == "passed" else "bad")


def _print_pass_rates(console: Console, run: Run, whole: Overview) -> None:
    console.line()
    for name, title in run.criteria.items():
        if name not in whole.unmarked:
            did = "earned this extra credit" if name in run.extra_criteria else "passed"
            console.say(f"{title}: {whole.passes[name]:,} of {whole.graded:,} {did}", indent=2)


def _print_needs(console: Console, run: Run, whole: Overview) -> None:
    for message, students in list(whole.disputes.items())[:_MOST_ATTENTION]:
        _print_need(console, "Score in doubt", students, "bad", message)
    if len(whole.disputes) > _MOST_ATTENTION:
        console.say(f"The class page lists {len(whole.disputes) - _MOST_ATTENTION:,} more.")
    if whole.disputes:
        console.say(IN_DOUBT, indent=2)
    for message, students in whole.errors.items():
        _print_need(console, "Grader error, so no score", students, "bad", message)
    for message, students in list(whole.attention.items())[:_MOST_ATTENTION]:
        _print_need(console, "Needs a look", students, "warning", message)
    if len(whole.attention) > _MOST_ATTENTION:
        console.say(f"The class page lists {len(whole.attention) - _MOST_ATTENTION:,} more.")
    for name, count in whole.unmarked.items():
        waiting = f"{run.criteria[name]}, in {counted(count, 'submission')}"
        _print_need(console, "Still to be marked", [waiting], "warning")
    _print_need(console, "Late", whole.late, "warning")
    _print_need(console, "Nothing handed in", whole.missing, "warning")
    if run.ignored:
        _print_need(console, "Not graded", [" ".join(run.ignored[:5])], "warning")
    if not run.confinement:
        console.line()
        console.say(NO_CONFINEMENT, "warning")


def _print_need(
    console: Console, label: str, names: list[str], tone: Tone, message: str = ""
) -> None:
    if names:
        console.line()
        console.say(f"{label}: {some_of(names, _MOST_NAMES)}", tone)
        if message:
            console.say(message, indent=2)
