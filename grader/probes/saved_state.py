"""Save what the student's code keeps between calls, so that a trial run can be undone."""

import operator
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from types import CellType, FunctionType
from typing import Any

from grader.probes.outlines import SCALARS, attributes, closure_cells

MOST_ITEMS = 300_000
MUTABLE = (dict, list, set, deque, bytearray)


class TooMuchState(Exception):
    pass


class SavedState:
    def __init__(self, functions: list[FunctionType], everything: Iterable[object]) -> None:
        """`functions` are the student's. Their classes and objects are found in `everything`."""
        modules = {function.__module__ for function in functions}
        self._classes = {
            id(cls): cls
            for cls in everything
            if issubclass(type(cls), type) and vars(cls).get("__module__") in modules
        }
        self.objects = {id(one): one for one in everything if id(type(one)) in self._classes}
        self._saved: dict[int, tuple[Any, Any]] = {}
        pending: list[Any] = [*self._classes.values(), *self.objects.values()]
        for function in functions:
            pending += [function.__globals__, vars(function), function.__kwdefaults__]
            pending += [*(function.__defaults__ or ()), *closure_cells(function)]
        for holder in pending:
            if type(holder) not in SCALARS and id(holder) not in self._saved:
                held = self._held_by(holder)
                self._saved[id(holder)] = holder, held
                if type(held) is dict:
                    pending += [held[name] for name in held if not _is_pythons(name)]
                elif held:
                    pending += held
            if len(pending) > MOST_ITEMS:
                raise TooMuchState

    def __contains__(self, holder: object) -> bool:
        return id(holder) in self._saved

    def restore(self) -> None:
        for holder, held in self._saved.values():
            if held is not None and not _is_same(held, now := self._held_by(holder)):
                self._put_back(holder, held, now)

    def _held_by(self, holder: Any) -> dict[Any, Any] | list[Any] | None:
        cls = type(holder)
        if issubclass(cls, dict):
            return dict(dict.items(holder))
        if cls in (tuple, *MUTABLE):
            return list(holder)
        if cls is CellType:
            with suppress(ValueError):  # not assigned yet
                return [holder.cell_contents]
        if id(holder) in self._classes:
            return dict(vars(holder))
        return attributes(holder) if id(holder) in self.objects else None

    def _put_back(self, holder: Any, held: Any, now: Any) -> None:
        if type(holder) is CellType:
            holder.cell_contents = held[0]
        elif isinstance(holder, MUTABLE):
            holder.clear()
            (holder.update if isinstance(holder, dict | set) else holder.extend)(held)
        else:
            base: Any = type if id(holder) in self._classes else object
            for name in now.keys() - held.keys():
                base.__delattr__(holder, name)
            for name, value in held.items():
                if name not in now or now[name] is not value:
                    base.__setattr__(holder, name, value)


def _is_pythons(name: object) -> bool:
    return type(name) is str and name.startswith("__") and name.endswith("__")


def _is_same(before: Any, now: Any) -> bool:
    """By identity, since comparing could run the student's code."""
    if type(before) is dict:
        before, now = [*before, *before.values()], [*now, *now.values()]
    return len(before) == len(now or ()) and all(map(operator.is_, before, now or ()))
