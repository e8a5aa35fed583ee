"""Which tests otter counts, and how. Both depend on its version."""

import ast
import posixpath
import re
from collections.abc import Iterator

from packaging.requirements import InvalidRequirement, Requirement

from grader.authoring.importing.source import Source
from grader.authoring.importing.zipped import zipped_files
from grader.intake.names import is_zip
from grader.judge.criteria.doctest import otter
from grader.judge.criteria.doctest.questions import assigned, is_question, literal
from grader.source.facts import parse
from grader.text.decoding import decode

REQUIREMENTS = "requirements.txt"
MARK = "OK_FORMAT"  # every test file has it from otter 4 on, and none before
SAME_NAME = "a later test has the same `name`, and otter counts only the last"


def is_all_or_nothing(source: Source) -> bool:
    """Before otter 2, a question earned nothing unless all its cases passed."""
    lines = (line for data in _requirements(source) for line in decode(data).text.splitlines())
    return any(map(_asks_for_first_version, lines))


def _requirements(source: Source) -> Iterator[bytes]:
    """Its own, and those of an autograder zip that lies beside the notebook."""
    for path, data in source.files.items():
        if path == REQUIREMENTS:
            yield data
        elif is_zip(path) and "/" not in path:
            yield zipped_files(data, REQUIREMENTS).get(REQUIREMENTS, b"")


def _asks_for_first_version(line: str) -> bool:
    try:
        wanted = Requirement(line.partition("#")[0].strip())
    except InvalidRequirement:
        return False
    pins = [one.version for one in wanted.specifier if one.operator in ("==", "~=")]
    is_otter = re.fullmatch(r"otter[-_]grader", wanted.name.lower())
    return bool(is_otter) and any(one.partition(".")[0] in ("0", "1") for one in pins)


def overwritten(source: Source, paths: list[str], notebook_code: str) -> list[str]:
    """The test files whose results otter drops, as it keeps one for each name."""
    questions = {
        posixpath.basename(path).removesuffix(".py"): path
        for path in sorted(paths)
        if assigned(MARK, source.tree(path))
    }
    # Those that the notebook does not check are run after its last statement.
    stops = otter.stops_in(ast.Module([*parse(notebook_code).body, ast.Pass()], []), [*questions])
    in_order = [questions[name] for name in sorted(questions, key=stops.__getitem__)]
    last = {_name_in(source.tree(path), path): path for path in in_order}
    return [path for path in paths if path in in_order and path not in last.values()]


def _name_in(tree: ast.Module, path: str) -> str:
    if is_question(tree):
        return str(literal(assigned("test", tree), path).get("name", path))
    return str(literal(assigned("name", tree), path))
