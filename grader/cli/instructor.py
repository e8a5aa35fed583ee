"""The commands of a grading night."""

import time
from pathlib import Path

import click

from grader.cli.options import FAULT, jobs_option, portable_option, warn


@click.command()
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
@click.option("--scheduler", metavar="ADDRESS", help="Judge on the Dask cluster at this address.")
@portable_option
def grade(
    assignment: str,
    source: Path,
    output: Path | None,
    jobs: int | None,
    afresh: bool,
    unconfined: bool,
    scheduler: str | None,
    portable: bool,
) -> int:
    """Grade a class. SOURCE holds one folder, zip or file a student."""
    from grader.grading import default_output, grade_class
    from grader.judging import Cluster
    from grader.loading import load_assignment
    from grader.report.terminal import print_summary
    from grader.sandbox.machine import probe, require_confinement

    started = time.monotonic()
    loaded = load_assignment(assignment)
    machine = probe(portable=portable)
    cluster = Cluster(scheduler, source, unconfined, warn) if scheduler else None
    if not unconfined and not cluster:
        require_confinement(machine)
    output = output or default_output(loaded)
    run, summaries, reused = grade_class(
        loaded, source, output, machine, jobs=jobs, afresh=afresh, cluster=cluster
    )
    print_summary(run, summaries, output, reused=reused, seconds=time.monotonic() - started)
    return FAULT if any(summary.status == "grader_error" for summary in summaries) else 0


@click.command()
@portable_option
def doctor(portable: bool) -> int:
    """Show which layers of confinement this machine offers."""
    from grader.sandbox.machine import describe, probe

    click.echo(describe(probe(portable=portable)))
    return 0
