"""All that turns a judged result into one student's final result, as plain data."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from grader.assignment.deadline import Deadline
from grader.review.credit import Credit
from grader.review.decisions import Decision, History
from grader.review.lateness import Lateness, lateness
from grader.submission import Student

OUTDATED = (
    "The work changed after its review, which still applies. Look again, then edit each of "
    "its rows in review.csv or type something new under `checked`."
)
DISPUTED = "Partners have differing rows in review.csv for their shared work. The first applies."


class ReviewPlan(Struct, frozen=True):
    credit: Credit
    decisions: tuple[Decision, ...] = ()
    late: Lateness = Lateness()
    outdated: bool = False  # the work has changed since one of the decisions was made
    disputed: bool = False  # partners' rows disagree

    @property
    def remarks(self) -> list[str]:
        """For the instructor."""
        applying = {OUTDATED: self.outdated, DISPUTED: self.disputed}
        return [remark for remark, applies in applying.items() if applies]

    @property
    def changes_nothing(self) -> bool:
        student = self.credit.student
        return is_plain(student) and self == ReviewPlan(Credit(student, student))


def is_plain(student: Student) -> bool:
    """Nothing is known of them but their work, so the judge's own page will do."""
    return student == Student(student.id, student.id)


def has_timing(student: Student) -> bool:
    return bool(student.hand_in.time) or student.hand_in.late is not None


def plans_for(
    credits: Sequence[Credit],
    decisions: Sequence[Decision],
    history: History,
    deadline: Deadline | None,
) -> Iterator[ReviewPlan]:
    holders = {credit.student.id: credit.holder.id for credit in credits}
    by_work = defaultdict(list)
    for decision in decisions:
        by_work[holders.get(decision.student)].append(decision)
    timed = any(has_timing(credit.student) for credit in credits)
    for credit in credits:
        theirs, disputed = _applying_to(credit.student.id, by_work.get(credit.holder.id, []))
        late = lateness(deadline, credit.holder.hand_in, theirs, expected=timed)
        outdated = any(map(history.is_outdated, theirs))
        yield ReviewPlan(credit, tuple(theirs), late, outdated, disputed)


def _applying_to(student: str, decisions: list[Decision]) -> tuple[list[Decision], bool]:
    """A student's own row wins over a partner's. Also whether two partners' rows disagree."""
    own = [one for one in decisions if one.student == student]
    chosen = {_topic(one): one for one in own}
    shared, disputed = [], False
    for one in decisions:
        if one.shared and one.student != student:
            first = chosen.setdefault(_topic(one), one)
            if first is one:
                shared.append(one)
            elif first.student != student:
                disputed |= (first.points, first.time) != (one.points, one.time)
    return own + shared, disputed


def _topic(decision: Decision) -> object:
    """The same deduction in both partners' rows counts once."""
    said = (decision.action, decision.criterion, decision.points, decision.reason, decision.place)
    return decision.subject or said
