"""Split a suite's command string into words, alike on the grading machine and on a laptop."""

import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import PurePath

SHELL_SYNTAX = re.compile(r"[|<>;&$]")
# A backslash on Windows separates folders, unless it escapes a quotation mark.
SEPARATOR = r'\\(?!")'


def words_of(command: str, folders: Iterable[str] = ()) -> list[str] | None:
    """None if it takes a shell to understand it.

    A suite may leave a path unquoted and still work for its author. So the paths that differ on a
    student's machine stay whole: Python's, that of the kit around it, and those of `folders`.
    """
    paths = {sys.executable, str(PurePath(sys.prefix).parent), *folders}
    awkward = [path for path in paths if re.search(r"[\s'&;$]", path)]
    patterns = [re.escape(path) for path in sorted(awkward, key=len, reverse=True)]
    patterns += [SEPARATOR] if sys.platform == "win32" else []
    kept: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        kept.append(match[0])
        return "\0"  # which no command can hold

    masked = re.sub("|".join([*patterns, "\0"]), set_aside, command)
    if SHELL_SYNTAX.search(masked):
        return None
    try:
        words = shlex.split(masked)
    except ValueError:  # a quotation that never ends
        return None
    return [re.sub("\0", lambda _: kept.pop(0), word) for word in words]
