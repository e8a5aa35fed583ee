"""Turn one row of the sheet into a decision, or say all that is wrong with it."""

import functools
from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any, NamedTuple, get_args

from msgspec.structs import replace

from grader.errors import InputError
from grader.results import Frame
from grader.review.cells import read_hours, read_number, read_tick, read_time
from grader.review.decisions import MARKED_TOGETHER, Action, Decision, Rules
from grader.review.items import Item
from grader.text.notebook_names import (
    cell_name,
    is_notebook,
    notebook_name,
    python_name,
    split_cell_name,
)
from grader.text.tables import header_key
from grader.text.wording import did_you_mean, listed

Cells = Mapping[str, str]  # trimmed, by column
Fields = dict[str, Any]  # some of a Decision's

_TYPED = ("points", "reason", "file", "line", "when")
_ACTIONS: dict[str, Action] = {
    **{action: action for action in get_args(Action)},
    "deduction": "deduct",
    "addition": "add",
    "extension": "extend",
    "excused": "excuse",
}
_USES: dict[Action, tuple[str, ...]] = {
    "deduct": ("criterion", "points", "file", "line"),
    "add": ("criterion", "points", "file", "line"),
    "comment": ("criterion", "file", "line"),
    "mark": ("criterion", "points", "file", "line"),
    "override": ("points",),
    "extend": ("when",),
    "excuse": (),
    "received": ("when",),
    "done": ("criterion",),
}
APPLY, ITEM, PROPOSED = "apply", "item", "proposed"


class Spelling(NamedTuple):
    """The words of a cell such as "proposed item deduct"."""

    action: str
    defines_item: bool
    is_proposed: bool


@functools.lru_cache(maxsize=256)
def split_action(cell: str) -> Spelling:
    whole = header_key(cell)
    rest = whole.removeprefix(PROPOSED)
    return Spelling(rest.removeprefix(ITEM), rest.startswith(ITEM), rest != whole)


def is_blank(cells: Cells) -> bool:
    """Nothing is decided here, as in the rows that the grader writes."""
    is_waiting = header_key(cells["action"]) in ("", "deduct", "deduction", "mark", "comment")
    return is_waiting and not any(cells[column] for column in _TYPED)


def read_row(
    student: str, cells: Cells, rules: Rules, faults: list[str], items: Mapping[str, Item] = {}
) -> Decision | None:
    spelling = split_action(cells["action"])
    if spelling.action == APPLY:
        decision = _applied(student, cells, rules, faults, items)
    elif action := _ACTIONS.get(spelling.action):
        decision = _decision(student, action, cells, rules, faults)
    else:
        shown = repr(cells["action"]) if cells["action"] else "empty"
        faults.append(f"`action` is {shown}. Choose from {listed([*get_args(Action), APPLY], 20)}.")
        return None
    return replace(decision, proposed=True) if decision and spelling.is_proposed else decision


def read_item(cells: Cells, rules: Rules, faults: list[str]) -> Item | None:
    """From a row such as "item deduct", which names no student."""
    action = _ACTIONS.get(split_action(cells["action"]).action)
    if action != "deduct" and action != "add" and action != "comment":
        faults.append("an item's `action` is item deduct, item add or item comment.")
        return None
    faults += [
        f"`{column}` has no meaning for an item. Empty it, and give the student an `apply` row."
        for column in ("id", "file", "line")
        if cells[column]
    ]
    if not cells["criterion"]:
        faults.append("`criterion` is empty. Give the item a short id there.")
    decision = None if faults else _decision("", action, cells, rules, faults)
    return Item(cells["criterion"], action, decision.points, decision.reason) if decision else None


def _applied(
    student: str, cells: Cells, rules: Rules, faults: list[str], items: Mapping[str, Item]
) -> Decision | None:
    if not (item := items.get(cells["criterion"].casefold())):
        ids = [one.id for one in items.values()]
        remedy = f"The items are {listed(ids)}." if ids else "Add one, or use deduct."
        faults.append(f"there is no rubric item {cells['criterion']!r}. {remedy}")
    elif cells["points"] or cells["reason"]:
        faults.append("the item gives `points` and `reason`. Empty them, or use deduct.")
    else:
        said = {**cells, "reason": item.reason}
        if decision := _decision(student, "comment", said, rules, faults):
            decision = replace(decision, contested=item.contested)
            return replace(
                decision, action=item.action, points=item.points, item=item.id.casefold()
            )
    return None


def _decision(
    student: str, action: Action, cells: Cells, rules: Rules, faults: list[str]
) -> Decision | None:
    found = list(_misplaced(action, cells))
    fields: Fields = {}
    for part in _PARTS:
        try:
            fields |= part(action, cells, rules)
        except InputError as error:
            found.append(str(error))
    faults += found
    if found:
        return None
    return Decision(student=student, action=action, checked=cells["checked"], **fields)


def _misplaced(action: Action, cells: Cells) -> Iterator[str]:
    for column in ("criterion", "points", "file", "line", "when"):
        if cells[column] and column not in _USES[action]:
            yield f"`{column}` has no meaning for {action}. Empty it, or change `action`."


def _reason(action: Action, cells: Cells, rules: Rules) -> Fields:
    if not cells["reason"] and action in ("deduct", "add", "comment", "override"):
        raise InputError(f"`reason` is empty, and {action} needs one. The student will see it.")
    return {"reason": cells["reason"]}


def _points(action: Action, cells: Cells, rules: Rules) -> Fields:
    if "points" not in _USES[action]:
        return {"criterion": cells["criterion"].casefold()} if action == "done" else {}
    if action in ("deduct", "add") and not cells["points"]:
        raise InputError("`points` is empty. Give the points, or change `action` to comment.")
    criterion = _criterion(cells["criterion"], rules) if action == "mark" else ""
    most = rules.manual.get(criterion, rules.highest)
    points = read_number(cells["points"], "points", most)
    if action == "deduct":
        if cells["points"].startswith("+"):
            raise InputError("a deduction cannot add points. To raise a score, use add.")
        points = abs(points)  # people write both 5 and -5
    is_override = action == "override"
    if points < 0 or (points > most and not (is_override and rules.extra_is_open)):
        more = " To give more than that, use add." if is_override and points > 0 else ""
        raise InputError(f"`points` is {cells['points']}. Give a number from 0 to {most}.{more}")
    # But for a mark, the criterion is only a label, which tells two like rows apart.
    return {"points": points, "criterion": criterion or cells["criterion"]}


def _criterion(cell: str, rules: Rules) -> str:
    if not rules.manual:
        raise InputError("the assignment has no manual criterion to mark. Use deduct or override.")
    fitting = [one for one in rules.manual if cell.casefold() in ("", one.casefold())]
    if len(fitting) != 1:
        shown = repr(cell) if cell else "empty"
        raise InputError(f"`criterion` is {shown}. The manual ones are: {listed(rules.manual)}.")
    return fitting[0]


def _place(action: Action, cells: Cells, rules: Rules) -> Fields:
    if "file" not in _USES[action] or not (cells["file"] or cells["line"]):
        return {}
    line = read_number(cells["line"], "line", 999) if cells["line"] else 0
    if cells["line"] and (line < 1 or not isinstance(line, int)):
        raise InputError(f"`line` is {cells['line']!r}. Give a whole number from 1.")
    name, cell = split_cell_name(cells["file"])
    file = _file(name if name in rules.files else python_name(name), rules.files)
    if is_notebook(name) and file.endswith(".py"):
        if line and not cell:
            raise InputError(f"`file` needs the cell of that line, as in {cell_name(name, 3)!r}.")
        file = cell_name(notebook_name(file), cell) if cell else notebook_name(file)
    return {"place": Frame(file, int(line))}


@functools.lru_cache(maxsize=256)
def _file(cell: str, files: tuple[str, ...]) -> str:
    parts = PurePosixPath(cell.replace("\\", "/").casefold()).parts
    ends = {file: PurePosixPath(file.casefold()).parts for file in files}
    fitting = [file for file, end in ends.items() if end == parts] or [
        file for file, end in ends.items() if not parts or end[-len(parts) :] == parts
    ]
    if len(fitting) == 1:
        return fitting[0]
    remedy = did_you_mean(cell, files, f"The files are {listed(files)}.", str)
    raise InputError(f"`file` is {repr(cell) if cell else 'empty'}. {remedy}")


def _when(action: Action, cells: Cells, rules: Rules) -> Fields:
    if "when" not in _USES[action]:
        return {}
    if action == "extend" and (hours := read_hours(cells["when"])):
        return {"hours": hours}
    return {"time": read_time(cells["when"], needs_clock=action == "received")}


def _partners(action: Action, cells: Cells, rules: Rules) -> Fields:
    # A mark and the time of receipt are facts about the work, whoever's row holds them.
    shared = read_tick(cells["partners"], "partners") or action in ("mark", "received")
    return {"shared": shared, "alone": bool(cells["partners"]) and not shared}


def _together(action: Action, cells: Cells, rules: Rules) -> Fields:
    return {"together": read_tick(cells.get(MARKED_TOGETHER, ""), MARKED_TOGETHER)}


_PARTS: tuple[Callable[[Action, Cells, Rules], Fields], ...] = (
    _points,
    _reason,
    _place,
    _when,
    _partners,
    _together,
)
