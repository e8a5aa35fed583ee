"""A criterion that a file of written answers is complete."""

from typing import Annotated

from msgspec import Meta

from grader.assignment.criteria import BaseCriterion


class AnswersCriterion(BaseCriterion, kw_only=True, frozen=True, tag="answers"):
    file: str
    questions: Annotated[int, Meta(gt=0, le=99)]
    header: tuple[str, ...] = ()
    pair_header: tuple[str, ...] = ()  # fields that only a pair fills in
    all_or_nothing: bool = True  # otherwise the header and each answer share the points
