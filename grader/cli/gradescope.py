"""The command that builds a Gradescope autograder."""

from pathlib import Path

import click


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
    from grader.handout.gradescope.package import build_package
    from grader.judge.criteria import marked_by_hand
    from grader.loading import load_assignment
    from grader.results import total
    from grader.text.numbers import points
    from grader.text.wording import one_line

    loaded = load_assignment(assignment)
    build_package(loaded, output, unconfined=unconfined)
    manual = marked_by_hand(loaded.settings)
    automatic = total(one.points for one in loaded.settings.criteria if one not in manual)
    lines = [
        f"Wrote {output}. It holds the hidden tests and the solution, so keep it from students.",
        f"On Gradescope, set Autograder Points to {points(automatic)}.",
        *(f"Add a manual question for {one.label}, worth {points(one.points)}." for one in manual),
        *(["Enable group submission, for pairs."] if loaded.settings.pairs else []),
        *lowered(loaded),
    ]
    click.echo("\n".join(map(one_line, lines)))
    return 0
