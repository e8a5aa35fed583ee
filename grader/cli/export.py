"""The command that hands results on to an LMS or a similarity tool."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli.options import warn
from grader.errors import InputError

if TYPE_CHECKING:
    from fractions import Fraction

    from grader.export.log import ExportLog

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("folder", type=_PATH, metavar="DIR")
@click.option("--gradebook", type=_PATH, metavar="FILE", help="As downloaded from the LMS.")
@click.option("-o", "--output", type=_PATH, metavar="FILE", help="Where the filled copy goes.")
@click.option(
    "--column", metavar="NAME", help="Its title or id.  [default: the assignment's title]"
)
@click.option("--points", metavar="N", help="What the column is worth, if the file does not say.")
@click.option(
    "--feedback",
    type=_PATH,
    metavar="ZIP",
    help="Pack the student pages for upload. For git clones, Markdown in a zip or a folder.",
)
@click.option(
    "--sources", type=_PATH, metavar="FOLDER", help="Write everyone's code, for JPlag or Moss."
)
def export(
    folder: Path,
    gradebook: Path | None,
    output: Path | None,
    column: str | None,
    points: str | None,
    feedback: Path | None,
    sources: Path | None,
) -> int:
    """Fill in an LMS gradebook, pack feedback, or write out the sources."""
    from grader.export.doubts import doubts
    from grader.export.feedback import pack_feedback
    from grader.export.filling import fill_gradebook
    from grader.export.results import read_results
    from grader.export.sources import write_sources

    if not gradebook and (output or column or points):
        raise click.UsageError("-o, --column and --points need --gradebook FILE.")
    if not (gradebook or feedback or sources):
        raise click.UsageError("Say what to export: --gradebook, --feedback or --sources.")
    if gradebook and not output:
        raise click.UsageError("Name the filled copy with -o FILE. The gradebook is not changed.")
    results = read_results(folder)
    is_folder = bool(feedback and feedback.is_dir())  # `pack_feedback` knows if one will do
    _protect_inputs(
        folder, gradebook, {"-o": output, "--feedback": None if is_folder else feedback}
    )
    if gradebook or feedback:  # the sources hold no scores
        for doubt in doubts(results, folder):
            warn(doubt)
    if gradebook and output:
        _show(fill_gradebook(results, gradebook, output, column, _points(points)))
    if sources:
        _show(write_sources(results, sources))
    if feedback:
        _show(pack_feedback(results, folder, feedback))
    return 0


def _protect_inputs(folder: Path, gradebook: Path | None, outputs: dict[str, Path | None]) -> None:

    kept = [folder / name for name in ("results.json", "review.csv", "scores.csv", "index.html")]
    kept += [gradebook] if gradebook else []
    for option, path in outputs.items():
        if path:
            refuse_overwriting(path, kept, option)
            kept.append(path)


def _points(text: str | None) -> "Fraction | None":
    from grader.text.numbers import is_ambiguous, read_number

    if text is None:
        return None
    points = read_number(text)
    if points is None or points <= 0 or is_ambiguous(text):
        raise click.UsageError("--points takes a number above 0, such as 20, 12.5 or 1000.")
    return points


def _show(log: "ExportLog") -> None:
    from grader.report.terminal.console import Console

    console = Console()
    for line in log.lines():
        console.line((line, "plain"))
    for warning in log.warnings:
        warn(warning)


def refuse_overwriting(output: Path, inputs: Iterable[Path], option: str) -> None:
    for path in inputs:
        both_exist = output.exists() and path.exists()
        if output.resolve() == path.resolve() or (both_exist and output.samefile(path)):
            raise InputError(f"{option} would overwrite {path}. Give it another name.")
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file with {option}.")
