"""Which files a tester runs among, and what its source gives away."""

import ast
import sys
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from grader.assignment import Assignment, module_name
from grader.judge.case import Case
from grader.source.facts import combined, facts_of
from grader.source.student_code import Sources, read_sources
from grader.source.subjects import Subject
from grader.submission import Submission
from grader.text.decoding import decode

INTROSPECTING = frozenset(
    {"__closure__", "__code__", "__globals__", "f_code", "f_locals", "f_globals", "tb_frame"}
    | {"get_objects", "get_referents", "getclosurevars", "settrace", "setprofile", "meta_path"}
)


def reference_modules(case: Case, tester: str, solution: Mapping[str, bytes]) -> dict[str, bytes]:
    """The instructor's versions of the modules that a tester runs among."""
    assignment = case.assignment
    wanted = [file for file in assignment.settings.files if file != tester and file in solution]
    needed = _reached_from(wanted, solution, assignment).texts
    public = {tester, *case.files.provided}
    return {file: solution[file] for file in needed if file not in public}


def files_for_trials(
    case: Case, tester: str, subject: Subject, solution: Mapping[str, bytes]
) -> dict[str, bytes]:
    """The student's tester and its helpers, with an empty file for each reference module."""
    ours = dict.fromkeys(reference_modules(case, tester, solution), b"")
    taken = {*map(module_name, [*ours, *case.files.provided]), *sys.stdlib_module_names}
    theirs = {
        file: data
        for file, data in case.submission.files.items()
        if file == tester or not file.endswith(".py") or module_name(file) not in taken
    }
    data = {file: data for file, data in solution.items() if not file.endswith(".py")}
    # Their text is handed over for each run, so that no file holds it.
    return data | theirs | ours | {subject.file: b""}


def _reached_from(roots: list[str], files: Mapping[str, bytes], assignment: Assignment) -> Sources:
    narrowed = replace(assignment, settings=replace(assignment.settings, files=tuple(roots)))
    return read_sources(Submission(id="", files=dict(files)), narrowed)


def introspection(case: Case, tester: str) -> Iterator[str]:
    """Places where a tester looks into the interpreter, as it would to tell versions apart."""
    required = case.assignment.settings.files
    for file in case.sources.trees:
        if file == tester or file not in required:
            for node in case.sources.nodes(file):
                if isinstance(node, ast.Attribute) and node.attr in INTROSPECTING:
                    yield f"{file}, line {node.lineno}, uses {node.attr}"


def own_additions(case: Case, tester: str, solution: Mapping[str, bytes]) -> list[str]:
    """Names that the tester takes from the student's modules, and that the instructor's lack."""
    replaced = [file for file in case.sources.trees if file in solution and file != tester]
    ours = combined(facts_of(decode(solution[file]).text) for file in replaced)
    defined = {_defined(node) for file in replaced for node in case.sources.nodes(file)}
    used = {
        node.attr if isinstance(node, ast.Attribute) else node.name
        for node in case.sources.nodes(tester)
        if isinstance(node, ast.Attribute | ast.alias)
    }
    return sorted(used & defined - ours.names)


def _defined(node: ast.AST) -> str:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Name(name, ast.Store()) | ast.Attribute(_, name, ast.Store()):
            return name
    return ""
