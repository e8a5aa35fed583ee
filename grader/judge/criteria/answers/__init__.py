"""A criterion that a file of written answers is complete."""

from typing import Annotated

from msgspec import Meta

from grader.assignment import Assignment
from grader.assignment.criteria import PartsCriterion
from grader.errors import InputError
from grader.judge.criteria.kind import Check, Kind, Needs
from grader.judge.criteria.validation import check_among, check_labels


class AnswersCriterion(PartsCriterion, kw_only=True, frozen=True, tag="answers"):
    file: str
    questions: Annotated[int, Meta(gt=0, le=99)]
    header: tuple[str, ...] = ()
    pair_header: tuple[str, ...] = ()  # fields that only a pair fills in


def validate(criterion: AnswersCriterion, assignment: Assignment) -> None:
    settings = assignment.settings
    check_among("`file`", [criterion.file], settings.all_files, "`files` or `optional_files`")
    check_labels((*criterion.header, *criterion.pair_header))
    if criterion.pair_header and not settings.pairs:
        raise InputError("`pair_header` is for pairs. Set `pairs`, or take it out.")


def _load_check() -> Check[AnswersCriterion]:
    from grader.judge.criteria.answers.check import check_answers

    return check_answers


KIND = Kind(
    settings=AnswersCriterion,
    validate=validate,
    load_check=_load_check,
    public_part=lambda criterion, files: criterion,
    secret_files=lambda criterion: (),
    needs=lambda criterion, files: Needs(),
)
