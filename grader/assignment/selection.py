"""Which tests the names in a criterion's `only` mean."""

from collections.abc import Collection


def spellings(suite: str, test: str) -> set[str]:
    """Every name that selects a test such as "TestStack::test_push[3]" of this file."""
    bare, bracket, case = test.partition("[")
    parts = bare.split("::")
    whole = {test, *("::".join(parts[:end]) for end in range(1, len(parts) + 1))}
    short = {parts[-1], parts[-1] + bracket + case}
    return whole | short | {f"{suite}::{name}" for name in whole}


def is_selected(only: Collection[str], suite: str, test: str) -> bool:
    return not only or not spellings(suite, test).isdisjoint(only)


def selected_cases(only: Collection[str], suite: str, function: str) -> set[str]:
    """Those of a function's cases that are named one by one, such as "[3]"."""
    cases = {name[name.index("[") :] for name in only if "[" in name}
    return {case for case in cases if is_selected(only, suite, function + case)}


def within(suite: str, name: str) -> str | None:
    """The name without its file, or None if that is another file."""
    file, _, rest = name.partition("::")
    if not file.endswith(".py"):
        return name
    return rest if file == suite else None
