"""Apply decisions to a result: marks, then deductions, the late penalty, and last an override."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.results import Adjustment, Points, SubmissionResult, as_points, exact, total
from grader.review.decisions import Decision
from grader.review.lateness import Lateness

# A row of one of these shows that somebody has looked at the work's automatic score.
SETTLING = ("comment", "deduct", "override")
OVERRIDDEN = "Your instructor set the whole score."


def adjusted(
    result: SubmissionResult, decisions: Sequence[Decision], late: Lateness
) -> SubmissionResult:
    automatic = result.score
    if any(decision.action in SETTLING for decision in decisions):
        waiting = [remark for remark in result.attention if remark not in result.disputes]
        result = replace(result, attention=waiting, disputes=[])
    for action, apply in (("mark", _marked), ("deduct", _deducted), ("comment", _commented)):
        for decision in decisions:
            if decision.action == action:
                result = apply(result, decision)
    result = _penalised(result, late)
    for decision in decisions:
        if decision.action == "override":
            result = _overridden(result, decision)
    return replace(result, automatic_score=automatic) if result.adjustments else result


def _marked(result: SubmissionResult, mark: Decision) -> SubmissionResult:
    criterion = next((one for one in result.criteria if one.id == mark.criterion), None)
    if result.score is None or criterion is None or criterion.status != "unmarked":
        return _noted(
            result,
            f"The mark for {mark.criterion} is not applied, since the work was not judged that "
            "far. To give points all the same, use `override`.",
        )
    is_full = mark.points == criterion.max_score
    marked = replace(
        criterion,
        status="passed" if is_full else "failed",
        score=mark.points,
        reason="",
        marked=True,
    )
    criteria = [marked if one is criterion else one for one in result.criteria]
    reason = f"{criterion.title}: {mark.reason}" if mark.reason else criterion.title
    change = Adjustment(kind="mark", points=mark.points, reason=reason, place=mark.place)
    return _changed(_place_checked(replace(result, criteria=criteria), mark), change)


def _deducted(result: SubmissionResult, one: Decision) -> SubmissionResult:
    if result.score is None:
        return _noted(result, "A deduction is not applied, since there is no score.")
    change = Adjustment(kind="deduction", points=-one.points, reason=one.reason, place=one.place)
    return _changed(_place_checked(result, one), change)


def _commented(result: SubmissionResult, one: Decision) -> SubmissionResult:
    change = Adjustment(kind="comment", reason=one.reason, place=one.place)
    return _changed(_place_checked(result, one), change)


def _place_checked(result: SubmissionResult, decision: Decision) -> SubmissionResult:
    place = decision.place
    text = result.sources.get(place.file) if place else None
    if place and text is not None and place.line > len(text.removesuffix("\n").split("\n")):
        return _noted(result, f"review.csv names line {place.line} of {place.file}, past its end.")
    return result


def _penalised(result: SubmissionResult, late: Lateness) -> SubmissionResult:
    for extension in late.extensions:
        result = _changed(result, extension)
    if result.score is None:
        return result
    if late.reason:
        whole = result.score if late.of_score else result.max_score
        cost = as_points(exact(whole) * exact(late.percent) / 100)
        result = _changed(result, Adjustment(kind="late", points=-cost, reason=late.reason))
    return _noted(result, late.doubt) if late.doubt else result


def _overridden(result: SubmissionResult, override: Decision) -> SubmissionResult:
    if result.score is None:
        why = "No work was handed in" if result.status == "missing" else "The grader failed"
        result = _noted(result, f"{why}. The score is an override from review.csv.")
    criteria = [
        replace(one, status="skipped", reason=OVERRIDDEN)
        if one.status in ("unmarked", "error")
        else one
        for one in result.criteria
    ]
    before = result.score or 0
    change = Adjustment(
        kind="override", points=total([override.points, -before]), reason=override.reason
    )
    return _changed(replace(result, status="graded", score=before, criteria=criteria), change)


def _changed(result: SubmissionResult, change: Adjustment) -> SubmissionResult:
    """No change takes more than is left, so that the adjustments add up to the score."""
    score: Points | None = result.score
    if score is not None:
        change = replace(change, points=max(change.points, -score))
        score = total([score, change.points])
    return replace(result, score=score, adjustments=[*result.adjustments, change])


def _noted(result: SubmissionResult, remark: str) -> SubmissionResult:
    return replace(result, attention=list(dict.fromkeys([*result.attention, remark])))
