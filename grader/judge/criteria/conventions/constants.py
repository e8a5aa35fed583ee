"""Find a constant's value written out where its name belongs.

A literal is at fault only if it equals one of the student's own constants and stands where the
assignment says that one goes. So `row + 1` is safe whatever the constants are.
"""

import ast
from collections.abc import Iterator
from itertools import pairwise

from grader.judge.criteria.conventions import Constants
from grader.results import Frame, Problem
from grader.text.wording import listed, plural

Function = ast.FunctionDef | ast.AsyncFunctionDef


def constant_problems(rules: Constants, trees: dict[str, ast.Module]) -> Iterator[Problem]:
    names = _names_by_value(rules, trees)
    for path, tree in trees.items():
        places = {place for place in _Places(rules).under(tree) if _value(place) in names}
        bare = sorted(places, key=lambda place: (place.lineno, place.col_offset))
        if bare:
            value, lines = _value(bare[0]), list(dict.fromkeys(str(one.lineno) for one in bare))
            where = f"{plural('line', len(lines))} {listed(lines)}"
            yield Problem(
                cause="design",
                message=f"{path} has a bare value in place of a named constant, on {where}.",
                hint=f"Write `{names[value]}`, not `{value[:40]}`, so that it says what it means.",
                frames=[Frame(path, bare[0].lineno)],
            )


def _value(node: ast.AST) -> str:
    """A literal as Python spells it, which tells 1 from True; "" for anything else."""
    match node:
        case ast.Constant(value) if value is not None and not _is_huge(value):
            return repr(value)
        case ast.UnaryOp(ast.USub(), ast.Constant() as operand):
            return f"-{_value(operand)}"
    return ""


def _is_huge(value: object) -> bool:
    return isinstance(value, int) and value.bit_length() > 1000  # `repr` refuses these


def _last_name(node: ast.AST) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
    return ""


def _assignments(scope: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    for node in ast.walk(scope):
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                yield from zip(targets, values, strict=False)
            case ast.Assign([ast.Tuple(targets)], ast.Call(ast.Name("range"), [_])):
                yield from ((target, ast.Constant(n)) for n, target in enumerate(targets))
            case ast.Assign(targets, value):
                yield from ((target, value) for target in targets)
            case ast.AnnAssign(target, _, ast.expr() as value) | ast.NamedExpr(target, value):
                yield target, value


def _names_by_value(rules: Constants, trees: dict[str, ast.Module]) -> dict[str, str]:
    wanted = {name.rpartition(".")[2]: name for name in rules.names}
    return {
        _value(value): wanted[_last_name(target)]
        for tree in trees.values()
        for target, value in _assignments(tree)
        if _last_name(target) in wanted and _value(value)
    }


class _Places:
    """Finds the expressions that stand where one of the constants belongs."""

    def __init__(self, rules: Constants) -> None:
        self._givers = rules.returned_by
        self._takers = rules.takers()

    def under(self, tree: ast.Module) -> Iterator[ast.expr]:
        # With each node, the variables and attributes that are known to hold a constant there.
        pending: list[tuple[ast.AST, frozenset[str]]] = [(tree, frozenset())]
        while pending:  # not by recursion, since a student's expression may be very deep
            node, holders = pending.pop()
            if isinstance(node, ast.ClassDef):
                holders = frozenset(self._attributes(node))
            elif isinstance(node, Function):
                holders |= self._variables(node)
            for place in self._at(node, holders):
                yield from _alternatives(place)
            pending += [(child, holders) for child in ast.iter_child_nodes(node)]

    def _attributes(self, owner: ast.ClassDef) -> Iterator[str]:
        for method in owner.body:
            if isinstance(method, Function) and method.name in self._givers:
                for node in ast.walk(method):
                    if isinstance(node, ast.Return) and isinstance(node.value, ast.Attribute):
                        yield _key(node.value)

    def _variables(self, function: Function) -> set[str]:
        given: dict[str, bool] = {}
        for target, value in _assignments(function):
            if isinstance(target, ast.Name):
                given[target.id] = given.get(target.id, True) and self._holds(value, frozenset())
        names = {name for name, always in given.items() if always}
        if function.name in self._takers:
            parameters = [one.arg for one in function.args.args if one.arg != "self"]
            names.update(parameters[self._takers[function.name][0] :][:1])
        return names

    def _holds(self, node: ast.expr, holders: frozenset[str]) -> bool:
        if isinstance(node, ast.Call):
            return _last_name(node.func) in self._givers
        return _key(node) in holders

    def _at(self, node: ast.AST, holders: frozenset[str]) -> Iterator[ast.expr]:
        match node:
            case ast.Call(callee, arguments, keywords) if _last_name(callee) in self._takers:
                position, name = self._takers[_last_name(callee)]
                yield from arguments[position : position + 1]
                yield from (keyword.value for keyword in keywords if keyword.arg == name)
            case ast.Compare(left, _, others):
                for one, other in pairwise([left, *others]):
                    if self._holds(one, holders):
                        yield other
                    if self._holds(other, holders):
                        yield one
            case ast.Assign([target], value) if self._holds(target, holders):
                yield value
            case ast.Subscript(ast.Dict(keys), index) if self._holds(index, holders):
                yield from filter(None, keys)
            case ast.Match(subject, cases) if self._holds(subject, holders):
                patterns = (part for case in cases for part in ast.walk(case.pattern))
                yield from (part.value for part in patterns if isinstance(part, ast.MatchValue))


def _key(node: ast.expr) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name(owner), name):
            return f"{owner}.{name}"
    return "?"


def _alternatives(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return items
        case ast.IfExp(_, one, other):
            return [one, other]
    return [node]
