"""A class in figures, and what in it needs a person. The page and the terminal share this."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from grader.report.summary import Summary
from grader.results import Run, total
from grader.text.numbers import points

NO_CONFINEMENT = "Student code ran without confinement: it could read and change files here."
IN_DOUBT = (
    "That second run can be forged, so it gave no points. Read the code, then add an `override` "
    "row to review.csv, or a `comment` to let the score stand. Until then `export` leaves these "
    "students unfilled."
)


class Overview(NamedTuple):
    graded: int
    figures: dict[str, str]  # by label; empty if nobody was graded
    passes: dict[str, int]  # by criterion id
    shared_isolation: list[str]  # titles of criteria
    errors: dict[str, list[str]]  # student ids, by message
    attention: dict[str, list[str]]
    missing: list[str]
    repaired: list[str]
    late: list[str]
    unmarked: dict[str, int]  # how many pieces of work wait for a mark, by criterion id
    disputes: dict[str, list[str]] = {}


def overview(run: Run, summaries: Sequence[Summary]) -> Overview:
    errors = defaultdict(list)
    attention: dict[str, list[str]] = defaultdict(list)
    disputes: dict[str, list[str]] = defaultdict(list)
    passes = dict.fromkeys(run.criteria, 0)
    shared = set()
    for student in summaries:
        if student.status == "grader_error":
            errors[student.error or "The grader failed and gave no reason."].append(student.id)
        for message in dict.fromkeys(student.attention):
            (disputes if message in student.disputes else attention)[message].append(student.id)
        for criterion, mark in student.criteria.items():
            passes[criterion] = passes.get(criterion, 0) + (mark.status == "passed")
            if mark.shared_isolation:
                shared.add(criterion)
    return Overview(
        graded=sum(student.status == "graded" for student in summaries),
        figures=_figures(run, summaries),
        passes=passes,
        shared_isolation=[title for name, title in run.criteria.items() if name in shared],
        errors=errors,
        attention=attention,
        disputes=disputes,
        missing=[
            student.id
            for student in summaries
            if student.status == "missing" and not student.awaits_partner
        ],
        repaired=[student.id for student in summaries if student.repaired],
        late=[student.id for student in summaries if student.lateness == "late"],
        unmarked=Counter(
            criterion
            for student in summaries
            for criterion, mark in student.criteria.items()
            if mark.status == "unmarked" and not student.work_of
        ),
    )


def _figures(run: Run, summaries: Sequence[Summary]) -> dict[str, str]:
    """Missing work and grader errors are not zeros, so they count towards no average."""
    scores = [student.score for student in summaries if student.score is not None]
    if not scores:
        return {}
    full = sum(_has_full_marks(one, run) for one in summaries)
    label = "Full automatic marks" if any(one.unmarked for one in summaries) else "Full marks"
    figures = {
        "Mean": points(total(scores) / len(scores), run.max_score),
        "Median": points(median(scores), run.max_score),
        label: f"{full:,}",
        "Scored 0": f"{scores.count(0):,}",
    }
    if run.extra_criteria and not run.max_score:  # everyone has all of nothing
        del figures[label]
    if earners := sum(one.extra_counted > 0 for one in summaries):
        figures["With extra credit"] = f"{earners:,}"
    return figures


def _has_full_marks(student: Summary, run: Run) -> bool:
    """If the ordinary work that is still to be marked gets all its points."""
    waiting = (mark for mark in student.criteria.values() if mark.status == "unmarked")
    extra = (-mark.max_score for mark in waiting if mark.extra_credit)
    score = student.score
    return score is not None and total([score, student.unmarked, *extra]) >= run.max_score
