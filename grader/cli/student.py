"""The commands that a student runs."""

from pathlib import Path

import click

from grader.cli.options import FAULT, portable_option
from grader.errors import InputError


@click.command()
@click.argument("assignment")
@click.argument("path", type=click.Path(path_type=Path), default=".")
@portable_option
def check(assignment: str, path: Path, portable: bool) -> int:
    """Test your own work on the public suites. PATH is your folder, zip or file."""
    from grader.grading import check_work
    from grader.loading import load_assignment
    from grader.report.terminal import print_check
    from grader.sandbox.machine import probe

    loaded = load_assignment(assignment)
    if not path.exists():
        raise InputError(
            f"There is nothing at {path}. Name the folder, zip or file with your work."
        )
    run, result = check_work(loaded, path, probe(portable=portable))
    print_check(run, result, hidden_to_come=loaded.has_hidden_tests)
    return 0 if result.is_faultless else FAULT
