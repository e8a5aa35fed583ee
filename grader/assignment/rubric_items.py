"""The `[[rubric_items]]` of `assignment.toml`: comments that a marker applies by a key."""

from collections.abc import Sequence

from grader.assignment.criteria import NotNegative, SettingsTable
from grader.errors import InputError


class RubricItem(SettingsTable, kw_only=True, frozen=True):
    id: str
    reason: str
    deduct: NotNegative = 0
    add: NotNegative = 0


def check_rubric_items(items: Sequence[RubricItem]) -> None:
    seen = set()
    for item in items:
        if not item.id.strip() or not item.reason.strip():
            raise InputError("Each of `rubric_items` needs an `id`, and a `reason` for students.")
        if item.deduct and item.add:
            raise InputError(f"The rubric item {item.id!r} has both `deduct` and `add`. Keep one.")
        if item.id.strip().casefold() in seen:
            raise InputError(f"Two rubric items have the id {item.id!r}. Change one.")
        seen.add(item.id.strip().casefold())
