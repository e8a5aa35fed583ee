"""The ways to go through a class, each a list of units: a student, or several who are alike."""

import hashlib
from collections import defaultdict
from typing import Literal, NamedTuple

from grader.marking.state import Marking
from grader.review.decisions import NEEDS


class View(NamedTuple):
    id: str
    title: str
    kind: Literal["students", "needs", "criterion", "question", "mistakes"]
    criterion: str = ""
    number: int = 0  # of the question


class Unit(NamedTuple):
    key: str
    students: list[str]
    topic: str  # the `criterion` of the `done` rows that finish it
    is_done: bool


def views_of(marking: Marking) -> list[View]:
    titles = marking.course.grading.run.criteria
    questions = marking.likenesses.questions(marking.course)
    has_several = len({criterion for criterion, _ in questions}) > 1
    return [
        View("students", "By student", "students"),
        View("needs", "Needs a person", "needs"),
        View("mistakes", "Shared mistakes", "mistakes"),
        *(
            View(f"{id} answer {n}", f"Answer {n}" + f" ({id})" * has_several, "question", id, n)
            for id, n in questions
        ),
        *(View(f"criterion {id}", title, "criterion", id) for id, title in titles.items()),
    ]


def units_of(marking: Marking, view: View, *, hides_names: bool) -> list[Unit]:
    course = marking.course
    students = in_order(marking, hides_names=hides_names)
    holders = [id for id in students if course.credits[id].holder.id == id and course.work_of(id)]
    if view.kind == "needs":
        marking.queued |= course.needing
        listed = (id for id in students if id in marking.queued)
        return [Unit(id, [id], NEEDS, id not in course.needing) for id in listed]
    if view.kind in ("students", "criterion"):
        topic = view.criterion.casefold()
        return [
            Unit(id, [id], topic, _is_marked(marking, id, view.criterion))
            for id in (students if view.kind == "students" else holders)
        ]
    groups = defaultdict(list)
    for id in holders:
        for key in _likenesses(marking, view, id):
            groups[key].append(id)
    units = [
        Unit(key, ids, topic, all(is_done(marking, id, topic) for id in ids))
        for key, ids in groups.items()
        for topic in [view.id.casefold() if view.kind == "question" else f"mistake {key}"]
        if view.kind == "question" or len(ids) > 1
    ]
    return sorted(units, key=lambda unit: -len(unit.students))


def in_order(marking: Marking, *, hides_names: bool) -> list[str]:
    """This marker's students. With names hidden, their order must not give them away."""
    by_name = marking.course.by_name
    students = [id for id in by_name if not marking.share or id in marking.share.students]
    return sorted(students, key=_digest) if hides_names else students


def to_mark(marking: Marking, student: str, only: str = "") -> list[str]:
    """The manual criteria that their work was judged far enough for."""
    work = marking.course.work_of(student)
    marks = work.criteria.items() if work else ()
    return [id for id, mark in marks if mark.status == "unmarked" and only in ("", id)]


def _likenesses(marking: Marking, view: View, student: str) -> list[str]:
    if view.kind == "mistakes":
        work = marking.course.work_of(student)
        return list(dict.fromkeys(work.mistakes)) if work else []
    answer = marking.likenesses.answers_of(marking.course, student).get(
        (view.criterion, view.number)
    )
    # Indentation may be the answer, so only the ends of lines do not count.
    return [_digest("\n".join(map(str.rstrip, answer.text.splitlines())))] if answer else []


def _is_marked(marking: Marking, student: str, only: str) -> bool:
    if not marking.course.work_of(student):
        return True
    said, manual = _said_of(marking, student), to_mark(marking, student, only)
    if ("override", "") in said:
        return True
    if manual or only in marking.course.grading.rules.manual:  # which a gate may have forfeited
        return all(("mark", id) in said for id in manual)
    return ("done", only.casefold()) in said


def is_done(marking: Marking, student: str, topic: str) -> bool:
    return ("done", topic) in _said_of(marking, student)


def _said_of(marking: Marking, student: str) -> set[tuple[str, str]]:
    """Of the work as it is now."""
    return {
        one.subject
        for one in marking.decisions_of(student)
        if one.subject and not one.proposed
        if one.student == student or one.shared or one.action == "done"
        if not marking.course.history.has_work_changed(one)
    }


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:16]
