"""A criterion that the instructor marks."""

from grader.assignment import Assignment
from grader.assignment.criteria import BaseCriterion
from grader.errors import InputError
from grader.judge.criteria.kind import Check, Kind, Needs

BY_HAND = "Your instructor marks this."


class ManualCriterion(BaseCriterion, kw_only=True, frozen=True, tag="manual"):
    pass


def validate(criterion: ManualCriterion, assignment: Assignment) -> None:
    if criterion.required:
        raise InputError(
            "it is marked after the others, so it cannot be `required`. Take that out."
        )


def _load_check() -> Check[ManualCriterion]:
    from grader.judge.criteria.manual.check import leave_unmarked

    return leave_unmarked


KIND = Kind(
    settings=ManualCriterion,
    validate=validate,
    load_check=_load_check,
    public_part=lambda criterion, files: criterion,
    secret_files=lambda criterion: (),
    needs=lambda criterion, files: Needs(),
    by_hand=True,
)
