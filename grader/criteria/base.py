"""What every table of `assignment.toml`, and every criterion, has in common."""

from typing import Annotated

from msgspec import Meta, Struct

from grader.results import Points, total

Positive = Annotated[float, Meta(gt=0, le=1_000_000)]
Megabytes = Annotated[int, Meta(gt=0, le=1_000_000)]
NotNegative = Annotated[float, Meta(ge=0, le=1_000_000)]


class Table(Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """A table of `assignment.toml`."""


class BaseCriterion(Table, kw_only=True, frozen=True, tag_field="kind"):
    id: str
    points: NotNegative
    title: str = ""
    required: bool = False
    hint: str = ""

    @property
    def label(self) -> str:
        return self.title or self.id

    @property
    def max_score(self) -> Points:
        return total([self.points])
