"""Look at the student's values without running their code."""

import inspect
from contextlib import suppress
from types import CellType, FrameType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any

SCALARS = (type(None), bool, int, float, str)
CONTAINERS = (list, tuple, set, frozenset, dict)
FEW = 8  # a container this small is a record or a flag, not the input
MOST_PLAIN_PARTS = 100_000


def plain_copy(values: list[Any]) -> list[Any] | None:
    """Their parts in a row, each with its type. None unless all of them are built-in data."""
    pending, row = list(values), []
    for value in pending:
        kind = type(value)
        if kind in CONTAINERS and len(pending) < MOST_PLAIN_PARTS:
            pending += value.items() if kind is dict else value
            row.append((kind, len(value)))
        elif kind in SCALARS or kind is bytes:
            row.append((kind, value))
        else:
            return None
    return row


def arguments(frame: FrameType) -> list[object]:
    code, values = frame.f_code, frame.f_locals
    count = code.co_argcount + code.co_kwonlyargcount + bool(code.co_flags & inspect.CO_VARARGS)
    return [values.get(name) for name in code.co_varnames[:count]]


def attributes(value: object) -> dict[str, object]:
    """An object's own attributes, read without running its `__getattr__`."""
    kind = type(value)
    if kind in SCALARS or kind in CONTAINERS or kind is ModuleType:
        return {}
    with suppress(AttributeError, TypeError):
        return dict(object.__getattribute__(value, "__dict__"))
    found = {}
    for name, slot in vars(kind).items() if "__slots__" in vars(kind) else ():
        if type(slot) is MemberDescriptorType:
            with suppress(AttributeError):
                found[name] = slot.__get__(value)
    return found


def closure_cells(function: FunctionType) -> list[CellType]:
    """Without the cell through which annotations see the dictionary of their class.

    Python caches what that dictionary holds, so a change made in it directly breaks the class.
    """
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return [cell for name, cell in cells if name != "__classdict__"]


def parts(value: object) -> list[object]:
    """A value and what it directly wraps, such as the tile in a student's own node."""
    if isinstance(value, tuple):
        return [value, *value] if len(value) <= FEW else [value]
    return [value, *attributes(value).values()]


def outline(value: Any) -> object:
    """What can be compared of a value between two runs."""
    if type(value) is int:
        return hash(value)
    if type(value) in SCALARS:
        return value
    return len(value) if isinstance(value, CONTAINERS) else type(value).__name__


def contents(value: Any) -> object:
    """An outline one step deeper, which shows a flag kept in a list or on an object."""
    if type(value) in (list, tuple, dict) and len(value) <= FEW:
        return [outline(item) for item in (value.values() if type(value) is dict else value)]
    return [outline(inner) for inner in attributes(value).values()] or outline(value)


def outer_state(frame: FrameType) -> dict[str, object]:
    """An outline of where an activation can leave an answer without returning it."""
    code, values, shared = frame.f_code, frame.f_locals, frame.f_globals
    state = {name: shared[name] for name in code.co_names if name in shared}
    state |= {name: values.get(name) for name in code.co_freevars}
    for position, value in enumerate(arguments(frame)):
        state[str(position)] = value
        state |= {f"{position}.{name}": inner for name, inner in attributes(value).items()}
    return {name: contents(value) for name, value in state.items()}
