"""Have Python's functions for files go by `Locations` when a suite calls them."""

import builtins
import contextlib
import functools
import io
import os
import pathlib
import runpy
import sys
import tokenize
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from os import fspath  # bound now, so that a suite's patches do not reach it
from types import FrameType
from typing import Any

import pytest

from grader.testing.locations import Locations, Use, is_below

# What they look up for themselves, such as a conftest.py, must never be the student's.
RUNNERS = ("_pytest.", "pluggy.", "grader.")
PASSING_ON = (__name__, "_pytest.monkeypatch")
WRITING = os.O_WRONLY | os.O_RDWR
READERS: list[tuple[object, str]] = [
    *((os, name) for name in ("stat", "lstat", "access")),
    *((os, name) for name in ("listxattr", "getxattr") if sys.platform == "linux"),  # for copy2
    *((os.path, name) for name in ("exists", "isfile", "isdir") if sys.platform == "win32"),
    (tokenize, "open"),
    (runpy, "run_path"),
]

active: list[Locations] = []


def locate(path: Any, use: Use = "read") -> str:
    """For a path that the suite has given to the grader."""
    text = os.fsdecode(path)
    return active[-1].find(text, use, asking_suite(through_us=True)) if active else text


def asking_suite(*, through_us: bool = False) -> str:
    """The file of the assignment from which this call comes, or ""."""
    root, frame = active[-1].root, sys._getframe()
    for names in globals_from(frame):
        file, module = str(names.get("__file__")), str(names.get("__name__"))
        if is_below(file, root) and "-packages" not in file[len(root) :]:
            return file
        if module.startswith(RUNNERS) and module not in PASSING_ON and not through_us:
            break
    return ""


def globals_from(frame: FrameType | None) -> Iterator[dict[str, Any]]:
    while frame:
        yield frame.f_globals
        frame = frame.f_back


def redirect(path: Any, use: Use) -> Any:
    text = fspath(path) if isinstance(path, str | pathlib.PurePath) else ""
    if not (text and active and active[-1].concerns(text)):
        return path
    locations, suite = active[-1], asking_suite()
    found = locations.find(text, use, suite)
    if locations.is_linted and suite and use == "read":
        found = locations.for_linter(found) or found
    return path if found is text else found


class Redirected:
    """Like a built-in function, it takes no `self` when a class keeps it."""

    def __init__(self, real: Callable[..., Any], use_of: Callable[..., Use]) -> None:
        functools.update_wrapper(self, real)
        self._real, self._use_of = real, use_of

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        if arguments and options.get("dir_fd") is None:
            path, *rest = arguments
            arguments = (redirect(path, self._use_of(*rest, **options)), *rest)
        return self._real(*arguments, **options)


def always(use: Use) -> Callable[..., Use]:
    return lambda *arguments, **options: use


def by_mode(mode: object = "r", *arguments: object, **options: object) -> Use:
    return "read" if set(str(mode)).isdisjoint("wax+") else "write"


def by_flags(flags: int = 0, *arguments: object, **options: object) -> Use:
    return "write" if flags & WRITING else "read"


class Listing(contextlib.AbstractContextManager["Listing"]):
    """What `os.scandir` gives."""

    def __init__(self, entries: list[os.DirEntry[str]]) -> None:
        self._entries = iter(entries)

    def __iter__(self) -> "Listing":
        return self

    def __next__(self) -> os.DirEntry[str]:
        return next(self._entries)

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter(())


def also_listed(folder: Any) -> list[os.DirEntry[str]]:
    is_path = isinstance(folder, str | pathlib.PurePath) and active
    return active[-1].also_listed(fspath(folder)) if is_path and asking_suite() else []


@contextlib.contextmanager
def redirected(locations: Locations) -> Iterator[None]:
    real_listdir, real_scandir = os.listdir, os.scandir

    def list_names(path: Any = ".") -> Any:
        return real_listdir(path) + [entry.name for entry in also_listed(path)]

    def list_entries(path: Any = ".") -> Any:
        if not (more := also_listed(path)):
            return real_scandir(path)
        with real_scandir(path) as entries:
            return Listing([*entries, *more])

    with pytest.MonkeyPatch.context() as patches:

        def put(owner: Any, name: str, use_of: Callable[..., Use], real: Any = None) -> None:
            before = getattr(owner, name)
            stand_in = Redirected(functools.wraps(before)(real) if real else before, use_of)
            # Python 3.10's pathlib keeps references of its own.
            for holder in (owner, builtins, getattr(pathlib, "_NormalAccessor", None)):
                if getattr(holder, name, None) is before:
                    patches.setattr(holder, name, stand_in)

        for owner, name in READERS:
            put(owner, name, always("read"))
        put(io, "open", by_mode)
        put(os, "open", by_flags)
        put(os, "listdir", always("read"), list_names)
        put(os, "scandir", always("read"), list_entries)
        put(os, "chdir", always("enter"))
        put(os, "mkdir", always("write"))
        for name in ("remove", "unlink", "rmdir", "chmod", "utime"):
            put(os, name, always("change"))
        _redirect_loaders(patches)
        active.append(locations)
        try:
            yield
        finally:
            active.pop()


def _redirect_loaders(patches: pytest.MonkeyPatch) -> None:
    """The import system does not go through `os` or `open`."""
    loader: Any = SourceFileLoader
    create, get_data, path_stats = loader.__init__, loader.get_data, loader.path_stats

    def found(path: str) -> Any:
        return redirect(path, "read") if str(path).endswith(".py") else path

    replacements = {
        "__init__": lambda self, fullname, path: create(self, fullname, found(path)),
        "get_data": lambda self, path: get_data(self, found(path)),
        "path_stats": lambda self, path: path_stats(self, found(path)),
    }
    for name, replacement in replacements.items():
        patches.setattr(loader, name, replacement)
