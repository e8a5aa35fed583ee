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
@click.option(
    "--roster",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A class list or the LMS's gradebook: names, sections and who handed in nothing.",
)
@click.option("--only", metavar="ID", help="Regrade this student alone, with full staff detail.")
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
    roster: Path | None,
    only: str | None,
    jobs: int | None,
    afresh: bool,
    unconfined: bool,
    scheduler: str | None,
    portable: bool,
) -> int:
    """Grade a class. SOURCE is an LMS download, or holds one folder, zip or file per student."""
    from grader.cli.printing import print_graded, print_regraded
    from grader.grading.regrade import grade_one
    from grader.grading.run import Request, default_output, grade_class
    from grader.grading.workers.scheduling import Cluster
    from grader.loading import load_assignment
    from grader.sandbox.machine import probe, require_confinement

    started = time.monotonic()
    loaded = load_assignment(assignment)
    machine = probe(portable=portable)
    cluster = Cluster(scheduler, source, unconfined, warn) if scheduler else None
    if not unconfined and not cluster:
        require_confinement(machine)
    output = output or default_output(loaded)
    request = Request(loaded, source, output, machine, roster, jobs, afresh, cluster)
    if only is not None:
        reported, student, page = grade_one(request, only)
        print_regraded(reported, student, page)
        return FAULT if student.status == "grader_error" else 0
    reported = grade_class(request)
    print_graded(reported, output, seconds=time.monotonic() - started)
    return FAULT if any(one.status == "grader_error" for one in reported.summaries) else 0


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def report(folder: Path) -> int:
    """Apply DIR/review.csv and the deadline to the stored results. No code is run."""
    from grader.cli.printing import print_graded
    from grader.grading.reporting import report_again

    started = time.monotonic()
    print_graded(report_again(folder), folder, seconds=time.monotonic() - started)
    return 0


@click.command()
@portable_option
def doctor(portable: bool) -> int:
    """Show which layers of confinement this machine offers."""
    from grader.sandbox.machine import describe, probe

    click.echo(describe(probe(portable=portable)))
    return 0
