"""Notice what a sandbox refuses the student's code, since the fault may then be ours."""

import errno
import os
import socket
import sys
from typing import Any

from grader.probes.tracebacks import StudentFiles
from grader.sandbox.plan import SECCOMP, Plan

STARTS_PROGRAM = ("subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "os.exec")
ALWAYS_REFUSED = {
    **dict.fromkeys(STARTS_PROGRAM, "start another program"),
    "socket.getaddrinfo": "use the network",
}
WRITING = os.O_WRONLY | os.O_RDWR
LONGEST_PATH = 100
REFUSALS = (errno.EPERM, errno.EACCES, errno.ENOSYS, errno.ENOTSUP, errno.EMFILE)
LONGEST_CHAIN = 10


def refusal_behind(error: BaseException | None) -> str:
    """What was refused, if that is how this exception, or one that led to it, came about."""
    for _ in range(LONGEST_CHAIN):
        if error is None:
            break
        if type(error) in (OSError, PermissionError) and getattr(error, "errno", 0) in REFUSALS:
            name = getattr(error, "filename", None)
            return f"use {name[:LONGEST_PATH]}" if type(name) is str else "make a system call"
        error = error.__cause__ or error.__context__
    return ""


class RefusalWatch:
    """In a sandbox: sees the refusals that the code catches, too."""

    def __init__(self, plan: Plan) -> None:
        self._files, self._root = StudentFiles(plan), plan["root"] + os.sep
        self._refused, self._is_trying = "", False
        if SECCOMP in plan["layers"]:
            sys.addaudithook(self._audit)

    def take(self) -> str:
        """The first thing that was refused since this was last asked, such as "use the network"."""
        refused, self._refused = self._refused, ""
        return refused

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        refused = ALWAYS_REFUSED.get(event, "")
        if event == "open" and not self._is_trying:
            refused = self._try_opening(arguments[0], arguments[2])
        elif event == "socket.__new__" and arguments[1] != socket.AF_UNIX:
            refused = "use the network"
        if refused and not self._refused and self._files.stack_at(sys._getframe())[0]:
            self._refused = refused

    def _try_opening(self, path: Any, flags: int) -> str:
        if isinstance(path, int):
            return ""
        name = os.path.abspath(os.fsdecode(path))  # noqa: PTH100
        if name.startswith(self._root) or name == os.devnull:
            return ""
        if flags & WRITING:
            return f"write to {name[:LONGEST_PATH]}"
        self._is_trying = True
        try:
            os.close(os.open(name, os.O_RDONLY | os.O_NONBLOCK))
        except (OSError, ValueError) as error:
            return f"read {name[:LONGEST_PATH]}" if isinstance(error, PermissionError) else ""
        finally:
            self._is_trying = False
        return ""
