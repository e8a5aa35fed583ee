"""Read the `test = {...}` in which ok and otter keep a question, without running its file."""

import ast
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from grader.errors import InputError
from grader.text.wording import one_line

Points = Annotated[float, Meta(ge=0, le=1_000_000)]


class CaseTable(Struct):
    code: str = ""
    name: str | None = None
    hidden: bool | None = None
    locked: bool = False
    points: Points | None = None
    failure_message: str | None = None


class SuiteTable(Struct):
    cases: list[CaseTable]
    type: str = "doctest"
    scored: bool | None = None
    setup: str | None = None
    teardown: str | None = None


class Question(Struct):
    suites: list[SuiteTable]
    name: str = ""
    points: Points | list[Points] | None = None
    all_or_nothing: bool = False


def assigned(name: str, tree: ast.Module) -> ast.expr | None:
    """What the file's top level last assigns to that name."""
    for statement in tree.body[::-1]:
        match statement:
            case ast.Assign([ast.Name(target)], value) if target == name:
                return value
    return None


def is_question(tree: ast.Module) -> bool:
    table = assigned("test", tree)
    keys = table.keys if isinstance(table, ast.Dict) else []
    return any(isinstance(key, ast.Constant) and key.value == "suites" for key in keys)


def literal(node: ast.expr | None, place: str) -> Any:
    try:
        return node and ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError):
        raise InputError(
            f"{place}, line {node and node.lineno}: the value is computed, and the file is not "
            "run. Write the value out."
        ) from None


def question_of(table: object, place: str) -> Question:
    try:
        return msgspec.convert(table, Question)
    except msgspec.ValidationError as error:
        raise InputError(
            f"{place} is not a test in the OK format: {one_line(str(error))}."
        ) from None
