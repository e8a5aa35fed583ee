"""A class in figures, and what in it needs a person. The page and the terminal share this."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from grader.report.summary import Summary
from grader.results import Points, Run, total
from grader.text.numbers import points

NO_CONFINEMENT = "Student code ran without confinement: it could read and change files here."
IN_DOUBT = (
    "That second run can be forged, so it gave no points. Read the code, then add an `override`, "
    "or a `comment` to let the score stand, with `grader mark DIR` or in review.csv. Until then "
    "`export` leaves these students unfilled."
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
    counted: dict[str, list[str]] = {}  # the students behind each figure that is a count
    by_hand: dict[str, Points] = {}  # the criteria that a person marks: their part of the maximum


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
    by_hand = _by_hand(summaries)
    counted = _counted(run, summaries, total(by_hand.values()))
    return Overview(
        graded=sum(student.status == "graded" for student in summaries),
        figures=_figures(run, summaries, counted),
        counted=counted,
        by_hand=by_hand,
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


def _by_hand(summaries: Sequence[Summary]) -> dict[str, Points]:
    return {
        name: 0 if mark.extra_credit else mark.max_score
        for student in summaries
        for name, mark in student.criteria.items()
        if mark.marked or mark.status in ("marked", "unmarked")
    }


def _counted(run: Run, summaries: Sequence[Summary], by_hand: Points) -> dict[str, list[str]]:
    if any(one.unmarked for one in summaries):
        label, most = "Full automatic marks", total([run.max_score, -by_hand])
        scores = {one.id: _automatic_score(one) for one in summaries}
    else:
        label, most = "Full marks", run.max_score
        scores = {one.id: one.score for one in summaries}
    counted = {
        label: [id for id, score in scores.items() if score is not None and score >= most],
        "Scored 0": [one.id for one in summaries if one.score == 0],
    }
    if not most:  # everyone has all of nothing
        del counted[label]
    if earners := [one.id for one in summaries if one.extra_counted > 0]:
        counted["With extra credit"] = earners
    return counted


def _automatic_score(student: Summary) -> Points | None:
    if student.only_overridden:
        return None
    return student.score if student.automatic_score is None else student.automatic_score


def _figures(
    run: Run, summaries: Sequence[Summary], counted: dict[str, list[str]]
) -> dict[str, str]:
    """Missing work and grader errors are not zeros, so they count towards no average."""
    scores = [student.score for student in summaries if student.score is not None]
    if not scores:
        return {}
    return {
        "Mean": points(total(scores) / len(scores), run.max_score),
        "Median": points(median(scores), run.max_score),
        **{label: f"{len(ids):,}" for label, ids in counted.items()},
    }
