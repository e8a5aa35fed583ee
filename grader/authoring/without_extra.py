"""Work that leaves out the extra credit must still get full marks."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator

from grader.assignment import module_name
from grader.assignment.criteria import SuiteCriterion
from grader.authoring.remarks import Remark, failures_of
from grader.authoring.verifier import Verifier
from grader.judge.criteria import kind_of
from grader.judge.criteria.suite.marks import extra_functions
from grader.report.extra_credit import ordinary_parts
from grader.source.extra_imports import Function, functions_in
from grader.source.facts import facts_of, parse
from grader.source.suite_files import SuiteFiles
from grader.text.decoding import decode
from grader.text.files import Files
from grader.text.wording import listed

REMEDY = (
    "Extra credit should be free to skip. List its files under `optional_files`, leave its names "
    "out of `gates.signatures`, and use them only inside the tests that are extra credit."
)


def check_without_extra(verifier: Verifier, solution: Files) -> Iterator[Remark]:
    files = SuiteFiles(verifier.assignment)
    criteria = verifier.assignment.settings.criteria
    if not any(one.extra_credit or one.has_extra_tests for one in criteria):
        return
    work, left_out = _without_extra(solution, files)
    # Other kinds may ask for the style and comments that cutting the code has lost.
    ordinary = tuple(one for one in files.criteria if not one.extra_credit)
    if not (left_out and ordinary):
        return
    (result,) = verifier.with_settings(criteria=ordinary).judge([work])
    subject = f"Work that leaves out the extra credit ({listed(left_out)})"
    if result.passes_ordinary_work:
        yield Remark("ok", f"{subject} passes the other tests.")
    else:
        result.criteria = ordinary_parts(result)
        yield Remark("note", f"{subject} loses ordinary points.", [*failures_of(result), REMEDY])


def _without_extra(solution: Files, files: SuiteFiles) -> tuple[Files, list[str]]:
    """The solution, less the files and definitions that only extra credit uses, and their names."""
    texts = {name: decode(data).text for name, data in solution.items() if name.endswith(".py")}
    needed: dict[bool, set[str]] = defaultdict(set)
    for one in files.assignment.settings.criteria:
        needed[one.extra_credit].update(kind_of(one).needs(one, files).files)
    imported = {name for text in texts.values() for name in facts_of(text).imported_at_top}
    gone = [
        file
        for file in sorted(needed[True] - needed[False])
        if file in solution and module_name(file).rpartition(".")[2] not in imported
    ]
    work = {name: data for name, data in solution.items() if name not in gone}
    trees = {name: parse(text) for name, text in texts.items() if name not in gone}
    definitions = [node for tree in trees.values() for node in tree.body]
    used = {name for node in definitions for name in _names_in(node) - {getattr(node, "name", "")}}
    spare = _names_for_extra_alone(files) - used
    for name, tree in trees.items():
        if cut := [node for node in tree.body if getattr(node, "name", "") in spare]:
            gone += [getattr(node, "name", "") for node in cut]
            tree.body = [node for node in tree.body if node not in cut]
            work[name] = f"{ast.unparse(tree)}\n".encode()
    return work, gone


def _names_for_extra_alone(files: SuiteFiles) -> set[str]:
    reached: dict[bool, set[str]] = defaultdict(set)
    for criterion in files.criteria:
        trees = [parse(files.text(file)) for file in files.reached_from(criterion.suites)]
        for is_extra, test in _tests_of(criterion, files):
            reached[is_extra] |= _reached(_names_in(test), trees)
    return reached[True] - reached[False]


def _tests_of(criterion: SuiteCriterion, files: SuiteFiles) -> Iterator[tuple[bool, Function]]:
    """Each with whether it is extra credit. Set-up counts as an ordinary test."""
    extra = extra_functions(criterion, criterion.suites, files)
    for suite in criterion.suites:
        for name, node in functions_in(parse(files.text(files.assignment.folder / suite)).body):
            if node.name.lower().startswith(("test", "setup")):
                yield criterion.extra_credit or name in extra.get(suite, ()), node


def _reached(names: set[str], trees: Iterable[ast.Module]) -> set[str]:
    """These, and the names in the helpers, fixtures and tables that they lead to."""
    leads: dict[str, set[str]] = defaultdict(set)
    for tree in trees:
        for _, function in functions_in(tree.body):
            leads[function.name] |= _names_in(function)
        for node in tree.body:
            if isinstance(node, ast.Assign | ast.AnnAssign):
                for name in _names_in(node) - _names_in(node.value or node):
                    leads[name] |= _names_in(node)
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    leads[alias.asname or alias.name].add(alias.name)
    while more := {lead for name in names for lead in leads[name]} - names:
        names = names | more
    return names


def _names_in(node: ast.AST) -> set[str]:
    found = (getattr(one, key, "") for one in ast.walk(node) for key in ("id", "attr", "arg"))
    return set(filter(None, found))
