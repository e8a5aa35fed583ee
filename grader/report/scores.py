"""`scores.csv`: a row a student and a column a criterion."""

import csv
import io
import re
from collections.abc import Sequence

from msgspec import UNSET

from grader.report.summary import Mark, Summary, known_details
from grader.results import Run
from grader.text.numbers import points
from grader.text.wording import one_line

_COLUMNS = ("id", "status", "score", "max_score")
# In much of Europe a spreadsheet starts a new cell at each semicolon.
_BEFORE_FORMULA = re.compile(r'(?:^|(?<=;))(?=[ "]*[-=+@\uff0d\uff1d\uff0b\uff20])')


def render_scores(run: Run, summaries: Sequence[Summary]) -> str:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    known = known_details(summaries)
    has_extra = run.extra_credit is not UNSET or any(one.extra_counted for one in summaries)
    extra = ["extra_credit_counted"] if has_extra else []
    taken = (*_COLUMNS, *extra, *known)
    names = [f"criterion {name}" if name in taken else name for name in run.criteria]
    # Without this column, a score that is not yet whole would pass for a final one.
    to_mark = ["still_to_mark"] if any(student.unmarked for student in summaries) else []
    writer.writerow([*_COLUMNS, *map(_text, names), *extra, *to_mark, *known])
    for student in summaries:
        score = "" if student.score is None else points(student.score, student.max_score)
        marks = [_mark(student.criteria.get(name)) for name in run.criteria]
        if extra:
            marks.append("" if student.score is None else points(student.extra_counted))
        if to_mark:
            marks.append("" if student.score is None else points(student.unmarked))
        details = [_text(getattr(student, name)) for name in known]
        writer.writerow(
            [_text(student.id), student.status, score, points(student.max_score), *marks, *details]
        )
    return table.getvalue()


def _mark(mark: Mark | None) -> str:
    if mark is None or mark.status in ("error", "unmarked"):
        return ""
    return points(mark.score, mark.max_score)


def _text(cell: str) -> str:
    return _BEFORE_FORMULA.sub("'", one_line(cell))
