"""Make criteria of Classroom's tests. Runs of one program, compared in one way, share one."""

from itertools import groupby
from pathlib import PurePosixPath

from grader.authoring.importing.draft import Draft, Table
from grader.authoring.importing.formats.classroom.commands import Run, Style, is_only_installing
from grader.authoring.importing.formats.classroom.listing import Test
from grader.authoring.importing.formats.classroom.scripts import Understood
from grader.authoring.importing.selecting import Selection
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import TIMEOUT, slug, suite_criterion
from grader.results import total
from grader.source.listed_tests import listed_tests


def add_criteria(draft: Draft, source: Source, understood: Understood) -> None:
    def group_key(index: int) -> object:
        test, (first, *others) = understood[index]
        if isinstance(first, Run) and not others and test.points:
            return first.program, first.match
        return index

    for _, indexes in groupby(range(len(understood)), group_key):
        group = [understood[index] for index in indexes]
        test, checks = group[0]
        if isinstance(checks[0], Run):
            _add_runs(draft, source, group)
        elif isinstance(checks[0], Style):
            draft.add({"id": slug(test.name), "points": test.points} | checks[0].settings)
            draft.test_packages.append(checks[0].settings["tool"])
            if config := checks[0].settings.get("config"):
                draft.written[config] = source.files[config]
        else:
            draft.add(_of_suites(test, [c for c in checks if isinstance(c, Selection)], source))
    for setup in dict.fromkeys(test.setup.strip() for test, _ in understood):
        if not is_only_installing(setup):
            draft.notes.append(f"The set-up command `{setup}` is not run.")


def _of_suites(test: Test, selections: list[Selection], source: Source) -> Table:
    suites = list(dict.fromkeys(suite for one in selections for suite in one.suites))
    criterion = _titled(suite_criterion(slug(test.name), test.points, suites), test)
    if test.action != "python":
        del criterion["all_or_nothing"]
    if any(one.only for one in selections):
        only = [name for one in selections for name in _names(one, source, bool(suites[1:]))]
        criterion["only"] = list(dict.fromkeys(only))
    return criterion


def _names(selection: Selection, source: Source, with_file: bool) -> list[str]:
    if selection.only:
        start = f"{selection.suites[0]}::" if with_file and not selection.suites[1:] else ""
        return [start + name for name in selection.only]
    tests = ((suite, listed_tests(source.text(suite))) for suite in selection.suites)
    return [f"{suite}::{test.name}" for suite, listed in tests for test in listed]


def _titled(criterion: Table, test: Test) -> Table:
    id = criterion["id"]
    return criterion if test.name == id else {"id": id, "title": test.name} | criterion


def _add_runs(draft: Draft, source: Source, group: Understood) -> None:
    cases = [(test, run) for test, checks in group for run in checks if isinstance(run, Run)]
    test, first = cases[0]
    id = slug(PurePosixPath(first.program).stem if group[1:] else test.name)
    points = total(one.points for one, _ in group)
    draft.add({"id": id, "kind": "io", "points": points, "program": first.program})
    criterion = draft.criteria[-1]
    criterion |= {"cases": f"cases/{criterion['id']}", "match": first.match, "timeout": TIMEOUT}
    names = [f"{number}_{slug(one.name)}" for number, (one, _) in enumerate(cases, 1)]
    if not group[1:]:
        draft.criteria[-1] = _titled(criterion, test)
    else:
        criterion["all_or_nothing"] = False
        if len({one.points for one, _ in group}) > 1:
            weights = zip(names, cases, strict=True)
            criterion["tests"] = {name: {"weight": one.points} for name, (one, _) in weights}
    for name, (one, run) in zip(names, cases, strict=True):
        _add_case(draft, source, f"{criterion['cases']}/{name}", run)
        if not run.expected and not run.must_succeed and run.match == "contains":
            draft.notes.append(
                f'"{one.name}" passes whatever {run.program} prints, as in Classroom.'
            )
        elif not run.expected and run.match == "contains":
            draft.notes.append(f'"{one.name}" asks only that {run.program} ends without an error.')


def _add_case(draft: Draft, source: Source, path: str, run: Run) -> None:
    parts = {
        "in": run.typed,
        "args": " ".join(map(_quoted, run.arguments)),
        "status": "0" * run.must_succeed,
        "out": run.expected,
    }
    for part, text in parts.items():
        if text or part == "out":
            draft.written[f"{path}.{part}"] = (text.removesuffix("\n") + "\n").encode()
    for name in (word.removeprefix("./") for word in (*run.arguments, *run.typed.split())):
        if name in source.files and name not in (*draft.files, *draft.work):
            draft.written[f"{path}.given/{name}"] = source.files[name]


def _quoted(word: str) -> str:
    """As NAME.args is read, where a backslash escapes nothing."""
    if word and not any(char.isspace() or char in "'\"" for char in word):
        return word
    return '"' + word.replace('"', '"\'"\'"') + '"'
