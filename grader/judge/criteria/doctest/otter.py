"""The tests of otter-grader, in the OK format or as functions, and what each is worth."""

import ast
import json
import re
from collections.abc import Iterator
from textwrap import dedent
from typing import Any

from grader.errors import InputError
from grader.judge.criteria.doctest.examples import examples_in, tree_of
from grader.judge.criteria.doctest.questions import (
    CaseTable,
    Question,
    assigned,
    is_question,
    literal,
    question_of,
)
from grader.judge.criteria.doctest.sessions import Case, Example, Session
from grader.text.decoding import decode

DECORATOR = "test_case"
ITS_PARAMETERS = ("name", "points", "hidden", "success_message", "failure_message")
ALL_VARIABLES = "env"
UNREADABLE = "it has an example that doctest cannot read, and so no work passes it"
_COMMENT = re.compile(r"(?m)^[ \t]*>>> #+(?![ \t]*(?:HIDDEN )?TEST\b)(.+)")
NEED_A_FUNCTION = (ast.Return, ast.Yield, ast.YieldFrom, ast.Nonlocal, ast.Global)


def tests_in_notebook(data: bytes) -> dict[str, object]:
    """Those in its metadata, by question."""
    try:
        tests = json.loads(decode(data).text)["metadata"]["otter"]["tests"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return {}
    return tests if isinstance(tests, dict) else {}


def is_test_file(tree: ast.Module) -> bool:
    return is_question(tree) or bool(assigned("name", tree) and any(map(_decorator, tree.body)))


def of_test(name: str, test: object, place: str) -> list[Session]:
    """`test` is the text of a test file, or the table that such a file would hold."""
    if not isinstance(test, str):
        return _of_table(name, question_of(test, place), place)
    tree = tree_of(test, place)
    if is_question(tree):
        return of_test(name, literal(assigned("test", tree), place), place)
    if not is_test_file(tree):
        raise InputError(f"{place} has neither `test = {{...}}` nor a `name` and a @{DECORATOR}.")
    return _of_functions(name, tree, place)


def stops_in(notebook: ast.Module, questions: list[str]) -> dict[str, int]:
    """How many top-level statements come before each: up to its last check, or else all."""
    checks = {name: n for n, one in enumerate(notebook.body, 1) for name in _checked_by(one)}
    return {name: checks.get(name, len(notebook.body)) for name in questions}


def _checked_by(statement: ast.stmt) -> Iterator[object]:
    if isinstance(statement, ast.Expr | ast.Assign):
        for node in ast.walk(statement):
            match node:
                case ast.Call(ast.Attribute(attr="check" | "grade"), [ast.Constant(question), *_]):
                    yield question


def _of_table(name: str, question: Question, place: str) -> list[Session]:
    suite = question.suites[0] if len(question.suites) == 1 else None
    if not suite or suite.type != "doctest" or suite.setup or suite.teardown:
        raise InputError(f"{place}: otter takes one suite of doctests, with no setup or teardown.")
    return _sessions(name, question, [_case(one, name, place) for one in suite.cases], place)


def _case(table: CaseTable, name: str, place: str) -> Case:
    hidden = table.hidden is not False
    try:
        return Case(examples_in(dedent(table.code), name, place), hidden)
    except InputError:
        return Case([], hidden, obstacle=UNREADABLE)


def _of_functions(name: str, tree: ast.Module, place: str) -> list[Session]:
    functions = {one.name: one for one in tree.body if isinstance(one, ast.FunctionDef)}
    functions = {key: one for key, one in functions.items() if _decorator(one)}
    rest = [one for one in tree.body if not _decorator(one) and not _imports_otter(one)]
    tables = [_arguments(one, place) for one in functions.values()]
    keys = ("name", "points", "all_or_nothing")
    given = {key: literal(node, place) for key in keys if (node := assigned(key, tree))}
    question = question_of(given | {"suites": [{"cases": tables}]}, place)
    cases = [
        Case(_statements(function, rest), bool(table.get("hidden")), is_function=True)
        for function, table in zip(functions.values(), tables, strict=True)
    ]
    return _sessions(name, question, cases, place)


def _sessions(name: str, question: Question, cases: list[Case], place: str) -> list[Session]:
    tables = question.suites[0].cases
    points = _points(question, tables, place)
    for case, table in zip(cases, tables, strict=True):
        case.hint = table.failure_message or _comments_in(table.code)
    if question.all_or_nothing and cases:
        return Session(name, cases, name, question.name or name, sum(points)).with_public_part()
    return [
        Session(
            f"{name}.{n}",
            [case],
            name,
            f"{question.name or name}, {table.name or f'case {n}'}",
            weight,
        )
        for n, (case, table, weight) in enumerate(zip(cases, tables, points, strict=True), 1)
    ]


def _comments_in(code: str) -> str:
    """Authors put their hints in lines such as `>>> # Count from 0.`, which doctest drops."""
    return " ".join(found.strip() for found in _COMMENT.findall(code))


def _points(question: Question, tables: list[CaseTable], place: str) -> list[float]:
    """The cases that have none of their own share what is left of the question's."""
    whole = question.points
    if isinstance(whole, list):
        if len(whole) != len(tables):
            raise InputError(f"{place} has {len(tables)} cases, but points for {len(whole)}.")
        return whole
    own = [table.points for table in tables]
    taken = sum(one or 0 for one in own)
    left = (0 if taken else 1) if whole is None else whole - taken
    if round(left, 9) < 0:
        raise InputError(f"{place}: its cases have more points than the question.")
    return [max(left, 0) / own.count(None) if one is None else one for one in own]


def _decorator(statement: ast.stmt) -> ast.Call | None:
    for decorator in statement.decorator_list if isinstance(statement, ast.FunctionDef) else ():
        match decorator:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name == DECORATOR:
                return decorator
    return None


def _arguments(function: ast.FunctionDef, place: str) -> dict[str | None, Any]:
    call = _decorator(function)
    assert call
    nodes = [
        *zip(ITS_PARAMETERS, call.args, strict=False),
        *((k.arg, k.value) for k in call.keywords),
    ]
    return {key: literal(node, place) for key, node in nodes}


def _imports_otter(statement: ast.stmt) -> bool:
    match statement:
        case ast.ImportFrom(str(module)) | ast.Import([ast.alias(module)]):
            return module.partition(".")[0] == "otter"
    return False


def _statements(function: ast.FunctionDef, rest: list[ast.stmt]) -> list[Example]:
    """Its body, where that can stand alone, so that a report ends at the line that failed."""
    others = [one for one in function.decorator_list if one is not _decorator(function)]
    needed = _needed_by([*function.body, *others], rest)
    values = {
        one.arg: one.arg if one.arg == ALL_VARIABLES else f"{ALL_VARIABLES}.get({one.arg!r})"
        for one in (*function.args.args, *function.args.kwonlyargs)
    }
    clashes = (_bound(function.body) | values.keys()) & _bound(needed)
    if others or clashes or any(isinstance(one, NEED_A_FUNCTION) for one in ast.walk(function)):
        function.decorator_list = others
        arguments = ", ".join(f"{name}={value}" for name, value in values.items())
        lines = [ast.unparse(function), f"{function.name}({arguments})"]
    else:
        lines = [f"{name} = {value}" for name, value in values.items() if name != value]
        lines += map(ast.unparse, function.body)
    return [Example(f"{one}\n", is_compared=False) for one in (*map(ast.unparse, needed), *lines)]


def _needed_by(users: list[ast.AST], statements: list[ast.stmt]) -> list[ast.stmt]:
    """What only a hidden case uses must stay out of a public one."""
    needed = [one for one in statements if not (_bound([one]) or _used([one]) & _bound(statements))]
    while more := [
        one
        for one in statements
        if one not in needed and (_bound([one]) or _used([one])) & _used([*users, *needed])
    ]:
        needed += more
    return [one for one in statements if one in needed]


def _used(nodes: list[Any]) -> set[str]:
    return {one.id for node in nodes for one in ast.walk(node) if isinstance(one, ast.Name)}


def _bound(nodes: list[Any]) -> set[str]:
    found = set()
    for node in nodes:
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
                found.add(name)
            case ast.alias(name, alias) if name != "*":
                found.add(alias or name.partition(".")[0])
            case _:
                found |= _bound(list(ast.iter_child_nodes(node)))
    return found
