"""Run the student's code with its recursion switched off, and count the turns of its loops."""

import builtins
import functools
import gc
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from traceback import walk_stack
from types import CodeType, FrameType, FunctionType
from typing import Any, Literal, NoReturn

from grader.probes import rewriting
from grader.probes.memos import caches_among, cut_back, memos_of
from grader.probes.outlines import FEW, arguments, plain_copy
from grader.probes.saved_state import SavedState
from grader.probes.tracebacks import Place
from grader.probes.tracer import StudentFile

MOST_TURNS = 200_000  # without its recursion, a loop may never end

# What a function returns while it is switched off.
StandIn = Literal["true", "false", "none", "empty", "unusable"]


class Unusable:
    """Code that does anything with this, but print it, drop it or hand it on, fails."""

    def _refuse(self, *others: object) -> NoReturn:
        raise TypeError("The recursion is switched off.")

    __bool__ = __eq__ = __hash__ = _refuse


STAND_INS = {"true": True, "false": False, "none": None, "unusable": Unusable()}


class KnockOut:
    """From when it is made until it is closed, the student's functions have other code."""

    def __init__(self, cycles: Sequence[Sequence[Place]], student_file: StudentFile) -> None:
        self._student_file = functools.cache(student_file)
        everything = gc.get_objects()
        functions = [one for one in everything if type(one) is FunctionType]
        functions = [one for one in functions if self._student_file(one.__code__.co_filename)]
        self._loops: list[rewriting.Loop] = []
        new_code = self._rewrite({one.__code__.co_filename for one in functions}, cycles)
        self._state = SavedState(functions, everything)
        self._caches = caches_among(everything, self._student_file)
        # What the recursion left in a memo could stand in for it. A short table is no memo.
        self._memos = [one for one in memos_of(functions) if len(one) > FEW and one in self._state]
        self._old_code = {one: one.__code__ for one in functions if one.__code__ in new_code}
        vars(builtins)[rewriting.HOOK] = self
        for function, code in self._old_code.items():
            function.__code__ = new_code[code]

    def _rewrite(
        self, paths: set[str], cycles: Sequence[Sequence[Place]]
    ) -> dict[CodeType, CodeType]:
        names = {self._student_file(path) or "": path for path in sorted(paths)}
        files = {name: rewriting.SourceFile(path, name) for name, path in names.items()}
        wrappers = {one for file in files.values() for one in file.wrappers}
        places = (place for cycle in cycles for place in cycle)
        switched = [one for place in places for one in files[place[0]].functions_at(place)]
        # A decorator's wrapper also serves functions that are no part of the recursion.
        switched = [one for one in switched if one not in wrappers] or switched
        self._wrappers = {rewriting.name_of(one) for one in wrappers.difference(switched)}
        self._only_returns = rewriting.only_return(switched)
        self._prints = rewriting.do_print(switched)
        rewritten = (file.rewrite(set(switched), self._loops) for file in files.values())
        return {old: new for codes in rewritten for old, new in codes.items()}

    def start(self, stand_in: StandIn) -> None:
        for memo in self._memos:
            cut_back(memo)
        self._clear_caches()
        self._stand_in, self._thread = stand_in, threading.get_ident()
        self._times_off = self._turns = 0
        self._run_lengths: dict[int, int] = {}
        self._longest = (0, 0)  # the most turns that a loop made in one go, and its number
        self._entries: list[list[object]] = []  # the arguments of each call from outside
        self._returned: object = None
        self._previous_profile = sys.getprofile()
        if stand_in == "unusable":
            sys.setprofile(self._note_entries)

    def stop(self) -> dict[str, Any]:
        """Undo the run, and describe it in the shape of `idle_recursion.Trial`."""
        sys.setprofile(self._previous_profile)
        given = [one for entry in self._entries for one in entry]
        trial = {
            "times_off": self._times_off,
            "ran_away": self._turns > MOST_TURNS,
            "turns": self._longest[0],
            "loop": self._loops[self._longest[1]] if self._longest[0] else None,
            "only_returns": self._only_returns,
            "reuses_objects": any(id(one) in self._state.objects for one in given),
            "is_function_of_data": self._is_function_of_data(given),
            "is_worked_out": _is_worked_out(self._returned, given),
        }
        self._state.restore()
        self._clear_caches()
        return trial

    def close(self) -> None:
        for function, code in self._old_code.items():
            function.__code__ = code
        del vars(builtins)[rewriting.HOOK]

    def _clear_caches(self) -> None:
        for cache in self._caches:
            cache.cache_clear()

    def _is_function_of_data(self, given: list[object]) -> bool:
        is_plain = plain_copy([self._returned, *given]) is not None
        return len(self._entries) == 1 and is_plain and not self._prints

    def _note_entries(self, frame: FrameType, event: str, value: object) -> None:
        if event in ("call", "return") and self._is_students(frame) and self._is_outermost(frame):
            if event == "call":
                self._entries.append(arguments(frame))
            else:
                self._returned = value

    def _is_students(self, frame: FrameType) -> bool:
        code = frame.f_code
        return code.co_name not in self._wrappers and bool(self._student_file(code.co_filename))

    def _is_outermost(self, frame: FrameType) -> bool:
        callers = (caller for caller, _ in walk_stack(frame) if caller is not frame)
        return threading.get_ident() == self._thread and not any(map(self._is_students, callers))

    # The rewritten code calls what follows.

    def is_off(self) -> bool:
        """The call that the test itself makes has to run."""
        is_off = not self._is_outermost(sys._getframe(1))
        self._times_off += is_off
        return is_off

    def stand_in(self) -> object:
        return [] if self._stand_in == "empty" else STAND_INS[self._stand_in]

    def begin(self, loop: int) -> None:
        self._run_lengths[loop] = 0

    def turn(self, loop: int) -> bool:
        """Ends the loop by its own condition if it can, since an exception could be caught."""
        self._turns += 1
        length = self._run_lengths[loop] = self._run_lengths.get(loop, 0) + 1
        if length >= self._longest[0]:
            self._longest = length, loop
        return self._turns <= MOST_TURNS

    def over(self, loop: int, items: Iterable[Any]) -> Iterator[Any]:
        self.begin(loop)
        for item in items:
            if not self.turn(loop):
                return
            yield item


def _is_worked_out(answer: object, given: list[object]) -> bool:
    """Whether it is no default and no piece of the input, which could be right by luck."""
    if plain_copy([answer, *given]) is None:
        return False
    if not answer or answer in (1, -1):
        return False
    pending: list[Any] = list(given)
    for piece in pending:
        if piece == answer or (type(piece) is type(answer) is str and str(answer) in piece):
            return False
        if type(piece) in (list, tuple, set, frozenset, dict):
            pending += [*piece, *(piece.values() if type(piece) is dict else ())]
    return True
