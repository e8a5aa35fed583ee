"""Rubric items: a comment with its points, written once and applied by its id."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from grader.assignment.rubric_items import RubricItem
from grader.results import Points, total

ItemAction = Literal["deduct", "add", "comment"]


class Item(NamedTuple):
    id: str
    action: ItemAction
    points: Points
    reason: str
    contested: bool = False  # another marker proposes something else for it


Items = dict[str, Item]  # by the id in lower case


def listed_items(listed: Iterable[RubricItem]) -> Items:
    items = {}
    for one in listed:
        action: ItemAction = "deduct" if one.deduct else "add" if one.add else "comment"
        id = one.id.strip()
        items[id.casefold()] = Item(id, action, total([one.deduct + one.add]), one.reason.strip())
    return items
