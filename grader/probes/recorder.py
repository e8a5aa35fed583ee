"""Record the student's calls, for a replay."""

import dis
import functools
import sys
import threading
from collections.abc import Iterable
from enum import Enum
from types import FrameType
from typing import Any

from grader.probes.outlines import arguments
from grader.probes.tracebacks import COMPREHENSIONS
from grader.probes.tracer import RESUMABLE, StudentFile, code_of

MOST_EVENTS = 2000  # of code that is known to run away
MOST_EVENTS_IN_ALL = 50_000
MOST_LINES = 200_000  # in a row with no event: a loop that calls nothing
MOST_ITEMS = 12
MOST_ARGUMENTS = 8
LONGEST_VALUE = 60
PLAIN = (type(None), bool, int, float, str)


class Recorder:
    def __init__(
        self,
        watch: Iterable[object],
        student_file: StudentFile,
        stop: bool,
        most: int = MOST_EVENTS,
    ) -> None:
        """With `stop`, the code is interrupted once the recording is full."""
        self._watched = {code_of(function) for function in watch}
        self._student_file = functools.cache(student_file)
        self._stop, self._most = stop, most
        self._events: list[tuple[Any, ...]] = []
        self._open: dict[FrameType, tuple[int, tuple[str, ...]]] = {}  # depth and arguments
        self._lines = 0
        self._full = False

    def start(self) -> None:
        self._previous = sys.gettrace(), threading.gettrace()
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)

    def stop(self) -> tuple[tuple[tuple[Any, ...], ...], bool]:
        """The events as plain data in the order of `testing.Event`, and whether there were more."""
        sys.settrace(self._previous[0])
        threading.settrace(self._previous[1])
        return tuple(self._events), self._full

    def _on_call(self, frame: FrameType, event: str, value: object) -> Any:
        code = frame.f_code
        if self._full:
            return None
        if code in self._watched:
            if frame.f_back is None or not self._student_file(frame.f_back.f_code.co_filename):
                return None
            self._open[frame] = self._depth_at(frame.f_back), self._arguments(frame)
        elif not self._student_file(code.co_filename):
            return None
        elif code.co_name not in COMPREHENSIONS:
            is_resumed = frame in self._open
            depth = self._depth_at(frame.f_back) + 1
            self._open[frame] = depth, self._arguments(frame)
            if not is_resumed:
                self._note("call", frame, frame, depth)
        return self._inside

    def _inside(self, frame: FrameType, event: str, value: object) -> Any:
        if self._full:
            return None
        if event == "line":
            self._lines += 1
            if self._lines > MOST_LINES and self._stop:
                self._note("loop", frame, frame, self._depth_at(frame))
                self._end()
        elif event == "return" and frame in self._open and not frame.f_code.co_flags & RESUMABLE:
            self._leave(frame, value)
        return self._inside

    def _leave(self, frame: FrameType, value: object) -> None:
        depth, _ = self._open[frame]
        returned = dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")
        result = self._shown(value) if returned else None
        if frame.f_code in self._watched:
            self._note("use", frame, frame.f_back or frame, depth, result)
        else:
            self._note("return", frame, frame, depth - 1, result)
        del self._open[frame]

    def _note(
        self, kind: str, called: FrameType, at: FrameType, depth: int, result: str | None = None
    ) -> None:
        self._lines = 0
        if len(self._events) >= self._most:
            self._end()
            return
        file = self._student_file(at.f_code.co_filename) or ""
        given = self._open[called][1] if called in self._open else ()
        self._events.append(
            (kind, called.f_code.co_name, given, result, depth, file, at.f_lineno or 0)
        )

    def _end(self) -> None:
        self._full = True
        sys.settrace(None)
        if self._stop:
            raise RuntimeError("The recording is full.")

    def _depth_at(self, frame: FrameType | None) -> int:
        while frame is not None and frame not in self._open:
            frame = frame.f_back
        return self._open[frame][0] if frame else 0

    def _arguments(self, frame: FrameType) -> tuple[str, ...]:
        is_method = frame.f_code.co_argcount > 0 and frame.f_code.co_varnames[0] in ("self", "cls")
        return tuple(map(self._shown, arguments(frame)[is_method:][:MOST_ARGUMENTS]))

    def _shown(self, value: Any, levels: int = 2) -> str:
        """Like `repr`, but without running the student's own, which could change the walk."""
        kind = type(value)
        if issubclass(kind, Enum):
            return f"{kind.__name__}.{vars(value).get('_name_')}"[:LONGEST_VALUE]
        code = getattr(kind.__repr__, "__code__", None)
        is_provided = code is not None and not self._student_file(code.co_filename)
        try:
            if kind in PLAIN or is_provided:
                return repr(value)[:LONGEST_VALUE]
            if kind in (list, tuple, set, frozenset, dict):
                return self._shown_items(value, levels)
        except Exception:  # half built, or a number too long to write
            pass
        return f"<{kind.__name__}>"[:LONGEST_VALUE]

    def _shown_items(self, container: Any, levels: int) -> str:
        kind, shown = type(container), functools.partial(self._shown, levels=levels - 1)
        if not container:
            return repr(container)
        if levels and len(container) <= MOST_ITEMS:
            pairs = container.items() if kind is dict else ()
            items = [f"{shown(key)}: {shown(item)}" for key, item in pairs]
            left, right = "[]" if kind is list else "()" if kind is tuple else "{}"
            text = f"{left}{', '.join(items or map(shown, container))}{right}"
            if len(text) <= LONGEST_VALUE:
                return text
        return f"<{kind.__name__} of {len(container)}>"
