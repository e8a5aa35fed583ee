"""Pick the gradebook column that an assignment belongs in, and find what it is worth."""

import re
import unicodedata
from fractions import Fraction

from grader.errors import InputError
from grader.lms.columns import Column
from grader.lms.gradebook import Gradebook
from grader.text.numbers import is_ambiguous, read_number
from grader.text.wording import one_line


def pick_column(book: Gradebook, title: str, asked: str | None) -> Column:
    path = book.table.path
    if not book.columns:
        raise InputError(
            f"{path} has no column that takes points. Create the assignment in the LMS, "
            "have it show points rather than a letter or percentage, and download the file again."
        )
    if book.is_worksheet and asked is None:
        return book.columns[0]
    wanted = title if asked is None else asked
    fitting = _named(book.columns, wanted)
    if len(fitting) == 1:
        return fitting[0]
    fitting = fitting or [one for one in book.columns if _overlap(one.title, wanted)]
    # A title that is only alike is not enough to replace scores that are already there.
    if len(fitting) == 1 and (asked is not None or not _has_scores(book, fitting[0])):
        return fitting[0]
    fault = "More than one column fits" if len(fitting) > 1 else "No column is called"
    choices = fitting if len(fitting) > 1 else book.columns
    listing = "".join(f"\n  {one_line(one.header)}" for one in choices)
    raise InputError(f'{fault} "{wanted}" in {path}. Name one of these with --column:{listing}')


def column_points(column: Column, *, may_be_zero: bool = False) -> Fraction | None:
    """None where the file does not say. A column of 0 points is for extra credit alone."""
    if not column.points:
        return None
    points = read_number(column.points)
    if points == 0 and may_be_zero:
        return points
    if points is None or points <= 0 or is_ambiguous(column.points):
        raise InputError(
            f'Scores cannot be scaled to "{column.points}", the points of "{column.header}". '
            "Say what the column is worth with --points."
        )
    return points


def _named(columns: list[Column], name: str) -> list[Column]:
    name = name.strip()
    return [one for one in columns if name and name == one.id] or [
        one for one in columns if _words(name) in (_words(one.title), _words(one.header))
    ]


def _overlap(first: str, second: str) -> bool:
    """One is the other with more words around it: "Lab 3: Mazes" and "Mazes"."""
    shorter, longer = sorted([_words(first), _words(second)], key=len)
    return bool(shorter) and f" {shorter} " in f" {longer} "


def _has_scores(book: Gradebook, column: Column) -> bool:
    return any(read_number(student.row.cell(column.at)) is not None for student in book.rows)


def _words(title: str) -> str:
    plain = re.sub("['\u2019]", "", unicodedata.normalize("NFKC", title).casefold())
    return " ".join(re.findall(r"\d+(?:\.\d+)*|[^\W\d_]+", plain))
