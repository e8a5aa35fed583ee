"""The command line. Each command imports what it needs, since start-up time is felt."""

import errno
import sys
import time
from pathlib import Path

import click

from grader import __version__
from grader.errors import GraderError, InputError

FAULT, BAD_INPUT, INTERRUPTED = 1, 2, 130
GO_ON = "Finished results are kept, and the same command goes on from there."

jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many to grade at once.  [default: one a core]",
)
portable_option = click.option(
    "--portable",
    is_flag=True,
    help="Use the back end of macOS and Windows, which confines nothing.",
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="grader")
def commands() -> None:
    """Grade Python assignments.

    ASSIGNMENT is the name of a bundled assignment, or a folder that holds an assignment.toml.
    """


@commands.command()
@click.argument("assignment")
@click.argument("source", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where the reports go.  [default: reports]",
)
@jobs_option
@click.option("--afresh", is_flag=True, help="Grade unchanged submissions again too.")
@click.option(
    "--unconfined", is_flag=True, help="Go on even if student code cannot be confined here."
)
@portable_option
def grade(
    assignment: str,
    source: Path,
    output: Path | None,
    jobs: int | None,
    afresh: bool,
    unconfined: bool,
    portable: bool,
) -> int:
    """Grade a class. SOURCE holds one folder, zip or file a student."""
    from grader.grading import default_output, grade_class
    from grader.loading import load_assignment
    from grader.report.terminal import print_summary
    from grader.sandbox.machine import probe, require_confinement

    started = time.monotonic()
    loaded = load_assignment(assignment)
    machine = probe(portable=portable)
    if not unconfined:
        require_confinement(machine)
    output = output or default_output(loaded)
    run, summaries, reused = grade_class(loaded, source, output, machine, jobs=jobs, afresh=afresh)
    print_summary(run, summaries, output, reused=reused, seconds=time.monotonic() - started)
    return FAULT if any(summary.status == "grader_error" for summary in summaries) else 0


@commands.command()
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


@commands.command()
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
def new(folder: Path) -> int:
    """Start an assignment: write a small, complete one to DIR."""
    from grader.authoring.scaffold import write_assignment
    from grader.report.text import one_line

    files = "".join(f"  {name}\n" for name in write_assignment(folder))
    shown = one_line(str(folder))
    click.echo(f"Wrote a sample assignment to {shown}:\n{files}")
    click.echo(f'Make it your own, and after each change run: grader verify "{shown}"')
    return 0


@commands.command()
@click.argument("assignment")
@click.option(
    "--mutants", is_flag=True, help="Also list small changes to the solution that no test notices."
)
@jobs_option
@portable_option
def verify(assignment: str, mutants: bool, jobs: int | None, portable: bool) -> int:
    """Prove an assignment sound before it is set."""
    from grader.authoring.remarks import print_remarks
    from grader.authoring.trials import Trials
    from grader.authoring.verify import verify as verify_assignment
    from grader.loading import load_assignment
    from grader.sandbox.machine import probe

    loaded = load_assignment(assignment)
    remarks = verify_assignment(Trials(loaded, probe(portable=portable), jobs), mutants=mutants)
    return 0 if print_remarks(loaded.settings.title, remarks) else FAULT


@commands.command()
@portable_option
def doctor(portable: bool) -> int:
    """Show which layers of confinement this machine offers."""
    from grader.sandbox.machine import describe, probe

    click.echo(describe(probe(portable=portable)))
    return 0


def main() -> None:
    try:
        sys.exit(commands.main(standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(BAD_INPUT)
    except (click.Abort, KeyboardInterrupt):
        stop(f"Stopped. {GO_ON}", INTERRUPTED)
    except InputError as error:
        stop(str(error), BAD_INPUT)
    except GraderError as error:
        stop(str(error), FAULT)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            stop(f"The disk is full. Make room and run it again. {GO_ON}", FAULT)
        stop(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.", BAD_INPUT)


def stop(message: str, status: int) -> None:
    from grader.report.text import printable

    click.echo(f"grader: {printable(message)}", err=True)
    sys.exit(status)
