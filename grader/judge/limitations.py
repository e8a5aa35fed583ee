"""What the grader withheld from work that then failed: a file, a package or the keyboard."""

import ast
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import filterfalse

from grader.intake.names import is_litter
from grader.judge.case import Case
from grader.probes.ipython import is_stood_in_for
from grader.results import Frame, Problem, SubmissionResult
from grader.source import reach
from grader.source.facts import mentions, strings_in
from grader.text.wording import listed, one_line

# These are found by reading the work, so nothing that it lacked when it ran explains them.
OF_THE_TEXT = ("files", "syntax", "forbidden", "style", "design", "documentation")
OUR_FOLDERS = ("hidden", "provided", "solution", "starter", "suites", "wrong")
LISTING = reach.LISTING | reach.MATCHING
CATCHING_NO_INPUT = ("BaseException", "EOFError", "Exception", "OSError")


def failures_in_running(result: SubmissionResult) -> list[Problem]:
    problems = [problem for gate in result.gates for problem in gate.problems]
    for criterion in result.criteria:
        of_tests = (test.staff_problem or test.problem for test in criterion.tests)
        problems += [*criterion.problems, *filter(None, of_tests)]
    return [problem for problem in problems if problem.cause not in OF_THE_TEXT]


def withheld_from(case: Case, failures: list[Problem]) -> Iterator[str]:
    """Remarks for staff."""
    errors = "\n".join({one.message for one in failures if one.cause == "exception"})
    in_errors = [name for name in case.submission.left_out if mentions(errors, name)]
    unseen = list(filterfalse(is_litter, case.submission.left_out))
    if left_out := list(dict.fromkeys([*case.submission.missed, *in_errors])):
        yield f"The code failed, and names what was left out: {one_line(listed(left_out))}."
    elif unseen and _lists_a_folder(case):
        yield f"The code failed, and lists a folder. Left out: {one_line(listed(unseen))}."
    # Colab has hundreds of packages, so a notebook's may be real though this machine lacks it.
    if packages := [p for p in unlisted_packages(case) if case.submission.cells or is_installed(p)]:
        yield (
            f"The code failed, and imports {listed(packages)}, which the sandbox does not have. "
            "If that is allowed, list it under `packages`."
        )
    if files := undeclared_files(case):
        yield (
            f"The code failed, and names the assignment's {listed(files)}, which the sandbox does "
            "not have. If it is to be opened, list it under `data`."
        )
    asked = [one.frames[-1] for one in failures if one.cause == "input" and one.frames]
    if any(_is_inside_try(frame, case) for frame in asked):
        yield "The code was stopped for reading the keyboard, inside a `try` that may have coped."


def unlisted_packages(case: Case) -> list[str]:
    stood_in = set(filter(is_stood_in_for, case.sources.imported if case.submission.cells else ()))
    imported = {name.partition(".")[0] for name in case.sources.imported - stood_in}
    others = imported - sys.stdlib_module_names - {*case.files.modules, "grader", "__main__"}
    plan = case.sandboxes.launcher().plan
    return sorted(filter(str.isidentifier, others - plan["packages"].keys() - plan["tools"].keys()))


def is_installed(name: str) -> bool:
    spec = None if name in sys.modules else find_spec(name)
    origin = spec.origin if spec else getattr(sys.modules.get(name), "__file__", None)
    return "-packages" in (origin or "")


def undeclared_files(case: Case) -> list[str]:
    """Those that the code names, and that lie in the assignment's folder or beside a suite."""
    root, files = case.assignment.folder, case.files
    strings = {text for tree in case.sources.trees.values() for text in strings_in(tree)}
    supplied = {*files.working_files, *case.submission.files}
    named = {text.partition("/")[0] for text in strings} - {n.partition("/")[0] for n in supplied}
    folders = dict.fromkeys([root, *((root / suite).parent for suite in files.suites)])
    beside = [file for folder in folders if folder.is_dir() for file in sorted(folder.iterdir())]
    return [
        file.relative_to(root).as_posix()
        for file in beside
        if file.name in named and file.suffix != ".py" and file.name not in OUR_FOLDERS
    ]


def _lists_a_folder(case: Case) -> bool:
    sources = case.sources
    return any(
        (isinstance(node, ast.Attribute) and node.attr in LISTING)
        or (isinstance(node, ast.alias) and node.name in LISTING)
        for path in sources.trees
        for node in sources.nodes(path)
    )


def _is_inside_try(frame: Frame, case: Case) -> bool:
    nodes = case.sources.nodes(frame.file) if frame.file in case.sources.trees else []
    guarded = (node for node in nodes if isinstance(node, ast.Try))
    return any(
        node.lineno <= frame.line <= (node.body[-1].end_lineno or 0)
        and any(map(_catches_no_input, node.handlers))
        for node in guarded
    )


def _catches_no_input(handler: ast.ExceptHandler) -> bool:
    caught = {node.id for node in ast.walk(handler.type or handler) if isinstance(node, ast.Name)}
    return handler.type is None or not caught.isdisjoint(CATCHING_NO_INPUT)
