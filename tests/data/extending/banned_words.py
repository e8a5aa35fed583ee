"""A criterion that no name in the code is on the instructor's list, and that `twice(21)` ends."""

import ast

from msgspec.structs import replace

from grader.assignment.criteria import BaseCriterion
from grader.assignment.paths import check_path
from grader.judge.criteria.kind import WITHHELD, Kind
from grader.judge.criteria.scoring import pass_or_fail
from grader.results import Frame, Problem


class BannedWords(BaseCriterion, kw_only=True, frozen=True, tag="banned_words"):
    words: str  # a file, with a word on each line


def check(criterion, case):
    banned = [] if case.public_only else (case.assignment.folder / criterion.words).read_text().split()
    problems = [
        Problem(cause="design", message=f"Rename {node.id}.", frames=[Frame(file, node.lineno)])
        for file in case.sources.trees
        for node in case.sources.nodes(file)
        if isinstance(node, ast.Name) and node.id in banned
    ]
    with case.sandboxes.started(1, case.deadline) as bridge:
        names = bridge.attempt("run", "work", None, None)
        answer = names if isinstance(names, Problem) else bridge.attempt("call", names["twice"], None, 21)
    if isinstance(answer, Problem):
        problems.append(answer)
    return pass_or_fail(criterion, problems)


KIND = Kind(
    settings=BannedWords,
    validate=lambda criterion, assignment: check_path("`words`", criterion.words),
    load_check=lambda: check,
    public_part=lambda criterion, files: replace(criterion, words=WITHHELD),
    secret_files=lambda criterion: [criterion.words],
    runs_code=True,
)
