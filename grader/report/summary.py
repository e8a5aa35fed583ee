"""The little that class-wide reports need to know of each student."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from grader.report.extra_credit import ordinary_parts
from grader.report.failures import ShownStatus, fails_a_gate, failures, shown_status, tally
from grader.report.mistakes import mistakes
from grader.report.staff_view import has_staff_page
from grader.results import CriterionResult, Declaration, Identity, Points, SubmissionResult
from grader.text.wording import shorten

Lateness = Literal["", "on time", "late", "extension"]  # "" where the download does not say

_LONGEST_MESSAGE = 200
_LONGEST_STAFF_TEXT = 2000


class Mark(Struct, frozen=True, gc=False):
    """How one criterion went."""

    status: ShownStatus
    score: Points
    max_score: Points
    shared_isolation: bool = False
    extra_credit: bool = False
    marked: bool = False  # a person gave the score


class Summary(Struct, frozen=True, kw_only=True):
    id: str
    status: Literal["graded", "missing", "grader_error"]
    score: Points | None
    max_score: Points
    criteria: dict[str, Mark] = {}  # by id; empty unless the work was graded
    gated: bool = False
    message: str = ""  # the first thing that went wrong
    attention: tuple[str, ...] = ()
    disputes: tuple[str, ...] = ()  # those among them that hold the score back
    error: str = ""
    repaired: bool = False
    unmarked: Points = 0
    declaration: Declaration | None = None
    work_of: str = ""
    name: str = ""
    section: str = ""
    lateness: Lateness = ""
    automatic_score: Points | None = None  # where there are adjustments
    has_staff_page: bool = False
    mistakes: tuple[str, ...] = ()  # keys, the same for students who made the same one
    style_codes: tuple[str, ...] = ()
    extra_counted: Points = 0
    over_cap: Points = 0
    other_ids: tuple[str, ...] = ()  # by which staff may look for the student
    only_overridden: bool = False  # there is a score, but the run gave none

    @property
    def links_to_staff(self) -> bool:
        """A record of an earlier release may deny a staff page that has been written since."""
        return self.has_staff_page or self.status != "missing"

    @property
    def awaits_partner(self) -> bool:
        return self.status == "missing" and self.declaration is not None


def summarise(result: SubmissionResult) -> Summary:
    graded = result.status == "graded"
    return Summary(
        id=result.id,
        status=result.status,
        score=result.score if graded else None,
        max_score=result.max_score,
        criteria={part.id: _mark(part) for part in result.criteria if graded},
        gated=fails_a_gate(result),
        message=shorten(_first_message(result), _LONGEST_MESSAGE) if graded else "",
        attention=tuple(shorten(text, _LONGEST_STAFF_TEXT) for text in result.attention),
        disputes=tuple(shorten(text, _LONGEST_STAFF_TEXT) for text in result.disputes),
        error=shorten(result.error, _LONGEST_STAFF_TEXT),
        repaired=bool(result.notes) if result.repaired is None else result.repaired,
        unmarked=result.unmarked if graded else 0,
        declaration=result.declaration,
        work_of=result.work_of,
        name=result.identity.name,
        section=result.identity.section,
        lateness=_lateness(result),
        automatic_score=result.automatic_score,
        has_staff_page=has_staff_page(result),
        mistakes=tuple(mistake.key for mistake in mistakes(result)) if graded else (),
        style_codes=_style_codes(result) if graded else (),
        extra_counted=result.extra_counted if graded else 0,
        over_cap=result.over_cap if graded else 0,
        other_ids=_other_ids(result.identity),
        only_overridden=graded and bool(result.adjustments) and result.automatic_score is None,
    )


def _mark(part: CriterionResult) -> Mark:
    status = shown_status(part)
    return Mark(
        status, part.score, part.max_score, part.shared_isolation, part.extra_credit, part.marked
    )


def _other_ids(who: Identity) -> tuple[str, ...]:
    ids = (who.login, who.number, who.email.partition("@")[0], who.lms_id)
    return tuple(dict.fromkeys(filter(None, ids)))


def known_details(summaries: Sequence[Summary]) -> list[str]:
    """The fields that earn a column, because somebody has them."""
    details = ("name", "section", "lateness")
    return [name for name in details if any(getattr(student, name) for student in summaries)]


def _lateness(result: SubmissionResult) -> Lateness:
    kinds = {change.kind for change in result.adjustments}
    if "late" in kinds:
        return "late"
    if "extension" in kinds:
        return "extension"
    if result.hand_in.late is None or result.status == "missing":
        return ""
    return "late" if result.hand_in.late else "on time"


def _style_codes(result: SubmissionResult) -> tuple[str, ...]:
    return tuple(sorted({fault.code for part in result.criteria for fault in part.findings}))


def _first_message(result: SubmissionResult) -> str:
    for gate in result.gates:
        for failure in failures(gate):
            return failure.problem.message
    for criterion in ordinary_parts(result):
        for failure in failures(criterion):
            return failure.problem.message
        if shown_status(criterion) == "failed":
            return tally(criterion)
    return ""
