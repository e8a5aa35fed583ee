"""Follow the student's calls through one run.

An activation is one call of a student function. Its level is the number of times that its
function is on the stack, so a level above 1 means recursion, direct or not.
"""

import dis
import functools
import inspect
import sys
import threading
import zlib
from collections.abc import Callable, Iterable
from types import CodeType, FrameType
from typing import Any, Literal

from grader.probes.memos import clear_caches, set_memos_aside
from grader.probes.outlines import FEW, SCALARS, arguments, outer_state, outline, parts

MOST_RECORDS = 5000
LONGEST_RESULT = 100
RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
RAISING = (dis.opmap["RAISE_VARARGS"], dis.opmap["RERAISE"])

# Maps the file name of a code object to the student's own name for it, or to None.
StudentFile = Callable[[str], str | None]
# "quick" notes only who makes the watched calls, which settles most solutions.
Method = Literal["quick", "in detail", "without memos"]


class Activation:
    __slots__ = ("code", "frame", "handed", "level", "root", "state", "touched")

    def __init__(self, frame: FrameType, level: int) -> None:
        self.frame = frame
        self.code = frame.f_code
        self.level = level
        self.root = 0  # numbers the outermost call of the recursion that it is part of
        self.touched: set[int] = set()  # what its watched calls were about
        self.handed: list[object] = []  # its arguments, and what they wrap
        self.state: dict[str, object] = {}


class Stack:
    """The student's activations in one thread, on top of those that started the thread."""

    def __init__(self, below: "Stack | None" = None) -> None:
        self.calls: list[Activation] = list(below.calls) if below else []
        self.counts: dict[CodeType, int] = dict(below.counts) if below else {}


class Tracer:
    def __init__(self, watch: Iterable[object], student_file: StudentFile) -> None:
        self._watched = {code_of(function) for function in watch}
        self._student_file = functools.cache(student_file)
        self._subjects: dict[object, int] = {}
        self._keep_alive: list[object] = []  # so that no id() is used twice
        self._recursive: list[Activation] = []
        self._suspended: dict[FrameType, Activation] = {}
        self._cycles: dict[CodeType, tuple[int, list[tuple[str, int, str]]]] = {}
        self._entries: dict[CodeType, str] = {}
        self._checksums: dict[CodeType, int] = {}
        self._first_ends: dict[CodeType, tuple[object, set[str]]] = {}
        self._results: dict[CodeType, set[str]] = {}
        self._roots: dict[Activation, int] = {}
        self._local = threading.local()

    def start(self, method: Method) -> None:
        self._in_detail = method != "quick" and bool(self._watched)
        without_memos = method == "without memos"
        clear_caches(self._student_file)
        self._put_memos_back = set_memos_aside(self._student_file) if without_memos else None
        self._start_thread = start_thread = threading.Thread.start

        def start_on_this_stack(thread: threading.Thread) -> None:
            vars(thread)["_traced_stack"] = Stack(self._stack())
            start_thread(thread)

        threading.Thread.start = start_on_this_stack  # type: ignore[assignment]
        self._previous_trace = sys.gettrace()
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)

    def stop(self) -> dict[str, Any]:
        """End the trace, and return it as plain data in the shape of `recursion_verdict.Trace`."""
        sys.settrace(self._previous_trace)
        threading.settrace(None)
        threading.Thread.start = self._start_thread  # type: ignore[method-assign]
        if self._put_memos_back:
            self._put_memos_back()
        numbers = {code: number for number, code in enumerate(self._cycles)}
        return {
            "subjects": len(self._subjects),
            "functions": [
                {
                    "depth": depth,
                    "cycle": cycle,
                    "entry": self._entries.get(code, ""),
                    "checksum": self._checksums.get(code, 0),
                    "results": tuple(self._results.get(code, ())),
                }
                for code, (depth, cycle) in self._cycles.items()
            ],
            "activations": [
                (numbers[call.code], call.root, call.level, tuple(call.touched), handed)
                for call in self._recursive[:MOST_RECORDS]
                if call.code in numbers and ((handed := self._subjects_among(call)) or call.touched)
            ],
        }

    def _subjects_among(self, call: Activation) -> tuple[int, ...]:
        """Asked at the end, since a recursion may collect what is looked at only later."""
        # A whole number stands for a thing if it is its id().
        keys = {part if type(part) is int else id(part) for part in call.handed}
        return tuple(self._subjects[key] for key in keys if key in self._subjects)

    def _stack(self) -> Stack:
        try:
            stack: Stack = self._local.stack
        except AttributeError:
            stack = vars(threading.current_thread()).pop("_traced_stack", None) or Stack()
            self._local.stack = stack
        return stack

    def _on_call(self, frame: FrameType, event: str, value: object) -> Any:
        """Returns what is to hear of this call's end. Other frames cost nothing more."""
        if frame.f_code in self._watched:
            self._credit(frame)
            on_end = self._on_watched_end
        elif self._student_file(frame.f_code.co_filename):
            self._enter(frame)
            on_end = self._on_student_end
        else:
            return None
        frame.f_trace_lines = False
        return on_end

    def _on_watched_end(self, frame: FrameType, event: str, value: object) -> None:
        if event == "return":
            self._subject(value)

    def _on_student_end(self, frame: FrameType, event: str, value: object) -> None:
        if event == "return":
            self._leave(frame, value)

    def _credit(self, frame: FrameType) -> None:
        """Give a watched call to the innermost activation that is part of a recursion."""
        subjects = [self._subject(value) for value in arguments(frame)]
        stack = self._stack()
        for call in reversed(stack.calls):
            if stack.counts[call.code] > 1:
                call.touched.update(subjects)
                return

    def _subject(self, value: object) -> int:
        key = subject_key(value)
        if key not in self._subjects:
            self._subjects[key] = len(self._subjects)
            self._keep_alive.append(value)
        return self._subjects[key]

    def _enter(self, frame: FrameType) -> None:
        stack, code = self._stack(), frame.f_code
        level = stack.counts[code] = stack.counts.get(code, 0) + 1
        call = self._suspended.get(frame)
        if call is None:
            call = Activation(frame, level)
            if code.co_flags & RESUMABLE:
                self._suspended[frame] = call
            if level > 1:
                self._note_recursion(call, stack)
            elif code not in self._entries:
                self._entries[code] = repr([outline(value) for value in arguments(frame)])
        stack.calls.append(call)

    def _note_recursion(self, call: Activation, stack: Stack) -> None:
        if call.level > self._cycles.get(call.code, (0,))[0]:
            self._cycles[call.code] = (call.level, self._cycle_to(call.code, stack))
        if self._watched and len(self._recursive) < MOST_RECORDS:
            root = next(below for below in stack.calls if stack.counts[below.code] > 1)
            call.root = self._roots.setdefault(root, len(self._roots))
            self._recursive.append(call)
            if not self._in_detail:
                return
            given = arguments(call.frame)
            call.handed = [part for value in given for part in parts(value)]
            self._extend_checksum(call, [outline(value) for value in given])
            call.state = outer_state(call.frame)

    def _cycle_to(self, code: CodeType, stack: Stack) -> list[tuple[str, int, str]]:
        cycle = []
        for call in reversed(stack.calls):
            file = self._student_file(call.code.co_filename) or ""
            cycle.append((file, call.frame.f_lineno or 0, call.code.co_name))
            if call.code is code:
                break
        return cycle[::-1]

    def _leave(self, frame: FrameType, value: object) -> None:
        stack = self._stack()
        if not stack.calls or stack.calls[-1].frame is not frame:
            return
        call = stack.calls.pop()
        stack.counts[call.code] -= 1
        if stack.calls and call.level == 1 + (stack.calls[0].code is call.code):
            results = self._results.setdefault(call.code, set())
            if len(results) < FEW:
                results.add(repr(outline(value))[:LONGEST_RESULT])
        if call.level > 1 and self._in_detail:
            self._note_end(call, value)

    def _note_end(self, call: Activation, value: object) -> None:
        """Record how a call ended, relative to the first that did.

        An answer that is only passed up from the bottom then leaves no mark on the checksum.
        """
        after = outer_state(call.frame)
        changed = {name for name, before in call.state.items() if after.get(name) != before}
        result = outline(value), call.code.co_code[call.frame.f_lasti] in RAISING
        first_result, first_changed = self._first_ends.setdefault(call.code, (result, changed))
        self._extend_checksum(
            call, result != first_result and result, sorted(changed ^ first_changed)
        )

    def _extend_checksum(self, call: Activation, *step: object) -> None:
        text = ascii((call.level, step)).encode()
        self._checksums[call.code] = zlib.crc32(text, self._checksums.get(call.code, 0))


def code_of(function: Any) -> CodeType:
    function = getattr(function, "fget", function)
    code = getattr(inspect.unwrap(function), "__code__", None)
    if not isinstance(code, CodeType):
        raise TypeError(f"watch= takes functions written in Python, not {function!r}")
    return code


def subject_key(value: object) -> object:
    return (value,) if type(value) in SCALARS else id(value)
