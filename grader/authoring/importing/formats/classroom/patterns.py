"""Write JavaScript's and grep's regular expressions as Python's."""

import re

from grader.authoring.importing.selecting import CannotImport
from grader.errors import InputError
from grader.judge.criteria.io.matching import as_patterns, check_pattern

_CLASSES = {"digit": "0-9", "space": r"\s", "alpha": "A-Za-z", "alnum": "A-Za-z0-9"}


def from_javascript(pattern: str) -> str:
    named = re.sub(r"(?<!\\)\(\?<(?=\w)", "(?P<", pattern)
    return _checked(named.replace("[^]", r"[\s\S]").replace("\n", r"\n"))


def from_grep(patterns: list[str], flags: str) -> str:
    pattern = "|".join(_of_grep(one, flags) for one in patterns)
    modes = "i" * ("i" in flags) + "m" * bool(set(pattern) & set("^$"))
    return _checked(f"(?{modes}){pattern}" if modes else pattern)


def negated(pattern: str) -> str:
    """One that fits any output in which this one finds nothing."""
    modes = "".join(re.findall(r"^\(\?[im]+\)", pattern))
    return _checked(rf"{modes}\A(?![\s\S]*?(?:{pattern.removeprefix(modes)}))")


def _of_grep(pattern: str, flags: str) -> str:
    if "F" in flags:
        pattern = as_patterns(pattern)
    elif not set(flags) & set("EP"):  # there these stand for themselves, unless escaped
        pattern = re.sub(r"\\.|[+?(){}|]", _swapped, pattern)
        pattern = re.sub(r"^\*(\*?)\**", r"[*]\1", pattern)  # so does a star at the start
    pattern = re.sub(r"\[:(\w+):\]", lambda found: _CLASSES.get(found[1], found[0]), pattern)
    if "x" in flags:
        pattern = f"^(?:{pattern})$"
    elif "w" in flags:
        pattern = rf"(?<!\w)(?:{pattern})(?!\w)"
    return pattern


def _swapped(found: re.Match[str]) -> str:
    if len(found[0]) == 1:
        return f"\\{found[0]}"
    return found[0][1] if found[0][1] in "+?(){}|" else found[0]


def _checked(pattern: str) -> str:
    try:
        check_pattern(pattern, "")
    except InputError:
        raise CannotImport(f"Python cannot read the pattern {pattern}") from None
    return pattern
