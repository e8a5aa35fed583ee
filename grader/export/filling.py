"""Fill in one column of the gradebook that the instructor downloaded."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from grader.errors import InputError
from grader.export.columns import column_points, pick_column
from grader.export.gradebook import Column, Gradebook, Seat, parse_gradebook
from grader.export.outcome import Outcome
from grader.export.records import Record, Results
from grader.export.rewriting import rewritten
from grader.export.seating import Seating, seat_results
from grader.results import exact
from grader.text.files import write_whole
from grader.text.numbers import decimal_mark, read_number, written
from grader.text.tables import Row, read_bytes
from grader.text.wording import counted

_EXCUSED = ("ex", "excused", "exempt", "exempted")


def fill_gradebook(
    results: Results, path: Path, output: Path, asked: str | None, points: Fraction | None
) -> Outcome:
    data = read_bytes(path)
    book = parse_gradebook(path, data)
    column = pick_column(book, results.title, asked)
    points = points or column_points(column)
    seating = seat_results(results, book)
    _require_a_match(seating, path)
    outcome = Outcome()
    changes = list(_changes(book, column, points, seating, outcome))
    write_whole(output, rewritten(data, book.table.layout, column.at, changes))
    scale = f", out of {written(points)}" if points else ""
    outcome.sentences.append(
        f"Wrote {output}: {len(changes):,} of {counted(len(book.seats), 'row')} filled "
        f'in "{column.header}"{scale}.'
    )
    if not points:
        full = written(exact(results.submissions[0].max_score))
        outcome.sentences.append(
            f"The file does not say what that column is worth, so the scores are out of {full}. "
            "If it is worth something else, export again with --points."
        )
    for record, reason in seating.unmatched:
        outcome.lists["Results that match no single row"].append(f"{record.shown}: {reason}")
    for seat in seating.empty:
        outcome.lists["Rows without a result"].append(seat.shown)
    return outcome


def _require_a_match(seating: Seating, path: Path) -> None:
    if not seating.matched:
        examples = "".join(f"\n  {one.shown}: {why}" for one, why in seating.unmatched[:10])
        raise InputError(
            f"No result matches a single row of {path}. Check that it is for this class and "
            f"assignment, or grade with a --roster that links the two.{examples}"
        )


def _changes(
    book: Gradebook, column: Column, points: Fraction | None, seating: Seating, outcome: Outcome
) -> Iterator[tuple[Row, str]]:
    mark = decimal_mark(_numbers_in(book, column))
    for seat, record in seating.matched:
        old = seat.row.cell(column.at)
        if reason := _why_left(seat, record, old, len(book.table.header)):
            kept = f": keeps {old}" if old.strip("-") else ""
            outcome.lists[f"Left unfilled, {reason}"].append(record.shown + kept)
            continue
        score = record.scaled(points)
        new = written(score, points or exact(record.max_score), mark)
        if read_number(old) not in (None, read_number(new)):
            outcome.lists["Earlier scores replaced"].append(f"{record.shown}: {old} is now {new}")
        if points and score > points:
            heading = "Above the column's points, which the LMS may cap or skip"
            outcome.lists[heading].append(f"{record.shown}: {new}")
        yield seat.row, new


def _why_left(seat: Seat, record: Record, old: str, width: int) -> str:
    if old.casefold() in _EXCUSED:
        return "excused"
    if any(cell.strip() for cell in seat.row.cells[width:]):
        return "the row has more cells than the header"
    return "locked in the LMS" if seat.locked else record.withheld


def _numbers_in(book: Gradebook, column: Column) -> Iterator[str]:
    """The cells that may show how this file writes decimals, the most telling first."""
    for one in (column, *book.columns):
        yield one.points
        yield from (seat.row.cell(one.at) for seat in book.seats)
