"""A Gradescope autograder whose tests are unittest or pytest files."""

import ast
import posixpath

from grader.authoring.importing.draft import Draft, Format, LeftOut
from grader.authoring.importing.following import is_for_students, is_subject
from grader.authoring.importing.formats.gradescope.script import SCRIPT, Plan, plan_of
from grader.authoring.importing.names import is_reference
from grader.authoring.importing.roles import draft_for
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import is_named_as_test, note_unused_tests, suites_in
from grader.authoring.importing.uses import Uses
from grader.authoring.importing.versions import defined_in, locate
from grader.authoring.importing.weights import add_weighted_suites
from grader.source.facts import combined
from grader.source.imports import called_name
from grader.text.files import Files


def recognise(source: Source) -> bool:
    return not source.chosen and SCRIPT in source.files


def read(source: Source, solution: Files) -> Draft:
    plan = plan_of(source)
    if not plan.suites:
        why = "it runs no unittest or pytest file, and works out its scores by itself"
        if any("gradescope_utils" in source.facts(one).modules for one in suites_in(source)):
            why = (
                "it leaves the tests to code that may order and score them in a way of its own. "
                "To import the tests alone, remove that script from a copy"
            )
        return Draft(source.name, left_out=[LeftOut(SCRIPT, why)])
    students = list(dict.fromkeys([*plan.copied, *_checked_files(source, plan.suites)]))
    copies = {
        name: original
        for name, original in plan.duplicates.items()
        if name not in (*students, original, *plan.duplicates.values())
        if original in students or original not in source.files
    }
    students += dict.fromkeys(one for one in copies.values() if one not in students)
    rest_is_given = bool(plan.copied) and not plan.copies_all
    if plan.copies_all or not plan.copied:
        students += _replaced_by_work(source, plan.suites, solution, students)
        is_known = bool(students or solution) or _lacks_a_module(source, plan.suites)
        students += _tested_modules(source, plan.suites, solution, is_known)
        rest_is_given = bool(students) or _lacks_a_module(source, plan.suites)
    draft = draft_for(
        source, plan.suites, solution, students=students, copies=copies, rest_is_given=rest_is_given
    )
    code = [name for name in draft.files if name.endswith((".py", ".ipynb"))] or draft.files
    draft.optional_files += [name for name in draft.files if name not in code]
    draft.files = code
    draft.notes += plan.notes
    if rest_is_given and not solution:
        _provide_the_rest(draft, source, plan)
    add_weighted_suites(draft, source, plan.suites, hidden=plan.hidden)
    note_unused_tests(draft, source, f"{SCRIPT} does not run it")
    return draft


def _checked_files(source: Source, suites: list[str]) -> list[str]:
    """Those that `check_submitted_files` is asked about."""
    found = []
    for tree in map(source.tree, Uses(source).closure(suites)):
        values = {
            ast.unparse(node.targets[0]): node.value
            for node in ast.walk(tree)
            if isinstance(node, ast.Assign)
        }
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and called_name(node) == "check_submitted_files":
                for paths in [*node.args, *(one.value for one in node.keywords)][:1]:
                    found += _listed_in(paths, values)
    names = map(posixpath.normpath, found)
    return [name for name in names if name[0].isalnum() and name[-1].isalnum() and "*" not in name]


def _listed_in(node: ast.expr, values: dict[str, ast.expr]) -> list[str]:
    """The texts of a list that is written out. Those in any other expression are no names."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
            return [text for part in parts for text in _listed_in(part, values)]
        case ast.BinOp(left, ast.Add(), right):
            sides = [values.get(ast.unparse(side), side) for side in (left, right)]
            lists = [side for side in sides if isinstance(side, ast.List | ast.Tuple)]
            return [text for one in lists for text in _listed_in(one, {})]
    others = dict(values)
    value = others.pop(ast.unparse(node), None)
    return _listed_in(value, others) if value else []


def _replaced_by_work(
    source: Source, suites: list[str], solution: Files, known: list[str]
) -> list[str]:
    """The source's modules of which the solution has another version, to be copied over them."""
    modules = [path for path in Uses(source).closure(suites) if path not in [*suites, *known]]
    return [
        path
        for path in modules
        if (found := locate(path, solution)) and solution[found] != source.files[path]
    ]


def _tested_modules(
    source: Source, suites: list[str], solution: Files, is_known: bool
) -> list[str]:
    """Those of the source that look like the instructor's answer, which a student's replaces."""
    uses = Uses(source)
    modules = [
        path
        for path in uses.closure(suites)
        if not (is_named_as_test(path) or is_reference(path) or "/" in path)
        and source.facts(path).modules.isdisjoint({"gradescope_utils", "pytest", "unittest"})
    ]
    subjects = [path for path in modules if is_subject(path, suites)]
    if subjects or is_known:
        return [path for path in subjects if not solution or locate(path, solution)]
    imported = {path for module in modules for path in uses.closure([module])[1:]}
    return [path for path in modules if path not in imported and defined_in(source, path)]


def _lacks_a_module(source: Source, suites: list[str]) -> bool:
    uses = Uses(source)
    return any(
        not use.path for path in uses.closure(suites) for use in uses.imported_by(path, False)
    )


def _provide_the_rest(draft: Draft, source: Source, plan: Plan) -> None:
    """With no solution to show what work imports, it may import whatever lay beside it."""
    tested = combined(map(source.facts, plan.suites)).names
    for path in source.python:
        is_new = path not in [*draft.written, *draft.files, *plan.runners] and "/" not in path
        if is_new and is_for_students(source, path) and defined_in(source, path).isdisjoint(tested):
            draft.written.setdefault(f"provided/{path}", source.files[path])


FORMAT = Format(name="a Gradescope autograder", looks_for=SCRIPT, recognise=recognise, read=read)
