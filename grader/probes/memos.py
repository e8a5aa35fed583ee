"""Make a memoised function forget: warmed by an earlier test, it would never call itself."""

import functools
import gc
import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any

from grader.probes.outlines import attributes, closure_cells

BASE_CASES = 3  # a memo may be seeded with these, and they come first
BLANKS = (None, 0, -1)  # what a list that was made at full length is filled with
CACHED = type(functools.cache(abs))

IsStudents = Callable[[str], object]


def clear_caches(is_students: IsStudents) -> None:
    """Empty the student's `functools` caches, which is always safe."""
    for cache in caches_among(gc.get_objects(), is_students):
        cache.cache_clear()


def caches_among(objects: list[Any], is_students: IsStudents) -> list[Any]:
    caches = [one for one in objects if type(one) is CACHED]
    codes = (getattr(inspect.unwrap(cache), "__code__", None) for cache in caches)
    pairs = zip(caches, codes, strict=True)
    return [cache for cache, code in pairs if code and is_students(code.co_filename)]


def cut_back(memo: Any) -> None:
    if isinstance(memo, dict):
        for key in list(memo)[BASE_CASES:]:
            del memo[key]
    else:
        blank = [memo[-1]] if is_blank(memo[-1]) else []
        memo[BASE_CASES:] = blank * (len(memo) - BASE_CASES)


def set_memos_aside(is_students: IsStudents) -> Callable[[], None]:
    """Cut whatever could be a home-made memo back to its base cases; return the way to undo it."""
    saved = [(memo, memo.copy()) for memo in possible_memos(is_students)]
    for memo, _ in saved:
        cut_back(memo)

    def put_back() -> None:
        for memo, before in saved:
            memo.clear()
            (memo.update if isinstance(memo, dict) else memo.extend)(before)

    return put_back


def is_blank(item: object) -> bool:
    return type(item) in (int, type(None)) and item in BLANKS


def possible_memos(is_students: IsStudents) -> list[Any]:
    functions = (one for one in gc.get_objects() if type(one) is FunctionType)
    return memos_of(one for one in functions if is_students(one.__code__.co_filename))


def memos_of(functions: Iterable[FunctionType]) -> list[Any]:
    found = {}
    for function in functions:
        for holder in kept_by(function):
            own = [item for name, item in attributes(holder).items() if name[:2] != "__"]
            for value in (holder, *own):
                if isinstance(value, dict | list) and len(value) > BASE_CASES:
                    found[id(value)] = value
    return list(found.values())


def kept_by(function: FunctionType) -> Iterator[object]:
    """What a function can reach that outlives a call."""
    for name, value in function.__globals__.items():
        is_class_here = type(value) is type and value.__module__ == function.__module__
        is_made_here = type(value).__module__ == function.__module__
        if is_class_here or is_made_here or name in function.__code__.co_names:
            yield value
    yield from function.__defaults__ or ()
    yield from (function.__kwdefaults__ or {}).values()
    for cell in closure_cells(function):
        with suppress(ValueError):  # not assigned yet
            yield cell.cell_contents
