"""The tests of a doctest criterion as data, whichever format they were read from."""

import ast
import warnings
from typing import Literal

from msgspec import Struct

Format = Literal["doctest", "ok", "otter"]


class Example(Struct, omit_defaults=True):
    source: str
    want: str = ""
    exc_msg: str | None = None  # the end of the traceback that it should give
    options: dict[int, bool] = {}
    is_compared: bool = True  # otherwise it need only raise nothing

    @property
    def names(self) -> set[str]:
        """The variables and attributes that it uses."""
        return {getattr(one, "id", "") or getattr(one, "attr", "") for one in self._nodes()} - {""}

    @property
    def compares(self) -> bool:
        return any(isinstance(node, ast.Compare) for node in self._nodes())

    def _nodes(self) -> list[ast.AST]:
        try:
            return list(ast.walk(parse(self.source, "exec")))
        except (SyntaxError, ValueError):  # it is meant to show that error
            return []


class Case(Struct, omit_defaults=True):
    """Examples that share their variables."""

    examples: list[Example]
    hidden: bool = False
    hint: str = ""
    obstacle: str = ""  # why it cannot be run, worded to follow "because"
    is_function: bool = False  # it reads the student's variables from `env`, and gives the verdict


class Session(Struct, omit_defaults=True):
    """One test, such as the examples of a docstring."""

    name: str  # such as "Stack.push"
    cases: list[Case]
    question: str = ""  # in ok's and otter's formats
    title: str = ""
    weight: float | None = None

    def is_of(self, name: str) -> bool:
        if self.question:
            return name in (self.question, self.name)
        return f"{self.name}.".startswith(f"{name}.")

    @property
    def examples(self) -> list[Example]:
        return [example for case in self.cases for example in case.examples]

    @property
    def obstacle(self) -> str:
        return next((case.obstacle for case in self.cases if case.obstacle), "")

    @property
    def hidden(self) -> bool:
        return any(case.hidden for case in self.cases)

    @property
    def names(self) -> set[str]:
        return {name for example in self.examples for name in example.names}

    def as_text(self) -> str:
        return "".join(as_typed(one.source) + one.want for one in self.examples)

    def with_public_part(self) -> list["Session"]:
        """A hidden case hides the whole test, so its other cases are shown apart, for no points."""
        public = [case for case in self.cases if not case.hidden]
        if not (public and self.hidden) or self.obstacle:
            return [self]
        return [Session(f"{self.name}.public", public, self.question, self.title, 0), self]


def as_typed(source: str) -> str:
    return ">>> " + source.removesuffix("\n").replace("\n", "\n... ") + "\n"


def parse(source: str, mode: str) -> ast.AST:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree: ast.AST = ast.parse(source, mode=mode)
    return tree
