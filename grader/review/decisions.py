"""What a row of the review sheet says, and what it is checked against."""

import hashlib
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct

from grader.assignment import Settings
from grader.assignment.deadline import Deadline
from grader.judge.criteria import marked_by_hand
from grader.results import Frame, Points, total

SHEET = "review.csv"
COLUMNS = (
    *("id", "name", "action", "criterion", "points", "reason"),
    *("file", "line", "when", "partners", "checked"),
)

Action = Literal["deduct", "add", "comment", "mark", "override", "extend", "excuse", "received"]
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
    )


class History(Struct):
    """Which work each decision was made on, since the sheet itself is never rewritten."""

    work: dict[str, str] = {}  # everyone ever reported on, with a fingerprint of their last work
    reviewed: dict[str, str] = {}  # by a digest of the decision, the work that it was made on

    def advanced(self, decisions: Iterable[Decision], work: Mapping[str, str]) -> "History":
        """A new decision was typed from the last reports, so it is about the work in those."""
        shown = {**work, **self.work}
        made_on = {_digest(one): shown[one.student] for one in decisions}
        return History({**self.work, **work}, made_on | self.reviewed)

    def is_outdated(self, decision: Decision) -> bool:
        made_on = self.reviewed.get(_digest(decision))
        has_changed = made_on is not None and made_on != self.work[decision.student]
        return decision.action in ON_THE_WORK and has_changed


def digest_of_all(decisions: Iterable[Decision]) -> str:
    """The same however the sheet is sorted or saved, and whatever private notes it holds."""
    return hashlib.sha256("".join(sorted(map(_digest, decisions))).encode()).hexdigest()


def _digest(decision: Decision) -> str:
    return hashlib.sha256(msgspec.json.encode(decision)).hexdigest()[:24]
