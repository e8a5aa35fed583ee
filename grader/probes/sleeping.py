"""Let `time.sleep` return at once, and move this process's clocks on in its place."""

import _thread
import ctypes
import datetime as dt
import gc
import numbers
import signal
import sys
import time
from collections.abc import Callable
from types import MethodType
from typing import Any

LONGEST_SLEEP = 10**9
LONGEST_REAL_SLEEP = 1.1  # enough for a clock that counts whole seconds
CLOCKS = ("time", "monotonic", "perf_counter")
READING_THE_TIME = ("localtime", "gmtime", "ctime")  # when they are given none


class SkippedTime:
    def __init__(self, real_seconds: float) -> None:
        """The first `real_seconds` are really slept, for the clocks that cannot be moved."""
        self.seconds = 0.0
        self._real_left = real_seconds
        self._real = dict(vars(time))
        self._threads = _thread._count()

    def install(self) -> None:
        # Bound methods, like built-in functions, take no `self` when a class keeps one.
        replaced = {"sleep": self.sleep, "strftime": self.strftime, "asctime": self.asctime}
        for name in CLOCKS:
            replaced[name] = self._moved_on(name, float)
            replaced[f"{name}_ns"] = self._moved_on(f"{name}_ns", lambda s: round(s * 1e9))
        replaced |= {name: self._from_now(name) for name in READING_THE_TIME}
        vars(time).update(replaced)
        if sys.implementation.name == "cpython":
            self._move_datetime()

    def sleep(self, seconds: Any, /) -> None:
        # Another thread, or an alarm, may be what the code is waiting for.
        is_alone = _thread._count() <= self._threads and not _has_alarm()
        if is_alone and isinstance(seconds, numbers.Real) and 0 <= float(seconds) < LONGEST_SLEEP:
            if real := min(float(seconds), self._real_left, LONGEST_REAL_SLEEP):
                self._real_left -= real
                self._real["sleep"](real)
            # A real sleep always overshoots, and code may check that it took long enough.
            self.seconds += float(seconds) - real + 1e-4
        else:
            self._real["sleep"](seconds)

    def strftime(self, pattern: str, /, *moment: Any) -> Any:
        return self._real["strftime"](pattern, *(moment or [self._local_time()]))

    def asctime(self, /, *moment: Any) -> Any:
        return self._real["asctime"](*(moment or [self._local_time()]))

    def _local_time(self) -> Any:
        return self._real["localtime"](self._real["time"]() + self.seconds)

    def _moved_on(self, name: str, in_units: Callable[[float], float]) -> Any:
        real = self._real[name]
        return self._named(name, lambda skipped: real() + in_units(skipped.seconds))

    def _from_now(self, name: str) -> Any:
        real, now = self._real[name], self._real["time"]

        def convert(skipped: SkippedTime, seconds: float | None = None, /) -> Any:
            return real(now() + skipped.seconds if seconds is None else seconds)

        return self._named(name, convert)

    def _named(self, name: str, function: Callable[..., Any]) -> MethodType:
        function.__name__ = function.__qualname__ = name
        return MethodType(function, self)

    def _move_datetime(self) -> None:
        """`datetime.now` asks the system itself, and a subclass in its place would be noticed."""
        (members,) = gc.get_referents(vars(dt.datetime))
        for name in members.keys() & {"now", "utcnow"}:
            members[name] = classmethod(self._later(members[name]))
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(dt.datetime))

    def _later(self, real: Callable[..., dt.datetime]) -> Callable[..., dt.datetime]:
        def now(cls: type, /, *arguments: Any, **keywords: Any) -> dt.datetime:
            moment = real(cls, *arguments, **keywords)
            return moment + dt.timedelta(seconds=self.seconds) if self.seconds else moment

        return now


def _has_alarm() -> bool:
    return hasattr(signal, "getitimer") and signal.getitimer(signal.ITIMER_REAL)[0] > 0


def skip_sleep(real_seconds: float = 0) -> None:
    SkippedTime(real_seconds).install()
