"""What several commands share."""

import click

FAULT, BAD_INPUT, INTERRUPTED = 1, 2, 130

jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many to grade at once.  [default: one per core]",
)
portable_option = click.option(
    "--portable",
    is_flag=True,
    help="Use the back end of macOS and Windows, which confines nothing.",
)


def warn(message: str) -> None:
    from grader.text.wording import printable

    click.echo(f"grader: {printable(message)}", err=True)
