"""Fill in one column of the gradebook that the instructor downloaded."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from grader.errors import InputError
from grader.export.columns import column_points, pick_column
from grader.export.log import ExportLog
from grader.export.matching import RowMatches, match_rows
from grader.export.results import FinalResult, Results
from grader.export.rewriting import rewritten
from grader.lms.columns import Column
from grader.lms.gradebook import Gradebook, GradebookRow, parse_gradebook
from grader.results import exact
from grader.text.files import write_whole
from grader.text.numbers import decimal_mark, read_number, written
from grader.text.tables import Row, read_bytes
from grader.text.wording import counted

_UNFILLED = "Left unfilled, "
_EXCUSED = ("ex", "excused", "exempt", "exempted")


def fill_gradebook(
    results: Results, path: Path, output: Path, asked: str | None, points: Fraction | None
) -> ExportLog:
    data = read_bytes(path)
    book = parse_gradebook(path, data)
    column = pick_column(book, results.title, asked)
    is_all_extra = not any(result.max_score for result in results.submissions)
    points = points or column_points(column, may_be_zero=is_all_extra)
    matches = match_rows(results, book)
    _require_a_match(matches, path)
    log = ExportLog()
    changes = list(_changes(book, column, points, matches, log))
    write_whole(output, rewritten(data, book.table.layout, column.at, changes))
    scale = f", out of {written(points)}" if points else ""
    log.sentences.append(
        f"Wrote {output}: {len(changes):,} of {counted(len(book.rows), 'row')} filled "
        f'in "{column.header}"{scale}.'
    )
    if is_all_extra:
        log.sentences.append("The assignment's maximum is 0, so the scores are not scaled.")
    elif not points:
        full = written(exact(results.submissions[0].max_score))
        log.sentences.append(
            f"The file does not say what that column is worth, so the scores are out of {full}. "
            "If it is worth something else, export again with --points."
        )
    if not changes:
        log.warnings.append(f"No row of {path} was filled. {_likely_cause(matches, log)}")
    for result, reason in matches.unmatched:
        log.lists["Results that match no single row"].append(f"{result.shown}: {reason}")
    for student in matches.empty:
        log.lists["Rows without a result"].append(student.shown)
    return log


def _likely_cause(matches: RowMatches, log: ExportLog) -> str:
    """`log` lists, so far, only the rows that were left unfilled."""
    if unmatched := [(one, why) for one, why in matches.unmatched if one.status != "missing"]:
        result, why = unmatched[0]
        return (
            "Most likely the download names students differently from the gradebook or the "
            f"roster: {result.shown} {why}. Grade with a --roster that has the ids or names "
            "that the download uses, and check that the gradebook is for this class."
        )
    reason = max(log.lists, key=lambda heading: len(log.lists[heading]))
    return f"The commonest cause: {reason.removeprefix(_UNFILLED)}."


def _require_a_match(matches: RowMatches, path: Path) -> None:
    if not matches.matched:
        examples = "".join(f"\n  {one.shown}: {why}" for one, why in matches.unmatched[:10])
        raise InputError(
            f"No result matches a single row of {path}. Check that it is for this class and "
            f"assignment, or grade with a --roster that links the two.{examples}"
        )


def _changes(
    book: Gradebook, column: Column, points: Fraction | None, matches: RowMatches, log: ExportLog
) -> Iterator[tuple[Row, str]]:
    mark = decimal_mark(_numbers_in(book, column))
    for student, result in matches.matched:
        old = student.row.cell(column.at)
        if reason := _why_left(student, result, old, len(book.table.header)):
            kept = f": keeps {old}" if old.strip("-") else ""
            log.lists[_UNFILLED + reason].append(result.shown + kept)
            continue
        score, full = result.scaled(points), exact(result.max_score) if points is None else points
        new = written(score, full, mark, is_limit=points is not None)
        if score > full:
            new = _above_maximum(book, result, score, full, mark, log)
        if read_number(old) not in (None, read_number(new)):
            log.lists["Earlier scores replaced"].append(f"{result.shown}: {old} is now {new}")
        yield student.row, new


def _above_maximum(
    book: Gradebook, result: FinalResult, score: Fraction, full: Fraction, mark: str, log: ExportLog
) -> str:
    """List the score, and return what its cell is to hold."""
    rule, shown = book.above_maximum, written(score, full, mark)
    rest = f", so {written(score - full, mark=mark)} more to give" if rule.skips_the_row else ""
    log.lists[rule.outcome].append(f"{result.shown}: {shown}{rest}")
    log.remedies[rule.outcome] = rule.remedy
    return written(full, full, mark) if rule.skips_the_row else shown


def _why_left(student: GradebookRow, result: FinalResult, old: str, width: int) -> str:
    if old.casefold() in _EXCUSED:
        return "excused"
    if any(cell.strip() for cell in student.row.cells[width:]):
        return "the row has more cells than the header"
    return "locked in the LMS" if student.locked else result.withheld


def _numbers_in(book: Gradebook, column: Column) -> Iterator[str]:
    """The cells that may show how this file writes decimals, the most telling first."""
    for one in (column, *book.columns):
        yield one.points
        yield from (student.row.cell(one.at) for student in book.rows)
