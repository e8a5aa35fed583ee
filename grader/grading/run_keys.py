"""What each criterion's runs depend on. Whatever is not known to be another's counts for all."""

import hashlib
import os
from collections.abc import Collection
from pathlib import Path

import msgspec

from grader.assignment import Assignment
from grader.assignment.criteria import BaseCriterion, SuiteCriterion
from grader.grading.staleness import file_digests, judging_digest, libraries_digest
from grader.judge.criteria import kind_of
from grader.judge.reuse import RunKeys
from grader.source.reach import within_reach
from grader.source.suite_files import SuiteFiles

# Settings that are applied to what the runs showed, and change none of them.
OF_THE_MARKS = ("title", "deadline", "rubric_items", "extra_credit_cap", "criteria", "watch")
OF_A_CRITERIONS_MARKS = "title hint points points_are_weights required extra_credit".split()
SHARED_FOLDERS = ("provided", "solution", "starter")


def run_keys(assignment: Assignment, layers: Collection[str], source: Path) -> RunKeys:
    files, settings = SuiteFiles(assignment), assignment.settings
    digests = file_digests(assignment, source)
    owned = {one.id: _own_files(one, files, digests) for one in settings.criteria}
    prose = {file for file in digests if file.parent == assignment.folder and file.suffix == ".md"}
    shared = {*files.data.values(), *(f for f in digests if _is_in_a_shared_folder(f, assignment))}
    of_some = prose.union(*owned.values()) - shared

    def digest(*parts: object, own: Collection[Path] = ()) -> str:
        inputs = [one for file, one in digests.items() if file in own or file not in of_some]
        return hashlib.sha256(msgspec.json.encode([*parts, inputs])).hexdigest()

    common = digest(
        judging_digest(),
        libraries_digest(settings, layers),
        _without(settings, OF_THE_MARKS),
        _of_the_whole_rubric(files),
    )
    # A worker loads these for all suites, and one linter's settings may extend another's.
    in_use = _helpers(files).intersection(files.reached_from(files.suites))
    preloaded = [one for file, one in digests.items() if file in in_use]
    linters = [one.id for one in settings.criteria if kind_of(one).packages(one)]
    criteria = {}
    for one in settings.criteria:
        own = owned[one.id].union(*(owned[id] for id in linters if one.id in linters))
        if isinstance(one, SuiteCriterion):
            own |= within_reach(one.suites, files, of_some)
        helpers = preloaded if isinstance(one, SuiteCriterion) else []
        criteria[one.id] = digest(common, _what_it_runs(one), helpers, own=own)
    return RunKeys(common, criteria)


def _of_the_whole_rubric(files: SuiteFiles) -> object:
    """What one criterion can change for another, or for the gates."""
    criteria, suites = files.assignment.settings.criteria, files.suites
    return [
        sorted({getattr(one, "format", "") for one in criteria} - {""}),
        sorted({os.path.dirname(suite) for suite in suites}),  # noqa: PTH120
        sorted(files.scripts),
        sorted(files.hidden_data),
        sorted({*files.other_packages(suites), *files.tools_of(suites)}),
    ]


def _what_it_runs(criterion: BaseCriterion) -> dict[str, object]:
    settings = _without(criterion, OF_A_CRITERIONS_MARKS)
    tests = getattr(criterion, "tests", {})
    choices = {name: (test.hidden, test.extra_credit) for name, test in tests.items()}
    # A table with only a hint still comes before a wider one that hides its test.
    settings["tests"] = choices if any(one != (None, None) for one in choices.values()) else {}
    return settings


def _own_files(criterion: BaseCriterion, files: SuiteFiles, inputs: Collection[Path]) -> set[Path]:
    folder = files.assignment.folder
    places = [folder / place for place in kind_of(criterion).own_files(criterion) if place]
    own = {file for file in inputs if any(map(file.is_relative_to, places))}
    if isinstance(criterion, SuiteCriterion):
        own |= _helpers(files)  # a worker loads those of all suites beforehand
    return own


def _helpers(files: SuiteFiles) -> set[Path]:
    suites = {files.assignment.folder / suite for suite in files.suites}
    return {file for file in files.used_by(files.suites) if file.suffix == ".py"} - suites


def _is_in_a_shared_folder(file: Path, assignment: Assignment) -> bool:
    return any(file.is_relative_to(assignment.folder / name) for name in SHARED_FOLDERS)


def _without(settings: msgspec.Struct, names: Collection[str]) -> dict[str, object]:
    return {k: v for k, v in msgspec.to_builtins(settings).items() if k not in names}
