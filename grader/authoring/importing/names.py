"""What the name of a file or folder says about the work in it."""

import re

_WORK_FOLDER = re.compile(
    r"(?i)|src|lib|app|code|(.*[/_-])?(start|templ|skel|stub|handout|student).*"
)
_ANSWERS = "solutions?|solved|soln?s?|reference|ref|answers?|model|correct|instructor|staff|oracle"
_REFERENCE = re.compile(rf"(?i)(?<![a-z])(?:{_ANSWERS.replace('|model', '')})(?![a-z])")
_AFFIX = re.compile(rf"(?i)^(?:{_ANSWERS})[_-]?|[_.-]?(?:{_ANSWERS}|key)$")


def is_reference(path: str) -> bool:
    """Whether its name says that it holds answers."""
    return bool(_REFERENCE.search(path))


def is_work_folder(folder: str) -> bool:
    """Whether its name says that students work in it, or begin with it."""
    return bool(_WORK_FOLDER.fullmatch(folder))


def without_affix(stem: str) -> str:
    """The hw of hw_solution."""
    return _AFFIX.sub("", stem)
