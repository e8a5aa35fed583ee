"""The commands that write what students are given: the kit, and the Gradescope autograder."""

from pathlib import Path

import click

from grader.cli.options import portable_option, warn


@click.command()
@click.argument("assignment")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="DIR",
    required=True,
    help="A new or empty folder.",
)
@portable_option
def kit(assignment: str, output: Path, portable: bool) -> int:
    """Write what students are given: the starter, the public checks and the self-test."""
    from grader.handout.kit.building import write_kit
    from grader.loading import load_assignment
    from grader.report.terminal.console import Console
    from grader.sandbox.machine import probe

    files = write_kit(load_assignment(assignment), output, probe(portable=portable), warn)
    console = Console()
    console.say(f"Wrote the kit to {output}. Besides the grader itself, students can read:")
    by_folder: dict[str, list[str]] = {}
    for name in sorted(name for name in files if not name.startswith(".")):
        folder, _, file = name.rpartition("/")
        by_folder.setdefault(folder or ".", []).append(file)
    for folder, names in sorted(by_folder.items()):
        console.say(", ".join(names), indent=2, label=f"{folder}/  ")
    console.say("Hand out the whole folder, with its .grader folder. Students run selftest.py.")
    return 0


@click.command()
@click.argument("assignment")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    default="autograder.zip",
    metavar="ZIP",
    help="Where the zip goes.  [default: autograder.zip]",
)
@click.option(
    "--unconfined", is_flag=True, help="Grade even if student code cannot be confined there."
)
def gradescope(assignment: str, output: Path, unconfined: bool) -> int:
    """Build the autograder zip that Gradescope takes."""
    from grader.handout.gradescope.limits import lowered
    from grader.handout.gradescope.outline import outline
    from grader.handout.gradescope.package import build_package
    from grader.loading import load_assignment
    from grader.report.solution_notes import solution_warnings
    from grader.text.wording import one_line

    loaded = load_assignment(assignment)
    for warning in solution_warnings(build_package(loaded, output, unconfined=unconfined)):
        warn(warning)
    lines = [
        f"Wrote {output}. It holds the hidden tests and the solution, so keep it from students.",
        *outline(loaded.settings),
        *(["Enable group submission, for pairs."] if loaded.settings.pairs else []),
        *lowered(loaded),
    ]
    click.echo("\n".join(map(one_line, lines)))
    return 0
