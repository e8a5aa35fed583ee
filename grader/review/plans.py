"""All that turns a judged result into one student's final result, as plain data."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from grader.assignment.deadline import Deadline
from grader.review.anchors import Anchor
from grader.review.credit import Credit
from grader.review.decisions import NEEDS, Decision
from grader.review.history import History
from grader.review.lateness import Lateness, lateness
from grader.submission import Student

OUTDATED = (
    "The work changed after its review, which still applies. Look again, then edit each of "
    "its rows in review.csv or type something new under `checked`."
)
DISPUTED = "Partners have differing rows in review.csv for their shared work. The first applies."
UNEVEN = (
    "A row of review.csv changes the score of only some of those who share this work. Under "
    "`partners`, write yes to give it to all of them, or no to keep it so."
)
CONFLICT = (
    "Two markers disagree, and review.csv has a `proposed` row that does not apply. Choose in "
    "`grader mark`, or delete one of the two rows and the word proposed."
)


class ReviewPlan(Struct, frozen=True):
    credit: Credit
    decisions: tuple[Decision, ...] = ()
    late: Lateness = Lateness()
    outdated: bool = False  # the work has changed since one of the decisions was made
    disputed: bool = False  # partners' rows disagree
    others: tuple[str, ...] = ()  # more remarks
    anchors: tuple[tuple[Decision, Anchor], ...] = ()  # for those on lines of earlier work
    in_conflict: bool = False  # two markers disagree

    @property
    def remarks(self) -> list[str]:
        """For the instructor."""
        applying = {OUTDATED: self.outdated, DISPUTED: self.disputed}
        return [*(remark for remark, applies in applying.items() if applies), *self.others]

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
    timed: bool | None = None,
) -> Iterator[ReviewPlan]:
    """`timed`, for a part of a class, says whether anyone in the whole of it has a time."""
    holders = {credit.student.id: credit.holder.id for credit in credits}
    by_work = defaultdict(list)
    for decision in decisions:
        if not decision.proposed and (decision.action != "done" or decision.criterion == NEEDS):
            by_work[holders.get(decision.student)].append(decision)
    contested = {holders.get(one.student) for one in decisions if one.proposed or one.contested}
    sharers = defaultdict(list)
    for student, holder in holders.items():
        sharers[holder].append(student)
    if timed is None:
        timed = any(has_timing(credit.student) for credit in credits)
    for credit in credits:
        theirs, disputed = _applying_to(credit.student.id, by_work.get(credit.holder.id, []))
        late = lateness(deadline, credit.holder.hand_in, theirs, expected=timed)
        outdated = any(map(history.is_outdated, theirs))
        others = [_rescored(*found) for found in map(history.score_change, theirs) if found]
        others = [] if outdated else others  # new work is one cause, and has its own remark
        if _is_uneven(sharers[credit.holder.id], by_work.get(credit.holder.id, [])):
            others.append(UNEVEN)
        in_conflict = credit.holder.id in contested
        others += [CONFLICT] * in_conflict
        anchors = [(one, anchor) for one in theirs if (anchor := history.lost_anchor(one))]
        yield ReviewPlan(
            credit,
            tuple(theirs),
            late,
            outdated,
            disputed,
            tuple(others),
            tuple(anchors),
            in_conflict,
        )


def _rescored(then: str, now: str) -> str:
    before = f"the automatic score was {then}" if then else "there was no automatic score"
    return (
        f"The override was made when {before}, and now {f'it is {now}' if now else 'there is none'}"
        ". It still applies. Delete it, or type something new under `checked` in review.csv."
    )


def _is_uneven(students: list[str], decisions: list[Decision]) -> bool:
    """Whether a row leaves out a partner without saying that it means to."""
    if len(students) < 2:
        return False
    having = defaultdict(set)
    for one in decisions:
        having[_topic(one)].update(students if one.shared or one.alone else [one.student])
    changing = (one for one in decisions if one.action not in ("comment", "done"))
    return any(len(having[_topic(one)]) < len(students) for one in changing)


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
