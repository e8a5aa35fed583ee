"""Whose work each student is graded on: their own, their group's or their partner's."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.report.summary import Summary
from grader.results import Points, SubmissionResult
from grader.review.pairs import Match, match_pairs
from grader.submission import Student


class Credit(Struct, frozen=True):
    student: Student
    holder: Student  # who stands for the work; the student, if they handed it in
    partner: str = ""
    remark: str = ""  # for the instructor
    note: str = ""  # for the student


def credits_for(students: Sequence[Student], judged: Mapping[str, Summary]) -> list[Credit]:
    by_id = {student.id: student for student in students}
    holders: dict[str, Student] = {}
    for student in students:
        if student.entry and (student.entry not in holders or student.id == student.entry):
            holders[student.entry] = student
    matches = _pairs(students, judged)
    credits = []
    for student in students:
        match = matches.get(student.id, Match())
        holder = holders[student.entry] if student.entry else student
        if match.partner and student.entry and judged[student.entry].awaits_partner:
            holder = by_id[match.partner]
        credits.append(Credit(student, holder, *match))
    return credits


def _pairs(students: Sequence[Student], judged: Mapping[str, Summary]) -> dict[str, Match]:
    """Where the download itself names a group, the students' own files are not asked."""
    sizes = Counter(student.entry for student in students)
    declared = {
        one.id: judged[one.entry].declaration if one.entry and sizes[one.entry] == 1 else None
        for one in students
    }
    if not any(declared.values()):
        return {}
    return match_pairs(declared, {student.id: student.identity for student in students})


def credited(
    credit: Credit, load: Callable[[str], SubmissionResult], max_score: Points
) -> SubmissionResult:
    """The judged work under the student's own name. `load` takes an entry's id."""
    student, holder = credit.student, credit.holder
    if student.entry is None:
        own = SubmissionResult(id=student.id, status="missing", score=None, max_score=max_score)
    else:
        own = load(student.entry)
    work = load(holder.entry) if holder.entry and holder.entry != student.entry else own
    attention = [*work.disputes, *own.attention, *student.attention, *filter(None, [credit.remark])]
    return replace(
        work,
        id=student.id,
        identity=student.identity,
        hand_in=student.hand_in,
        declaration=own.declaration,
        partner=credit.partner,
        work_of="" if holder.id == student.id else holder.id,
        notes=list(dict.fromkeys([*work.notes, *own.notes, *filter(None, [credit.note])])),
        attention=list(dict.fromkeys(attention)),
    )
