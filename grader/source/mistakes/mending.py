"""A suspected mistake, and how to make a copy of the source without it."""

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from grader.results import Cause, Frame

# Gets a copy of a node, and returns what is to stand in its place.
Change = Callable[[Any], ast.AST | Sequence[ast.AST]]
Mend = Mapping[ast.AST, Change]


class Suspect(NamedTuple):
    kind: str  # the same for every student who makes it
    place: Frame
    message: str
    hint: str
    mends: Sequence[Mend]  # each is one way of putting it right
    is_never_right: bool = False
    needs_a_pass: bool = False  # it is often right, so a different failure shows nothing
    gives_none: bool = False  # that is all the harm that it does
    may_be_meant: bool = False  # nothing in the source wants a value from that function
    only_for: Cause | None = None  # the one kind of failure that it can explain
    is_a_guess: bool = False  # it is nearly always right, so every public test must then pass


def each(nodes: Iterable[ast.AST], template: str) -> Mend:
    """Put the code of each node in the place of the template's `{}`."""

    def change(node: ast.AST) -> ast.AST | Sequence[ast.AST]:
        written = statements(template.replace("{}", ast.unparse(node)))
        return written if isinstance(node, ast.stmt) else written[0].value  # type: ignore[attr-defined]

    return dict.fromkeys(nodes, change)


def setting(**fields: object) -> Change:
    def change(node: ast.AST) -> ast.AST:
        vars(node).update(fields)
        return node

    return change


def starting_with(text: str) -> Change:
    """For a function."""
    return lambda function: setting(body=[*statements(text), *function.body])(function)


def statements(text: str) -> list[ast.stmt]:
    return ast.parse(text).body


def mended(trees: Mapping[str, ast.Module], mend: Mend) -> dict[str, str]:
    """The new text of each file that it changes."""

    def copy(node: Any) -> Any:
        if isinstance(node, list):
            copies = map(copy, node)
            return [one for part in copies for one in (part if type(part) is list else [part])]
        if not isinstance(node, ast.AST):
            return node
        new = type(node)(**{name: copy(value) for name, value in ast.iter_fields(node)})
        ast.copy_location(new, node)
        return mend[node](new) if node in mend else new

    return {
        file: ast.unparse(ast.fix_missing_locations(copy(tree)))
        for file, tree in trees.items()
        if not mend.keys().isdisjoint(ast.walk(tree))
    }
