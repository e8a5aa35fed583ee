"""The commands that make an assignment and prove it sound."""

from functools import partial
from pathlib import Path

import click

from grader.cli.options import FAULT, jobs_option, portable_option


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
@click.option(
    "--kind",
    type=click.Choice(["functions", "io", "doctest", "notebook"], case_sensitive=False),
    default="functions",
    help="What students write: functions for pytest (the default), a program with input and "
    "output, functions with doctests, or a notebook.",
)
def new(folder: Path, kind: str) -> int:
    """Start an assignment: write a small, complete one to DIR."""
    from grader.authoring.scaffold import write_assignment
    from grader.text.wording import one_line

    files = "".join(f"  {name}\n" for name in write_assignment(folder, kind))
    shown = one_line(str(folder))
    click.echo(f"Wrote a sample assignment to {shown}:\n{files}")
    click.echo(f'Make it your own, and after each change run: grader verify "{shown}"')
    return 0


@click.command("import")
@click.argument("source", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    metavar="DIR",
    help="The new assignment's folder.",
)
@click.option(
    "--solution",
    type=click.Path(path_type=Path),
    help="A folder, zip or file.  [default: the work in SOURCE, if it passes]",
)
@portable_option
def import_(source: Path, output: Path, solution: Path | None, portable: bool) -> int:
    """Make an assignment from one that was written for another runner.

    SOURCE is a Gradescope autograder, a GitHub Classroom repository, a TMC exercise, a folder of
    pytest or unittest files, a file with doctests, or an otter-grader notebook.
    """
    from grader.authoring.importing.run import import_assignment
    from grader.authoring.importing.summary import print_summary
    from grader.sandbox.machine import probe

    remarks = import_assignment(
        source, output, solution, probe(portable=portable), partial(click.echo, err=True)
    )
    return 0 if print_summary(remarks, output) else FAULT


@click.command()
@click.argument("assignment")
@click.option("--again", is_flag=True, help="Replace the expected output that is there already.")
@portable_option
def record(assignment: str, again: bool, portable: bool) -> int:
    """Make the expected output of input and output cases from your solution."""
    from grader.authoring.record import record as record_cases
    from grader.authoring.verifier import Verifier
    from grader.loading import load_assignment
    from grader.sandbox.machine import probe
    from grader.text.wording import counted, listed, one_line

    loaded = load_assignment(assignment, recording=True)
    done = record_cases(Verifier(loaded, probe(portable=portable), 1), again=again)
    lines = ["No expected output was missing."]
    if done.written:
        lines = [f"Wrote {counted(len(done.written), 'file')}: {listed(done.written)}."]
        lines.append("Read them: whatever your solution gets wrong is now expected of everyone.")
    if done.differing:
        lines.append(
            f"Kept {listed(done.differing)}: not the solution's output word for word. "
            "`grader verify` shows whether it passes them. To replace such files, add --again."
        )
    click.echo("\n".join(map(one_line, [*lines, *done.remarks])))
    return 0


@click.command()
@click.argument("assignment")
@click.option(
    "--mutants", is_flag=True, help="Also list small changes to the solution that no test notices."
)
@jobs_option
@portable_option
def verify(assignment: str, mutants: bool, jobs: int | None, portable: bool) -> int:
    """Prove an assignment sound before it is set."""
    from grader.authoring.remarks import print_remarks
    from grader.authoring.verifier import Verifier
    from grader.authoring.verify import verify as verify_assignment
    from grader.loading import load_assignment
    from grader.sandbox.machine import probe

    loaded = load_assignment(assignment)
    remarks = verify_assignment(Verifier(loaded, probe(portable=portable), jobs), mutants=mutants)
    return 0 if print_remarks(loaded.settings.title, remarks) else FAULT
