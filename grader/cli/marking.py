"""The commands of those who mark by hand."""

import time
from pathlib import Path

import click

from grader.cli.options import warn

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("folder", metavar="DIR", type=_PATH)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any free one]"
)
@click.option(
    "--as", "marker", default="", metavar="NAME", help="Record this name with each decision."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def mark(folder: Path, port: int, marker: str, no_browser: bool) -> int:
    """Mark in a browser. Every decision goes into DIR/review.csv at once."""
    import threading
    import webbrowser

    from grader.marking.server import serve

    def announce(address: str) -> None:
        click.echo(f"Marking at {address}\nEverything is saved as you go. Press Ctrl-C to stop.")
        if not no_browser:  # a browser for the terminal would not return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    if problem := serve(folder, port, marker.strip(), announce):
        warn(f"{problem} Then run `grader report` on that folder.")
    return 0


@click.command()
@click.argument("folder", metavar="DIR", type=_PATH)
@click.argument("markers", metavar="NAME...", nargs=-1, required=True)
@click.option(
    "-o", "--output", type=_PATH, required=True, metavar="FOLDER", help="Where the copies go."
)
@click.option("--by-section", is_flag=True, help="Keep each section with one marker.")
def share(folder: Path, markers: tuple[str, ...], output: Path, by_section: bool) -> int:
    """Share the class out among markers. Each gets a copy of DIR to mark in."""
    from grader.marking.team import share_out
    from grader.text.wording import counted, one_line

    for one, place in share_out(folder, markers, output, by_section=by_section):
        click.echo(one_line(f"{one.marker}: {counted(len(one.students), 'student')}, in {place}"))
    click.echo("Each runs `grader mark` on their folder, and sends it back for `grader merge`.")
    return 0


@click.command()
@click.argument("folder", metavar="DIR", type=_PATH)
@click.argument("copies", metavar="COPY...", nargs=-1, required=True, type=_PATH)
def merge(folder: Path, copies: tuple[Path, ...]) -> int:
    """Bring the markers' decisions into DIR, with who made each."""
    from grader.cli.printing import print_graded
    from grader.grading.reporting import report_again
    from grader.marking import merging
    from grader.marking.graded_class import GradedClass
    from grader.text.wording import counted, one_line

    started, conflicts = time.monotonic(), []
    course = GradedClass(folder)
    for copy in copies:  # all of them first, so that one fault merges none
        merging.check_copy(course, copy)
    try:
        for copy in copies:
            done = merging.merge(folder, copy)
            rows = f"{counted(done.added, 'row')} added, {done.removed:,} removed"
            click.echo(one_line(f"{done.marker}: {rows}."))
            conflicts += done.conflicts
            for note in done.notes:
                warn(one_line(note))
        print_graded(report_again(folder), folder, seconds=time.monotonic() - started)
    finally:  # a later copy's fault must not hide them
        if conflicts:
            advice = "Choose in `grader mark`. Until then, `export` leaves these scores out."
            lines = "".join(f"\n  {one_line(one)}" for one in conflicts)
            warn(f"{counted(len(conflicts), 'conflict')}. {advice}{lines}")
    return 0
