"""A value's `repr`, a piece at a time. A few kilobytes of shared parts can spell out gigabytes."""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable, Iterator
from types import MappingProxyType, SimpleNamespace
from typing import Any

LONGEST_REPR = 1_000_000
BRACKETS: dict[type, str] = {list: "[]", tuple: "()", dict: "{}", set: "{}"}
# How these are written differs between Pythons, so a long one is written by what it holds.
WRAPPERS: dict[type, Any] = {
    **dict.fromkeys((deque, type({}.keys()), type({}.values()), type({}.items())), list),
    **dict.fromkeys((Counter, OrderedDict, defaultdict, MappingProxyType), dict),
    frozenset: list,
    SimpleNamespace: vars,
}


def pieces(value: Any, inside: tuple[int, ...] = ()) -> Iterator[str]:
    cls = type(value)
    if cls in WRAPPERS:
        yield from wrapper_pieces(value, inside)
    elif cls not in BRACKETS or not value:
        yield repr(value)
    elif id(value) in inside:
        yield "...".join(BRACKETS[cls])
    else:
        inside = (*inside, id(value))
        yield BRACKETS[cls][0]
        for number, item in enumerate(list(value.items() if cls is dict else value)):
            if number:
                yield ", "
            if cls is dict:
                yield from pieces(item[0], inside)
                yield ": "
            yield from pieces(item[1] if cls is dict else item, inside)
        yield ",)" if cls is tuple and len(value) == 1 else BRACKETS[cls][1]


def wrapper_pieces(value: object, inside: tuple[int, ...]) -> Iterator[str]:
    if id(value) in inside:
        yield "..."
        return
    contents = pieces(WRAPPERS[type(value)](value), (*inside, id(value)))
    start = take(contents, LONGEST_REPR)
    if len(start) < LONGEST_REPR:
        yield repr(value)
    else:
        yield f"{type(value).__name__}({start}"
        yield from contents
        yield ")"


def take(parts: Iterable[str], size: int) -> str:
    """The next pieces, until they come to `size` characters or more."""
    taken = []
    for part in parts:
        taken.append(part)
        size -= len(part)
        if size <= 0:
            break
    return "".join(taken)
