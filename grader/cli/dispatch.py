"""Run the command that is asked for, and turn its errors into a message and an exit status."""

import atexit
import errno
import gc
import sys

import click

from grader import __version__
from grader.cli import author, export, handout, instructor, marking, student
from grader.cli.options import BAD_INPUT, FAULT, INTERRUPTED, warn
from grader.errors import GO_ON, GraderError, InputError


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="grader")
def commands() -> None:
    """Grade Python assignments.

    ASSIGNMENT is the name of a bundled assignment, or a folder that holds an assignment.toml.
    """


for command in (
    *(author.new, author.import_, author.record, author.verify, handout.kit, handout.gradescope),
    *(instructor.grade, instructor.report, export.export, instructor.doctor),
    *(marking.mark, marking.share, marking.merge),
    *(student.check, student.pack, student.watch),
):
    commands.add_command(command)


def run_command() -> None:
    atexit.register(gc.freeze)  # or Python would collect all its garbage once more on the way out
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
    warn(message)
    sys.exit(status)
