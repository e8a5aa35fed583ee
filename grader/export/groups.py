"""One result for a whole group, with nothing in it that is one member's own."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.results import Adjustment, CriterionResult, Identity, SubmissionResult, total

# Every group is told this, or it would show that some member has a change of their own.
OF_THE_GROUP = (
    "This report is for the whole group. It leaves out any change that applies to only some "
    "members, so your own score is the one in the gradebook."
)


def shared_result(members: Sequence[SubmissionResult]) -> SubmissionResult:
    first, *others = members
    shared = list(first.adjustments)
    for other in others:
        shared = _common(shared, other.adjustments)
    automatic = first.automatic_score if first.adjustments else first.score
    name = first.hand_in.group or first.hand_in.label
    return replace(
        first,
        id=name,
        identity=Identity(name=name),
        score=max(0, total([automatic or 0, *(change.points for change in shared)])),
        automatic_score=automatic,
        adjustments=[*shared, Adjustment(kind="comment", reason=OF_THE_GROUP)],
        criteria=[_shared_part(part, others) for part in first.criteria],
        notes=[note for note in first.notes if all(note in other.notes for other in others)],
        partner="",
        work_of="",
    )


def _common(ours: list[Adjustment], theirs: list[Adjustment]) -> list[Adjustment]:
    left, common = list(theirs), []
    for change in ours:
        if change in left:
            left.remove(change)
            common.append(change)
    return common


def _shared_part(part: CriterionResult, others: list[SubmissionResult]) -> CriterionResult:
    if all(part in other.criteria for other in others):
        return part
    return replace(part, status="skipped", score=0, marked=False, reason="Marked for each member")
