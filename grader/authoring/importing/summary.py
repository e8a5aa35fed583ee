"""Say what an import found."""

from collections.abc import Sequence
from pathlib import Path

import click

from grader.authoring.remarks import INDENT, Remark
from grader.text.wording import one_line, printable


def print_summary(remarks: Sequence[Remark], output: Path) -> bool:
    """Returns whether there is no fault."""
    for remark in remarks:
        click.echo(remark.level.ljust(len(INDENT)) + one_line(remark.headline))
        for line in "\n".join(remark.details).splitlines():
            click.echo(INDENT + printable(line))
    shown = one_line(str(output))
    click.echo(f'\nWrote {shown}. Read its assignment.toml, then run: grader verify "{shown}"')
    return all(remark.level != "fault" for remark in remarks)
