"""The commands that a student runs."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.options import FAULT, portable_option

if TYPE_CHECKING:
    from grader.handout.kit.target import Target

assignment_argument = click.argument("assignment", required=False)
path_argument = click.argument("path", type=click.Path(path_type=Path), required=False)
open_option = click.option(
    "--open", "browse", is_flag=True, help="Also show the report in your browser."
)


@click.command()
@assignment_argument
@path_argument
@click.option("--only", metavar="ID", help="Run one criterion of the rubric.")
@click.option("--all", "everything", is_flag=True, help="Show every problem, not only the first.")
@open_option
@portable_option
def check(
    assignment: str | None,
    path: Path | None,
    only: str | None,
    browse: bool,
    portable: bool,
    everything: bool = False,
) -> int:
    """Test your own work on the public suites. PATH is your folder, zip or file.

    Inside a kit, leave out ASSIGNMENT, or both.
    """
    from grader.handout.kit.target import find_target, narrowed

    target = find_target(assignment, path)
    if only is not None:
        target = target._replace(assignment=narrowed(target.assignment, only))
    passed = _check(target, browse=browse, portable=portable, everything=everything)
    if only is not None:
        _say(f"Only {only} was run. Check without --only before you hand in.")
    return 0 if passed else FAULT


@click.command()
@assignment_argument
@path_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="ZIP",
    help="The zip to write.  [default: named after the assignment]",
)
@open_option
@portable_option
def pack(
    assignment: str | None, path: Path | None, output: Path | None, browse: bool, portable: bool
) -> int:
    """Write the zip to hand in, and check it. PATH is your folder.

    Inside a kit, leave out ASSIGNMENT, or both.
    """
    from grader.handout.kit.target import find_target
    from grader.handout.kit.work import gather, write_zip

    target = find_target(assignment, path)
    work = gather(target.assignment, target.path)
    output = output or (target.home or Path()) / f"{target.name}.zip"
    if not work.is_complete:
        _check(target, browse=browse, portable=portable)
        stale = f" {output.name} is from before, and was not changed." if output.exists() else ""
        _say(f"Nothing was packed. Put your files in order first.{stale}")
        return FAULT
    write_zip(work.files, output)
    packed = target._replace(path=output.resolve())
    passed = _check(packed, browse=browse, portable=portable, notes=tuple(work.notes))
    _say(f"Packed: {', '.join(work.files)}")
    advice = "Hand in" if passed else "Fix what failed and pack again, or hand in as it is:"
    _say(advice, output)
    return 0 if passed else FAULT


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="[ASSIGNMENT] INPUT...")
@click.option(
    "--work",
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="Your folder, zip or file.  [default: the kit, or this folder]",
)
@click.option("--no-open", is_flag=True, help="Write the page, but do not open a browser.")
@portable_option
def watch(words: tuple[str, ...], work: Path | None, no_open: bool, portable: bool) -> int:
    """Replay your code step by step on an input of your choice, such as a board file.

    Inside a kit, leave out ASSIGNMENT. With no INPUT, it says what can be watched.
    """
    from grader.handout.kit.layout import current_kit
    from grader.handout.kit.self_test import self_test, write_watch_page
    from grader.handout.kit.target import find_target
    from grader.handout.kit.watching import for_watching
    from grader.report.terminal.self_test import print_why_not_watched
    from grader.results import SolutionCheck
    from grader.sandbox.machine import probe

    name, words = (None, words) if current_kit() or not words else (words[0], words[1:])
    target = find_target(name, work)
    assignment = for_watching(target, words)
    run, result = self_test(assignment, target.path, probe(portable=portable), SolutionCheck())
    if not (picture := next((one.watched for one in result.criteria), None)):
        print_why_not_watched(result)
        return FAULT
    _say(picture.caption)
    _show("replay", write_watch_page(run, result, picture, target.home), browse=not no_open)
    return 0


def _show(what: str, page: Path, *, browse: bool = True) -> None:
    import webbrowser

    is_unseen = browse and not webbrowser.open(page.as_uri())
    _say(
        f"No browser was found. Open the {what} yourself:" if is_unseen else f"The {what} is", page
    )


def _check(
    target: "Target",
    *,
    browse: bool,
    portable: bool,
    notes: tuple[str, ...] = (),
    everything: bool = False,
) -> bool:
    from grader.handout.kit.hidden_tests import more_to_come
    from grader.handout.kit.self_test import commands_for, self_test, write_page
    from grader.report.terminal.self_test import print_check
    from grader.sandbox.machine import probe

    run, result = self_test(target.assignment, target.path, probe(portable=portable))
    result.notes = list(dict.fromkeys([*notes, *result.notes]))
    more = more_to_come(target.assignment)
    print_check(
        run, result, hidden_to_come=more, everything=everything, commands=commands_for(target)
    )
    if browse:
        _show("report", write_page(run, result, target.home, more=more))
    if result.awaits_partner and result.declaration:
        return not result.declaration.fault
    return result.passes_ordinary_work


def _say(text: str, path: Path | None = None) -> None:
    from grader.report.terminal.console import Console

    console = Console()
    console.say(text)
    if path:
        console.line((str(path), "strong"), indent=2)  # unwrapped, so that it can be copied
