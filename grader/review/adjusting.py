"""Apply decisions to a result: marks, additions, deductions, the late penalty, an override."""

from collections.abc import Sequence

from msgspec import UNSET
from msgspec.structs import replace

from grader.results import Adjustment, Points, SubmissionResult, as_points, exact, total
from grader.review.decisions import Decision, digest_of_remarks
from grader.review.lateness import Lateness
from grader.text.numbers import points

# A row of one of these shows that somebody has looked at the work's automatic score, unless
# it was made for many at once, by someone who saw only what they have in common.
SETTLING = ("comment", "deduct", "add", "override")
OVERRIDDEN = "Your instructor set the whole score."
NO_EXTRA_EITHER = "Work this late earns no extra credit either."


def adjusted(
    result: SubmissionResult, decisions: Sequence[Decision], late: Lateness
) -> SubmissionResult:
    automatic = result.score
    if any(one.action in SETTLING and not one.together for one in decisions):
        waiting = [remark for remark in result.attention if remark not in result.disputes]
        result = replace(result, attention=waiting, disputes=[])
    steps = {"mark": _marked, "add": _added, "deduct": _deducted, "comment": _commented}
    for action, apply in steps.items():
        for decision in decisions:
            if decision.action == action:
                result = apply(result, decision)
    result = _penalised(result, late)
    for decision in decisions:
        if decision.action == "override":
            result = _overridden(result, decision)
    seen = {one.checked for one in decisions if one.action == "done"}
    may_be_left = not (result.disputes or result.in_conflict)
    if seen and may_be_left and digest_of_remarks(result.attention) in seen:
        result = replace(result, attention=[])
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
    after = replace(result, criteria=criteria)
    if cut := total([after.over_cap, -result.over_cap]):
        reason += f"\nThe mark is {points(mark.points)}, but extra credit has reached its limit."
    counted = total([mark.points, -cut]) if cut else mark.points
    change = Adjustment(kind="mark", points=counted, reason=reason, place=mark.place)
    return _changed(_place_checked(after, mark), change)


def _added(result: SubmissionResult, one: Decision) -> SubmissionResult:
    if result.score is None:
        return _noted(result, "Points are not added, since there is no score. Use `override`.")
    change = Adjustment(kind="addition", points=one.points, reason=one.reason, place=one.place)
    return _changed(_place_checked(result, one), change)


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
        reason = late.reason
        if late.percent >= 100 and result.score > cost:  # too late to earn anything
            cost, reason = result.score, f"{reason} {NO_EXTRA_EITHER}"
        result = _changed(result, Adjustment(kind="late", points=-cost, reason=reason))
    flag = False if late.on_time and result.hand_in.late else result.hand_in.late
    result = replace(result, hand_in=replace(result.hand_in, late=flag, undecided=late.undecided))
    return _noted(result, late.doubt) if late.doubt else result


def _overridden(result: SubmissionResult, override: Decision) -> SubmissionResult:
    if result.score is None:
        why = "No work was handed in" if result.status == "missing" else "The grader failed"
        result = _noted(result, f"{why}. The score is an override from review.csv.")
    if override.points > (offered := _offered(result)) and result.extra_credit_cap is UNSET:
        result = _noted(
            result,
            f"The override of {points(override.points)} is above the {points(offered)} points "
            "that this work was judged for, extra credit included. It is applied: check it.",
        )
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


def _offered(result: SubmissionResult) -> Points:
    whole = (one.max_score for one in result.criteria if one.extra_credit)
    tests = (t.max_score or 0 for one in result.criteria for t in one.tests if t.extra_credit)
    return total([result.max_score, *whole, *tests])


def _changed(result: SubmissionResult, change: Adjustment) -> SubmissionResult:
    """No change takes more than is left, so that the adjustments add up to the score."""
    score: Points | None = result.score
    if score is not None:
        change = replace(change, points=max(change.points, -score))
        score = total([score, change.points])
    return replace(result, score=score, adjustments=[*result.adjustments, change])


def _noted(result: SubmissionResult, remark: str) -> SubmissionResult:
    return replace(result, attention=list(dict.fromkeys([*result.attention, remark])))
