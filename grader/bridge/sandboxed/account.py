"""Give the sandbox one made-up user. The machine's own list may name a whole class."""

import grp
import os
import pwd
from collections.abc import Callable
from typing import Any

NAME = "student"


def invent(home: str) -> None:
    def user() -> pwd.struct_passwd:
        return pwd.struct_passwd((NAME, "x", os.getuid(), os.getgid(), "", home, "/bin/sh"))

    def group() -> grp.struct_group:
        return grp.struct_group((NAME, "x", os.getgid(), []))

    os.environ.update(USER=NAME, LOGNAME=NAME)
    vars(os).update(getlogin=lambda: NAME)
    vars(pwd).update(getpwnam=finder(user, 0), getpwuid=finder(user, 2), getpwall=lambda: [user()])
    vars(grp).update(
        getgrnam=finder(group, 0), getgrgid=finder(group, 2), getgrall=lambda: [group()]
    )


def finder(entry: Callable[[], tuple[Any, ...]], field: int) -> Callable[[object], object]:
    def find(key: object) -> object:
        if entry()[field] != key:
            raise KeyError(f"not found: {key!r}")
        return entry()

    return find
