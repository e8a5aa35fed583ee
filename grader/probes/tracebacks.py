"""Reduce a stack to the student's own frames."""

import os
import re
from collections.abc import Iterable
from traceback import walk_stack, walk_tb
from types import FrameType

from grader.sandbox.plan import TEMPORARY, Plan, working_folder_paths
from grader.text import wording

KEPT_OUTER, KEPT_INNER = 20, 200
LONGEST_MESSAGE = 2000
COMPREHENSIONS = ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>")
RENAME_IT = "You have {}. If that is the one, rename it to {}."

Place = tuple[str, int, str]
# The outermost and the innermost places, and how many more lay between them.
Stack = tuple[list[Place], int]


class StudentFiles:
    """Tells the student's files from the provided ones, the library's and ours."""

    def __init__(self, plan: Plan) -> None:
        folders = [*working_folder_paths(plan), plan["code"]]
        self._prefixes = [folder + os.sep for folder in folders]
        self._provided = set(plan["provided"])

    def name(self, path: str) -> str | None:
        name = self._staged_name(path)
        # A suite may run a file by a relative path.
        if name is None and path[-3:] == ".py" and not os.path.isabs(path):  # noqa: PTH117
            name = path.replace(os.sep, "/")
        return None if name in self._provided else name

    def is_staged(self, path: str) -> bool:
        """Whether it is the student's or provided. A provided module may import the student's."""
        return self._staged_name(path) is not None

    def shorten(self, text: str) -> str:
        """Take this machine's folders out of a message."""
        for prefix in self._prefixes:
            text = text.replace(prefix, "")
        return text

    def _staged_name(self, path: str) -> str | None:
        for prefix in self._prefixes:
            if path.startswith(prefix):
                name = path.removeprefix(prefix).replace(os.sep, "/").removeprefix("./")
                return None if name.startswith(f"{TEMPORARY}/") else name
        return None

    def stack_of(self, error: BaseException) -> Stack:
        return self._reduce(walk_tb(error.__traceback__))

    def stack_at(self, frame: FrameType) -> Stack:
        return self._reduce(reversed(list(walk_stack(frame))))

    def _reduce(self, frames: Iterable[tuple[FrameType, int]]) -> Stack:
        places: list[Place] = []
        omitted = 0
        for frame, line in frames:
            if name := self.name(frame.f_code.co_filename):
                # To a student a comprehension is a line of its function, not another call.
                if (
                    frame.f_code.co_name in COMPREHENSIONS
                    and places
                    and places[-1][:2] == (name, line)
                ):
                    continue
                places.append((name, line or 0, frame.f_code.co_name))
                if len(places) > KEPT_OUTER + KEPT_INNER:
                    del places[KEPT_OUTER]
                    omitted += 1
        return places, omitted


def message_of(error: BaseException) -> str:
    try:
        return str(error)[:LONGEST_MESSAGE]
    except BaseException:
        return ""


def similar_name(name: str, names: Iterable[str]) -> str:
    """The one of `names` that was most likely meant, or ""."""
    others = [other for other in names if other != name and other[:2] != "__"]
    return wording.near_miss(
        name, others, cutoff=0.75, fold=lambda text: text.replace("_", "").lower()
    )


def misnamed(name: str, names: Iterable[str]) -> str:
    """The student's name for what should be called `name`: a like one, or one with more words."""
    public = [other for other in names if other != name and other[:1] != "_"]
    wanted = _words_of(name)
    related = [
        other for other in public if (words := _words_of(other)) <= wanted or wanted <= words
    ]
    return similar_name(name, public) or min(related, key=len, default="")


def _words_of(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[^A-Z_]+|[A-Z]+", name)}


def intended_name(error: BaseException) -> str:
    """What a mistyped variable or attribute was probably meant to be."""
    name = getattr(error, "name", None) if type(error) in (NameError, AttributeError) else None
    if not isinstance(name, str) or error.__traceback__ is None:
        return ""
    if isinstance(error, AttributeError):
        try:
            return similar_name(name, dir(error.obj))
        except BaseException:
            return ""
    *_, (frame, _) = walk_tb(error.__traceback__)
    if name in getattr(frame.f_locals.get("self"), "__dir__", list)():
        return f"self.{name}"
    return similar_name(name, [*frame.f_locals, *frame.f_globals, *frame.f_builtins])
