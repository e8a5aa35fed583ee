"""Stand-ins for the functions of `os` that the kernel refuses even in the scratch folder.

They guard nothing. Each tries the real function, which checks the arguments, and when that is
refused gets the same result another way, mostly from the file service.
"""

import contextlib
import errno
import functools
import math
import os
import pathlib
import posix
from collections.abc import Callable, Iterator
from typing import Any

from grader.sandbox.confine import FILE_SERVICE


@contextlib.contextmanager
def opened(path: Any, dir_fd: int | None = None, follow_symlinks: bool = True) -> Iterator[int]:
    flags = os.O_PATH if follow_symlinks else os.O_PATH | os.O_NOFOLLOW
    descriptor = (
        posix.dup(path) if isinstance(path, int) else posix.open(path, flags, dir_fd=dir_fd)
    )
    try:
        yield descriptor
    finally:
        posix.close(descriptor)


@contextlib.contextmanager
def folder_and_name(path: Any, dir_fd: int | None) -> Iterator[tuple[int, str]]:
    folder, name = os.path.split(os.fsdecode(path).rstrip("/"))
    with opened(folder or os.curdir, dir_fd) as descriptor:
        yield descriptor, name


def chmod(path: Any, mode: Any, **how: Any) -> None:
    with opened(path, **how) as file:
        FILE_SERVICE.ask("chmod", [file], int(mode))


def utime(path: Any, times: Any = None, *, ns: Any = (), **how: Any) -> None:
    moments = map(nanoseconds, times) if times else map(int, ns)
    with opened(path, **how) as file:
        FILE_SERVICE.ask("utime", [file], *moments)


def nanoseconds(seconds: float) -> int:
    whole, part = divmod(seconds, 1)
    return int(whole) * 10**9 + math.floor(part * 1e9)


def chown(path: Any, uid: int, gid: int, **how: Any) -> None:
    """No owner changes. Code that finds it is root expects to succeed, as `tarfile` does."""
    with opened(path, **how) as file:
        FILE_SERVICE.ask("check", [file])
    if posix.geteuid() != 0 and not (uid in (-1, os.geteuid()) and gid in (-1, os.getegid())):
        raise OSError(errno.EPERM, os.strerror(errno.EPERM))


def truncate(path: Any, length: int) -> None:
    descriptor = posix.open(path, os.O_WRONLY)
    try:
        posix.ftruncate(descriptor, length)
    finally:
        posix.close(descriptor)


def symlink(src: Any, dst: Any, target_is_directory: bool = False, *, dir_fd: Any = None) -> None:
    target = os.fsdecode(src)
    if target.startswith("/") and dir_fd is None:  # the service makes relative links only
        start = os.path.realpath(os.path.split(os.fsdecode(dst))[0])
        above, last = os.path.split(target)
        target = f"{os.path.realpath(above)}/{last}".removeprefix(f"{start}/")
    with folder_and_name(dst, dir_fd) as (folder, name):
        FILE_SERVICE.ask("symlink", [folder], name, target)


def link(
    src: Any,
    dst: Any,
    *,
    src_dir_fd: Any = None,
    dst_dir_fd: Any = None,
    follow_symlinks: bool = False,  # as link(2) on Linux
) -> None:
    with (
        opened(src, src_dir_fd, follow_symlinks) as file,
        folder_and_name(dst, dst_dir_fd) as (folder, name),
    ):
        FILE_SERVICE.ask("link", [file, folder], name)


def rename(src: Any, dst: Any, *, src_dir_fd: Any = None, dst_dir_fd: Any = None) -> None:
    """Landlock's first version refuses every move from one folder to another, with EXDEV."""
    with (
        folder_and_name(src, src_dir_fd) as (source, old),
        folder_and_name(dst, dst_dir_fd) as (target, new),
    ):
        FILE_SERVICE.ask("rename", [source, target], old, new)


OTHER_WAYS: dict[str, Callable[..., None]] = {
    "chmod": chmod,
    "fchmod": lambda fd, mode: chmod(fd, mode),
    "utime": utime,
    "chown": chown,
    "fchown": lambda fd, uid, gid: chown(fd, uid, gid),
    "lchown": functools.partial(chown, follow_symlinks=False),
    "truncate": truncate,
    "symlink": symlink,
    "link": link,
    "rename": rename,
    "replace": rename,
}


class StandIn:
    """Not a function, because like the built-in one it must not become a method in a class."""

    def __init__(self, real: Callable[..., None]) -> None:
        self._real, self._other_way = real, OTHER_WAYS[real.__name__]
        self._refusal = errno.EXDEV if self._other_way is rename else errno.EPERM
        functools.update_wrapper(self, real)

    def __call__(self, *arguments: Any, **options: Any) -> None:
        try:
            return self._real(*arguments, **options)
        except OSError as error:
            if error.errno != self._refusal:
                raise
            names = error.filename, None, error.filename2
        try:
            return self._other_way(*arguments, **options)
        except OSError as error:
            raise OSError(error.errno, error.strerror, *names) from None

    def __reduce__(self) -> str:
        return self._real.__name__

    def __repr__(self) -> str:
        return repr(self._real)


def put_in_place(name: str, stand_in: Callable[..., None]) -> None:
    real = getattr(os, name)
    # Python 3.10's pathlib keeps references of its own.
    for owner in (os, posix, getattr(pathlib, "_NormalAccessor", None)):
        if getattr(owner, name, None) is real:
            setattr(owner, name, stand_in)
    # shutil looks here before it passes these arguments.
    for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        if real in able:
            able.add(stand_in)
