"""Split a suite's command string into words, alike on the grading machine and on a laptop."""

import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import PurePath

# A backslash on Windows separates folders, unless it escapes a quotation mark.
SEPARATOR = r'\\(?!")'
TOKEN = re.compile(
    r"""\s*(?:
        (?P<operator> 2>&1 | [12]?>>? | < | && | \| )
      | (?P<word> (?: '[^']*' | "(?:[^"\\$`]|\\.)*" | \\. | [^\s|<>;&$`'"\\] )+ )
    )""",
    re.VERBOSE | re.DOTALL,
)


class Operator(str):
    """Such as > or |, where it is not quoted."""


def words_of(command: str, folders: Iterable[str] = ()) -> list[str] | None:
    """None if it takes a shell to understand it."""
    tokens = tokens_of(command, folders)
    return None if any(isinstance(token, Operator) for token in tokens or ()) else tokens


def tokens_of(command: str, folders: Iterable[str] = ()) -> list[str] | None:
    """Words and operators. None if it has more, such as a variable or an endless quotation.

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

    masked = re.sub("|".join([*patterns, "\0"]), set_aside, command).strip()
    tokens: list[str] = []
    position = 0
    while match := TOKEN.match(masked, position):
        position = match.end()
        if match["operator"]:
            tokens.append(Operator(match["operator"]))
        else:
            tokens.append(re.sub("\0", lambda _: kept.pop(0), shlex.split(match["word"])[0]))
    return tokens if position == len(masked) else None
