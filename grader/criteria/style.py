"""A criterion that pycodestyle decides."""

from typing import Annotated

from msgspec import Meta

from grader.assignment.criteria import BaseCriterion


class StyleCriterion(BaseCriterion, kw_only=True, frozen=True, tag="style"):
    ignore: tuple[str, ...] = ()  # on top of what pycodestyle ignores by default
    select: tuple[str, ...] = ()  # if given, only these
    max_line_length: Annotated[int, Meta(gt=0)] = 79
