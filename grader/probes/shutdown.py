"""End this process as Python does, leaving out only what nobody could notice."""

import atexit
import contextlib
import ctypes
import gc
import io
import sys
from os import _exit  # bound now, so that a suite's patches do not reach it
from typing import Any, NoReturn

SAVING_WHEN_FREED = ("dbm", "sqlite3")  # their objects have no finaliser to be known by


class Shutdown:
    """Make it before any `atexit` function of the program's, so that it comes after them all."""

    def __init__(self) -> None:
        self._status = 0
        self._streams: list[Any] = [sys.stdout, sys.stderr]
        # What exists by now is ours, and with this the search below does not see it.
        gc.freeze()
        atexit.register(self._skip_idle_teardown)

    def exit(self, status: int) -> NoReturn:
        """Wait for threads, call `atexit` functions, run finalisers and close files."""
        self._status = status
        ctypes.pythonapi.Py_Exit(status)
        raise AssertionError("Py_Exit returned")

    def _skip_idle_teardown(self) -> None:
        """Freeing every module takes longer than most programs do."""
        if any(name in sys.modules for name in SAVING_WHEN_FREED) or has_finaliser_to_run():
            return
        with contextlib.suppress(Exception):  # Python's own ending reports it
            for stream in (sys.stdout, sys.stderr, *self._streams):
                stream.flush()
            _exit(self._status)


def has_finaliser_to_run() -> bool:
    objects = gc.get_objects()
    classes = {id(cls): cls for cls in map(type, objects)}
    having = {key for key, cls in classes.items() if hasattr(cls, "__del__")}
    return any(id(type(one)) in having and not is_closed_file(one) for one in objects)


def is_closed_file(value: Any) -> bool:
    files = (io.TextIOWrapper, io.BufferedReader, io.BufferedWriter, io.FileIO)
    try:
        return type(value) in files and bool(value.closed)
    except ValueError:  # detached
        return False
