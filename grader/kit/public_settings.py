"""The kit's assignment.toml. It is written afresh, so that no comment travels either."""

import json
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.assignment import Criterion, Settings
from grader.assignment.criteria import SuiteCriterion
from grader.criteria.tester import TesterCriterion
from grader.kit.public_files import PublicFiles
from grader.source.suite_files import SuiteFiles

WITHHELD = "withheld/until_grading"
HEADING = "# The self-test's rubric. Grading uses the instructor's copy, with its hidden checks.\n"


def with_scripts_declared(settings: Settings, files: SuiteFiles) -> Settings:
    """The import gate goes by all the suites, and must not change when some are taken away."""
    return replace(settings, gates=replace(settings.gates, scripts=tuple(sorted(files.scripts))))


def public_settings(public: PublicFiles, travelling: Collection[str], has_boards: bool) -> bytes:
    settings = with_scripts_declared(public.assignment.settings, public.files)
    data = [
        entry
        for entry in settings.data
        if any(PurePosixPath(name).is_relative_to(entry) for name in travelling)
    ]
    settings = replace(
        settings,
        criteria=tuple(_public_part(criterion, public) for criterion in settings.criteria),
        data=tuple(data),
        boards=settings.boards if has_boards else "",
        deadline=None,  # a self-test takes no penalty, and Windows may not know the zone
    )
    table = msgspec.to_builtins(settings)
    criteria = "".join(f"\n[[criteria]]\n{_lines(one)}" for one in table.pop("criteria"))
    return f"{HEADING}{_lines(table)}{criteria}".encode()


def _public_part(criterion: Criterion, public: PublicFiles) -> Criterion:
    match criterion:
        case SuiteCriterion(hidden=True):
            return replace(criterion, suite=f"{WITHHELD}.py", hidden_suite="", tests={}, hint="")
        case SuiteCriterion():
            hidden_suite = criterion.hidden_suite and f"{WITHHELD}.py"
            tests = {k: v for k, v in criterion.tests.items() if _is_public(k, criterion, public)}
            return replace(criterion, hidden_suite=hidden_suite, tests=tests)
        case TesterCriterion():
            return replace(criterion, bugs=criterion.bugs and f"{WITHHELD}.toml")
    return criterion


def _is_public(key: str, criterion: SuiteCriterion, public: PublicFiles) -> bool:
    if not criterion.hidden_suite:
        return True
    # Where both suites have the function, one of its cases may be a hidden input.
    may_be_hidden = "[" in key and public.facts_behind(criterion.hidden_suite).names_test(key)
    return public.facts_behind(criterion.suite).names_test(key) and not may_be_hidden


def _lines(table: dict[str, Any]) -> str:
    return "".join(f"{key} = {_toml(value)}\n" for key, value in table.items() if value is not None)


def _toml(value: object) -> str:
    if isinstance(value, dict):
        pairs = (f"{_toml(k)} = {_toml(v)}" for k, v in value.items() if v is not None)
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
