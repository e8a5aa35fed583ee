"""What a row of the review sheet says, and what it is checked against."""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.assignment import Settings
from grader.assignment.deadline import Deadline
from grader.assignment.rubric_items import RubricItem
from grader.judge.criteria import marked_by_hand
from grader.results import Frame, Points, total

SHEET = "review.csv"
PRIVATE_FOLDER = ".grader"  # beside it
COLUMNS = (
    *("id", "name", "action", "criterion", "points", "reason"),
    *("file", "line", "when", "partners", "checked"),
)
MARKED_BY, MARKED_TOGETHER = "marked_by", "marked_together"
ALL_COLUMNS = (*COLUMNS, MARKED_BY, MARKED_TOGETHER)  # those two are added when first needed
NEEDS = "needs a person"  # the `criterion` of a `done` row that takes a student off that list

Action = Literal[
    "deduct", "add", "comment", "mark", "override", "extend", "excuse", "received", "done"
]
ON_THE_WORK = ("deduct", "add", "comment", "mark", "override")  # the others are on its time


class Decision(Struct, kw_only=True, frozen=True, omit_defaults=True):
    student: str
    action: Action
    criterion: str = ""
    points: Points = 0
    reason: str = ""
    place: Frame | None = None
    time: datetime | None = None
    hours: float = 0  # an extension that is given as a length
    shared: bool = False  # with everyone who is credited with the same work
    checked: str = ""
    item: str = ""  # the rubric item that gave it its action, points and reason
    alone: bool = False  # the row says that it is not for partners
    proposed: bool = False  # it conflicts with another marker's row, and does not apply
    contested: bool = False  # as its rubric item is
    together: bool = False  # it was made for everyone with the same answer or mistake

    @property
    def as_written(self) -> "Decision":
        """Without what its rubric item says, which may change while the row does not."""
        if not self.item:
            return self
        return replace(self, action="comment", points=0, reason="", contested=False)

    @property
    def subject(self) -> tuple[str, str] | None:
        """Equal for two decisions that cannot both hold for one student."""
        may_repeat = self.action in ("deduct", "add", "comment")
        return None if may_repeat else (self.action, self.criterion)


class Rules(Struct, kw_only=True, frozen=True):
    """All that reviewing needs of an assignment, so that it needs no access to the suites."""

    max_score: Points
    manual: dict[str, Points]  # the criteria that the instructor marks, with their points
    files: tuple[str, ...]
    deadline: Deadline | None
    extra: Points = 0  # the cap on extra credit, or else the points of the extra criteria
    extra_is_open: bool = False  # single tests offer more, and only running them tells how much
    items: tuple[RubricItem, ...] = ()

    @property
    def highest(self) -> Points:
        return total([self.max_score, self.extra])


def rules_of(settings: Settings) -> Rules:
    cap, criteria = settings.extra_credit_cap, settings.criteria
    return Rules(
        max_score=settings.max_score,
        manual={one.id: one.max_score for one in marked_by_hand(settings)},
        files=settings.all_files,
        deadline=settings.deadline,
        extra=total([one.points for one in criteria if one.extra_credit] if cap is None else [cap]),
        extra_is_open=cap is None and any(one.has_extra_tests for one in criteria),
        items=settings.rubric_items,
    )


def digest_of_all(decisions: Iterable[Decision]) -> str:
    """The same however the sheet is sorted or saved, and whatever private notes it holds."""
    return hashlib.sha256("".join(sorted(map(digest_of, decisions))).encode()).hexdigest()


def digest_of(decision: Decision) -> str:
    # Earlier releases read "no" under `partners` as an empty cell, and stored that digest.
    said = replace(decision, alone=False) if decision.alone else decision
    return hashlib.sha256(msgspec.json.encode(said)).hexdigest()[:24]


def digest_of_remarks(remarks: Iterable[str]) -> str:
    """For `checked`: a student who was taken off "Needs a person" returns with any new remark."""
    return "seen " + hashlib.sha256(ascii(sorted(set(remarks))).encode()).hexdigest()[:12]
