"""One screen of the marking app: the lists as data, and the work as HTML."""

import functools
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from grader.marking.anonymity import hider_for
from grader.marking.graded_class import Reviewed
from grader.marking.state import Marking
from grader.marking.views import Unit, View, in_order, to_mark, units_of, views_of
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
from grader.review.sheet import Entry
from grader.text.numbers import points
from grader.text.wording import one_line

Data = dict[str, Any]
_PARTS = ("work", "summary", "results")
_MOST_FAULTS = 50


class Asked(NamedTuple):
    view: str = ""
    unit: str = ""  # none, or one that is gone, means the first that is not done
    hides_names: bool = False


class Shown(NamedTuple):
    """A row of the sheet beside the work."""

    number: int  # among the rows of the unit's first student
    entry: Entry
    place: Frame | None  # where its code is now
    is_stale: bool
    partner: str  # whose row it is, if not the student's own


def screen_for(marking: Marking, asked: Asked) -> Data:
    views = views_of(marking)
    view = next((one for one in views if one.id == asked.view), views[0])
    if view.kind == "needs" and asked.unit in marking.course.credits:
        marking.course.reviewed(asked.unit, marking.decisions_of(asked.unit))  # it may be settled
    units = units_of(marking, view, hides_names=asked.hides_names)
    chosen = [one for one in units if one.key == asked.unit]
    unit = next(iter(chosen or [one for one in units if not one.is_done] or units), None)
    names = _names(marking, asked.hides_names)
    return {
        "version": marking.version,
        "marker": marking.marker,
        "views": [{"id": one.id, "title": one.title} for one in views],
        "view": {"id": view.id, "kind": view.kind, "criterion": view.criterion},
        "units": [[one.key, _label(one, names), one.is_done] for one in units],
        "unit": unit and _unit(marking, view, unit, names, asked.hides_names),
        "items": _items(marking),
        "problems": _problems(marking, asked.hides_names),
    }


def still_unmarked(marking: Marking, criterion: str) -> list[dict[str, str]]:
    """The rows that would give full marks to each of this marker's students who has none.

    One who left an answer out was in no group for it, so nobody has judged that yet.
    """
    likenesses, course = marking.likenesses, marking.course
    questions = len(likenesses.questions(course))
    view = View("", "", "criterion", criterion)
    full = points(marking.course.grading.rules.manual.get(criterion, 0))
    return [
        _who(marking, unit.key) | {"action": "mark", "criterion": criterion, "points": full}
        for unit in units_of(marking, view, hides_names=False)
        if not unit.is_done and to_mark(marking, unit.key, criterion)
        if len(likenesses.answers_of(course, unit.key)) == questions
        if ("mark", criterion) not in (one.subject for one in marking.decisions_of(unit.key))
    ]


def _label(unit: Unit, names: dict[str, str]) -> str:
    first, count = names[unit.students[0]], len(unit.students)
    return first if count == 1 else f"{count:,} alike: {first}"


def _names(marking: Marking, hides_names: bool) -> dict[str, str]:
    credits = marking.course.credits
    if hides_names:
        numbered = enumerate(in_order(marking, hides_names=True), 1)
        return dict.fromkeys(credits, "a partner") | {id: f"Student {n}" for n, id in numbered}
    names = {id: one_line(one.student.identity.name or id) for id, one in credits.items()}
    uses: dict[str, int] = defaultdict(int)
    for name in names.values():
        uses[name] += 1
    return {id: f"{name} ({id})" if uses[name] > 1 else name for id, name in names.items()}


def _unit(marking: Marking, view: View, unit: Unit, names: dict[str, str], hides: bool) -> Data:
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
        "seen": digest_of_remarks(result.attention),
        "unsettled": bool(result.disputes) or result.status == "grader_error",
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


def _who(marking: Marking, student: str) -> dict[str, str]:
    return cells_for(student, one_line(marking.course.credits[student].student.identity.name))


def _member(marking: Marking, view: View, unit: Unit, student: str) -> Data:
    course, place = marking.course, None
    if view.kind == "question":
        place = marking.likenesses.answers_of(course, student)[view.criterion, view.number].place
    elif view.kind == "mistakes" and (entry := course.credits[student].holder.entry):
        place = marking.likenesses.place_of_mistake(course, entry, unit.key)
    return {
        "who": _who(marking, student),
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


def _items(marking: Marking) -> list[Data]:
    saved = marking.sheet
    rows = {
        one.item: whole_row(saved.table, one.row, one.cells)
        for one in saved.sheet.entries
        if one.item and not one.is_proposed and not one.faults
    }
    uses: dict[str, set[str]] = defaultdict(set)
    for one in saved.sheet.decisions:
        uses[one.item].add(one.student)
    return [
        {**item._asdict(), "key": key, "points": points(item.points), "uses": len(uses[key])}
        | {"cells": rows.get(item)}
        for key, item in saved.sheet.items.items()
    ]


def _problems(marking: Marking, hides_names: bool) -> list[Data]:
    """Faulty rows, and items on which two markers disagree."""
    saved = marking.sheet
    return [
        {
            "line": one.row.line,
            "cells": whole_row(saved.table, one.row, one.cells),
            "who": "" if hides_names else one.cells["name"] or one.cells["id"],
            "faults": one.faults,
        }
        for one in saved.sheet.entries
        if one.faults or (one.item and one.is_proposed)
    ][:_MOST_FAULTS]
