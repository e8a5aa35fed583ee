"""End this process as Python does, leaving out only what nobody could notice."""

import atexit
import contextlib
import ctypes
import gc
import io
import sys
import typing
from os import _exit  # bound now, so that a suite's patches do not reach it
from typing import Any, NoReturn

FILES = (io.TextIOWrapper, io.BufferedReader, io.BufferedWriter, io.BufferedRandom, io.FileIO)
SAVING_WHEN_FREED = ("dbm", "sqlite3")  # their objects have no finaliser to be known by


class Shutdown:
    """Make it before any `atexit` function of the program's, so that it comes after them all."""

    def __init__(self) -> None:
        self._status = 0
        gc.freeze()  # what exists by now is ours, and the search for finalisers need not see it
        atexit.register(self._skip_idle_teardown)

    def exit(self, status: int) -> NoReturn:
        """Wait for threads, call `atexit` functions, run finalisers and close files."""
        self._status = status
        ctypes.pythonapi.Py_Exit(status)
        raise AssertionError("Py_Exit returned")

    def _skip_idle_teardown(self) -> None:
        """Freeing every module takes longer than most programs do."""
        with contextlib.suppress(Exception):  # Python's own ending deals with it
            unfinalised = with_finalisers()
            files = [one for one in unfinalised if type(one) in FILES]
            for file in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__, *files):
                with contextlib.suppress(ValueError):  # closed or detached
                    file.flush()  # type: ignore[union-attr]
            if len(files) == len(unfinalised) and sys.modules.keys().isdisjoint(SAVING_WHEN_FREED):
                _exit(self._status)
        gc.unfreeze()
        # Our frames keep `typing` alive, whose caches would keep the program's globals alive.
        for clear in getattr(typing, "_cleanups", ()):
            clear()


def with_finalisers() -> list[Any]:
    objects = gc.get_objects()
    classes = {id(cls): cls for cls in map(type, objects)}
    having = {key for key, cls in classes.items() if hasattr(cls, "__del__")}
    return [one for one in objects if id(type(one)) in having]
