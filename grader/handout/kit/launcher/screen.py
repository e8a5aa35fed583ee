"""Where the launcher's output goes: to a terminal, to a pipe, or to an editor's shell."""

import io
import sys


def is_editors_shell() -> bool:
    """IDLE and Thonny replace `sys.stdout`, and never show what a child process writes.

    Their stand-ins claim to be terminals, and Thonny's to be descriptor 1, so only the type tells.
    """
    return type(sys.stdout) is not io.TextIOWrapper


def takes_exit_for_a_crash() -> bool:
    """Thonny ends its shell on `SystemExit`, a debugger stops at it, and `python -i` prints it."""
    return is_editors_shell() or "pydevd" in sys.modules or bool(sys.flags.inspect)


def prepare() -> None:
    """The commands write UTF-8, so our own messages do too. A terminal knows its encoding."""
    for stream in (sys.stdout, sys.stderr):
        if type(stream) is io.TextIOWrapper and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
