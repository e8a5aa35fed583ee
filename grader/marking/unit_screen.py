"""The part of a screen that shows one student, or a group who are alike."""

import functools
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from grader.marking.anonymity import hider_for
from grader.marking.graded_class import Reviewed
from grader.marking.state import Marking
from grader.marking.views import Unit, View, to_mark
from grader.report import failures
from grader.report.html.excerpts import Line
from grader.report.html.templating import template
from grader.report.html.whole_files import whole_files
from grader.report.mistakes import mistakes
from grader.report.staff_view import with_hidden_tests
from grader.results import Frame, SubmissionResult, WrittenAnswer
from grader.review.anchors import line_now
from grader.review.decisions import digest_of_remarks
from grader.review.editing import cells_for, whole_row
from grader.review.plans import CONFLICT, OUTDATED, UNEVEN
from grader.review.sheet import Entry
from grader.text.numbers import points

Data = dict[str, Any]
_PARTS = ("work", "summary", "results")
_IN_THE_APP = {
    OUTDATED: "The work changed after it was marked. Confirm each flagged decision with `y`.",
    CONFLICT: "Two markers disagree. Take the proposal with `y`, or delete it.",
    UNEVEN: "A decision is for only one partner. Edit it, and say whether it is for all.",
}


class Shown(NamedTuple):
    """A row of the sheet beside the work."""

    number: int  # among the rows of the unit's first student
    entry: Entry
    place: Frame | None  # where its code is now
    is_stale: bool
    partner: str  # whose row it is, if not the student's own


def unit_screen(
    marking: Marking, view: View, unit: Unit, names: dict[str, str], hides: bool
) -> Data:
    course, first = marking.course, unit.students[0]
    reviewed = course.reviewed(first, marking.decisions_of(first))
    result = with_hidden_tests(reviewed.result)
    sharers = [course.credits[id].student for id in course.sharers(first)]
    hide: Callable[[str], str] = hider_for(result, sharers) if hides else str
    members = [_member(marking, view, unit, id) for id in unit.students]
    shown = _shown(marking, reviewed, first, names)
    answer = marking.likenesses.answers_of(course, first).get((view.criterion, view.number))
    for row in shown:
        is_anchored = row.place and row.place.line
        members[0]["rows"][row.number] |= {"stale": row.is_stale, "line": is_anchored or ""}
    if answer and answer.place:
        shown = [row for row in shown if row.place == answer.place]
    sources = {} if answer else {name: hide(text) for name, text in result.sources.items()}
    files, loose, on_lines = _highlighted(tuple(sources.items())), [], defaultdict(list)
    for row in shown:
        if row.place and 0 < row.place.line <= len(files.get(row.place.file, ())):
            on_lines[row.place.file, row.place.line].append(row)
        else:
            loose.append(row)
    shared = (one for one in mistakes(reviewed.result) if one.key == unit.key)
    context = {
        "result": result,
        "view": view,
        "answer": answer,
        "question": _question(answer, result.sources) if answer else "",
        "names": [names[id] for id in unit.students],
        "partners": [names[one.id] for one in sharers if one.id != first],
        "mistake": next(shared, None) if view.kind == "mistakes" else None,
        "files": files,
        "loose": loose,
        "on_lines": on_lines,
        "remarks": _remarks(result, view),
        "attention": [_IN_THE_APP.get(remark, remark) for remark in result.attention],
        "is_overridden": any(one.kind == "override" for one in result.adjustments),
        "hide": hide,
        "hides_names": hides,
        "tell": failures,
    }
    manual = [] if answer or view.kind == "mistakes" else to_mark(marking, first, view.criterion)
    most, titles = course.grading.rules.manual, course.grading.run.criteria
    return {
        "key": unit.key,
        "topic": unit.topic,
        "members": members,
        "manual": [{"id": id, "title": titles[id], "most": points(most[id])} for id in manual],
        "student": first,
        "fingerprint": course.history.work[first],
        "seen": digest_of_remarks(result.attention),
        "unsettled": bool(result.disputes) or result.in_conflict or result.status == "grader_error",
        **{part: template(f"mark_{part}.html").render(context) for part in _PARTS},
    }


@functools.lru_cache(maxsize=8)  # every save draws the same work again
def _highlighted(sources: tuple[tuple[str, str], ...]) -> dict[str, list[Line]]:
    return whole_files(dict(sources))


def _question(answer: WrittenAnswer, sources: Mapping[str, str]) -> str:
    """What their file has between the number and the answer."""
    if not answer.place:
        return ""
    lines = sources.get(answer.place.file, "").split("\n")[answer.place.line - 1 :]
    before, found, _ = "\n".join(lines).partition(answer.text.split("\n")[0])
    return before if found and len(before) > len("10. ") else ""


def cells_naming(marking: Marking, student: str) -> dict[str, str]:
    return cells_for(student, marking.course.credits[student].student.identity.name)


def _member(marking: Marking, view: View, unit: Unit, student: str) -> Data:
    course, place = marking.course, None
    if view.kind == "question":
        place = marking.likenesses.answers_of(course, student)[view.criterion, view.number].place
    elif view.kind == "mistakes" and (entry := course.credits[student].holder.entry):
        place = marking.likenesses.place_of_mistake(course, entry, unit.key)
    return {
        "who": cells_naming(marking, student),
        "place": {"file": place.file, "line": str(place.line or "")} if place else None,
        "has_partners": len(course.sharers(student)) > 1,
        "rows": [
            {
                "cells": whole_row(marking.sheet.table, entry.row, entry.cells),
                "action": "apply" if one.item else one.action,
                "criterion": one.item or one.criterion,
                "file": one.place.file if one.place else "",
                "line": (one.place and one.place.line) or "",
                "applies": one.student == student or one.shared or one.action == "done",
                "shared": one.shared,
                "proposed": one.proposed,
                "stale": course.history.has_work_changed(one),
            }
            for entry in marking.entries_of(student)
            if (one := entry.decision)
        ],
    }


def _shown(
    marking: Marking, reviewed: Reviewed, student: str, names: dict[str, str]
) -> list[Shown]:
    history, shown = reviewed.history, []
    for number, entry in enumerate(marking.entries_of(student)):
        if (one := entry.decision) and one.action != "done":
            place = one.place
            if place and (anchor := history.lost_anchor(one)):
                place = Frame(place.file, line_now(place, anchor, reviewed.result.sources))
            is_stale = history.is_outdated(one) or bool(history.score_change(one))
            partner = "" if one.student == student else names[one.student]
            shown.append(Shown(number, entry, place, is_stale, partner))
    return shown


def _remarks(result: SubmissionResult, view: View) -> dict[tuple[str, int], list[str]]:
    """What the automatic run says of each line."""
    remarks: dict[tuple[str, int], dict[str, None]] = defaultdict(dict)
    for part in result.criteria:
        if view.criterion in ("", part.id):
            for fault in part.findings:
                remarks[fault.file, fault.line][f"{fault.code} {fault.message}"] = None
    for part_, group, _ in failures.causes(result) if result.status == "graded" else ():
        if view.criterion in ("", part_.id) and group.problem.cause != "style":
            for at in group.problem.frames[-1:]:
                remarks[at.file, at.line][failures.in_brief(group.problem)] = None
    return {place: list(texts) for place, texts in remarks.items()}
