"""One screen of the marking app, with its lists of students, rubric items and faulty rows."""

from collections import Counter, defaultdict
from typing import NamedTuple

from grader.marking.state import Marking
from grader.marking.unit_screen import Data, cells_naming, unit_screen
from grader.marking.views import Unit, View, in_order, is_done, to_mark, units_of, views_of
from grader.review.editing import whole_row
from grader.text.numbers import points
from grader.text.wording import one_line, printable

_MOST_FAULTS = 50


class Asked(NamedTuple):
    view: str = ""
    unit: str = ""  # none, or one that is gone, means the first that is not done
    hides_names: bool = False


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
        "title": printable(marking.course.grading.run.title),
        "marker": marking.marker,
        "views": [{"id": one.id, "title": one.title} for one in views],
        "view": {"id": view.id, "kind": view.kind, "criterion": view.criterion},
        "units": [[one.key, _label(one, names), one.is_done] for one in units],
        "unit": unit and unit_screen(marking, view, unit, names, asked.hides_names),
        "items": _items(marking),
        "problems": _problems(marking, asked.hides_names),
    }


def still_unmarked(marking: Marking, criterion: str) -> list[dict[str, str]]:
    """The rows that give full marks to those who have none, and whose answers are all done."""
    view = View("", "", "criterion", criterion)
    full = points(marking.course.grading.rules.manual.get(criterion, 0))
    questions = [one for one in views_of(marking) if one.kind == "question"]
    return [
        cells_naming(marking, unit.key) | {"action": "mark", "criterion": criterion, "points": full}
        for unit in (units_of(marking, view, hides_names=False) if questions else ())
        if not unit.is_done and to_mark(marking, unit.key, criterion)
        if all(is_done(marking, unit.key, one.id.casefold()) for one in questions)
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
    uses = Counter(names.values())
    return {id: f"{name} ({id})" if uses[name] > 1 else name for id, name in names.items()}


def _items(marking: Marking) -> list[Data]:
    saved = marking.sheet
    rows = {
        one.item.id.casefold(): whole_row(saved.table, one.row, one.cells)
        for one in saved.sheet.entries
        if one.item and not one.is_proposed and not one.faults
    }
    uses: dict[str, set[str]] = defaultdict(set)
    for one in saved.sheet.decisions:
        uses[one.item].add(one.student)
    return [
        {**item._asdict(), "key": key, "points": points(item.points), "uses": len(uses[key])}
        | {"cells": rows.get(key)}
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
