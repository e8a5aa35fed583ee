"""List and read files on disk without following a link or waiting on a special file."""

import os
import stat
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NoReturn

from grader.intake import limits
from grader.intake.contents import LINK, Listed
from grader.intake.limits import SystemRefusal
from grader.intake.names import (
    ENVIRONMENT_MARKS,
    ENVIRONMENT_PARTS,
    FOLDER_PLACEHOLDER,
    Parts,
    is_skipped,
    split_path,
)

_CAUTIOUS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_WINDOWS_JUNCTION = 0xA0000003  # a link that `lstat` calls a folder


def list_folder(root: Path) -> Iterator[Listed]:
    pending: list[tuple[Path, Parts]] = [(root, ())]
    count = 0
    while pending:
        folder, above = pending.pop()
        try:
            names = _names_in(folder)
        except OSError as error:
            if not above:
                raise
            yield Listed(above, 0, partial(_refuse, error))
            continue
        if above and not names:
            yield Listed((*above, FOLDER_PLACEHOLDER), 0, bytes)
        for name in names:
            # A zip with backslashes, unpacked on Linux, leaves whole paths as names.
            path, parts = folder / name, above + (split_path(name) or (name,))
            count += not is_skipped(name)
            if count > limits.MAX_FILES:
                raise limits.too_many_files()
            if is_folder(path) and not is_skipped(name) and len(parts) <= limits.MAX_FOLDER_DEPTH:
                pending.append((path, parts))
            else:
                yield list_file(path, parts)


def list_file(path: Path, parts: Parts) -> Listed:
    status = path.lstat()
    if not stat.S_ISREG(status.st_mode):
        return Listed(parts, 0, bytes, LINK)
    return Listed(parts, status.st_size, partial(_read, path, status.st_size))


def is_folder(path: Path) -> bool:
    status = path.lstat()
    is_junction = getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION
    return stat.S_ISDIR(status.st_mode) and not is_junction


def open_plainly(path: Path) -> BinaryIO:
    """Open a file that was regular when it was listed, safely even if it no longer is."""
    return open(path, "rb", opener=lambda name, flags: os.open(name, flags | _CAUTIOUS))


def _names_in(folder: Path) -> list[str]:
    most = 3 * limits.MAX_FILES  # room for litter beside every file
    with os.scandir(folder) as found:
        names = sorted(child.name for child in islice(found, most + 1))
    if len(names) > most:
        raise limits.too_many_files()
    if ENVIRONMENT_MARKS.isdisjoint(names):
        return names
    return [name for name in names if name.lower() not in ENVIRONMENT_PARTS]


def _read(path: Path, size: int) -> bytes:
    try:
        with open_plainly(path) as file:
            return file.read(size) or b""
    except OSError as error:
        _refuse(error)


def _refuse(error: OSError) -> NoReturn:
    raise SystemRefusal(f"the system could not open it ({error.strerror})") from None
