"""Understand the command of one Classroom test: as tests to run, or as runs of a program."""

import posixpath
import re
from typing import NamedTuple

from grader.authoring.importing.draft import Table
from grader.authoring.importing.formats.classroom.listing import Test
from grader.authoring.importing.formats.classroom.patterns import (
    from_grep,
    from_javascript,
    negated,
)
from grader.authoring.importing.formats.classroom.recipes import stops_on_failure, written_out
from grader.authoring.importing.selecting import (
    PYTEST,
    CannotImport,
    Selection,
    pytest_selection,
    unittest_selection,
)
from grader.authoring.importing.shell import Command, commands_in
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import is_named_as_test
from grader.authoring.importing.uses import Uses
from grader.source.listed_tests import listed_tests

_HARMLESS = frozenset(
    "apt apt-get chmod conda echo ls mkdir pip pip3 pwd set source . true venv ensurepip".split()
)
_LINTERS = ("flake8", "pycodestyle", "pylint", "ruff")


class Run(NamedTuple):
    """Of the student's program."""

    program: str
    arguments: list[str]
    typed: str
    expected: str
    match: str
    must_succeed: bool = True  # or else its exit status is lost in a pipe


class Script(NamedTuple):
    """The instructor's own, which tests by running to its end, or by what it prints."""

    path: str
    code: str  # in place of a path, from `python -c`
    run: Run


class Style(NamedTuple):
    settings: Table


Check = Selection | Run | Script | Style


def checks_of(test: Test, source: Source) -> list[Check]:
    """All of them must pass. Raises CannotImport."""
    if test.action == "python":
        # With no such file, that action leaves the search to pytest.
        is_found = any(path.endswith("_test.py") for path in source.python)
        return [pytest_selection(["*_test.py"] if is_found else [], source)]
    if test.action not in ("command", "io"):
        raise CannotImport(f"the action autograding-{test.action}-grader is not known")
    if test.match not in ("trimmed", "contains", "search"):
        raise CannotImport(f"its comparison is {test.match!r}, and not exact, contains or regex")
    pipelines = _pipelines(written_out(test.command, source))
    if run := _by_its_last_echo(pipelines, test, source):
        return [run]
    pipelines, test = _without_verdict(pipelines, test)
    checks: list[Check] = []
    folder = ""
    stops = False  # after `set -e`
    may_fail_unseen = False  # if a command of its own follows
    last_is_check = False
    for pipeline in pipelines:
        first = pipeline[0]
        may_fail_unseen |= last_is_check and (first.before == "&&" or not stops)
        if first.before == "||" or (may_fail_unseen and first.before == ";"):
            raise CannotImport(f"`{test.command}` goes on after a failure")
        last_is_check = False
        if first.words[0] == "set":
            undoes = any(word.startswith("+") for word in first.words)
            stops = not undoes and (stops or stops_on_failure(first.words))
        elif first.words[0] == "cd":
            folder = posixpath.normpath(posixpath.join(folder, *first.words[1:2])).strip(".")
        elif pipeline[1:] or first.tool[0] not in _HARMLESS or ">" in first.redirections:
            checks.append(_check(pipeline, test, source, folder))
            last_is_check = True
    if not checks:
        raise CannotImport(f"`{test.command}` runs nothing of the student's")
    if checks[1:] and (len(set(map(type, checks))) > 1 or test.expected or test.typed):
        raise CannotImport(f"`{test.command}` does several things at once")
    return checks


def is_only_installing(setup: str) -> bool:
    try:
        return all(one.tool[0] in _HARMLESS and not one.redirections for one in commands_in(setup))
    except ValueError:
        return False


def _pipelines(line: str) -> list[list[Command]]:
    pipelines: list[list[Command]] = []
    try:
        for command in commands_in(line):
            if command.before != "|" or not pipelines:
                pipelines.append([])
            pipelines[-1].append(command)
    except ValueError:
        raise CannotImport(f"`{line}` is not understood") from None
    return pipelines


def _by_its_last_echo(pipelines: list[list[Command]], test: Test, source: Source) -> Run | None:
    """`... || echo OK` passes if grep finds nothing, and always if no output is asked for."""
    if not pipelines[1:] or pipelines[-1][1:]:
        return None
    first, *between, (last,) = pipelines
    if (last.before, last.words[0]) != ("||", "echo") or not any(one.python for one in first):
        return None
    wanted = test.expected.strip()
    is_free = not wanted and not test.typed
    said = [
        " ".join(one.words[1:])
        for (one, *_) in between
        if (one.before, one.words[0]) == ("&&", "echo")
    ]
    is_denial = (
        last.words[1:] == [wanted] and len(between) == len(said) == 1 and wanted not in said[0]
    )
    if not (is_free or is_denial):
        return None
    run = _check(first, test._replace(expected="", match="contains"), source, "")
    if isinstance(run, Run) and is_free:
        return run._replace(expected="", match="contains", must_succeed=False)
    if isinstance(run, Run) and run.match == "search":
        return run._replace(expected=negated(run.expected))
    return None


def _without_verdict(
    pipelines: list[list[Command]], test: Test
) -> tuple[list[list[Command]], Test]:
    """`... && echo OK || echo BAD`, where OK is expected, only shows the exit status."""
    echoes = [(one[0].before, one[0].words[0], " ".join(one[0].words[1:])) for one in pipelines]
    wanted = test.expected.strip()
    has_else = bool(echoes) and echoes[-1][:2] == ("||", "echo") and wanted not in echoes[-1][2]
    end = len(echoes) - has_else - 1
    if wanted and end > 0 and echoes[end] == ("&&", "echo", wanted):
        return pipelines[:end], test._replace(expected="", match="contains")
    return pipelines, test


def _check(pipeline: list[Command], test: Test, source: Source, folder: str) -> Check:
    typed = test.typed
    if pipeline[1:] and pipeline[0].words[0] in ("echo", "printf", "cat"):
        typed, pipeline = _printed_by(pipeline[0], source, folder), pipeline[1:]
    command, *filters = pipeline
    tool, *words = command.tool
    python = command.python or []
    if tool in (*PYTEST, "unittest") and not filters:
        select = unittest_selection if tool == "unittest" else pytest_selection
        return _of_others(select(words, source, folder), source)
    if tool in _LINTERS and not filters:
        return Style(_style(tool, words, source))
    if command.words[0].endswith(".py"):
        python = command.words
    if (
        not python
        or python[1:2] == ["doctest"]
        or command.redirections.keys() - {"<", "<<<", "2>", "2>&1"}
    ):
        raise CannotImport(f"`{test.command}` is no run of pytest, unittest, a linter or a program")
    if "<" in command.redirections:
        typed = _text_of(command.redirections["<"], source, folder)
    typed = command.redirections.get("<<<", typed)
    name = {"-m": f"{''.join(python[1:2]).replace('.', '/')}.py", "-c": ""}.get(
        python[0], python[0]
    )
    path = name and posixpath.normpath(posixpath.join(folder, name))
    if name and (
        (path.startswith((".", "/")) and path not in source.files)
        or "$" in path
        or path[-3:] != ".py"
    ):
        raise CannotImport(f"{name} is no Python file of the repository")
    run = Run(path, python[2 if python[0] in ("-m", "-c") else 1 :], typed, *_expected(test))
    run = _filtered(run, filters, test, source, folder) if filters else run
    if not path:
        return Script("", "".join(python[1:2]), run)
    return _by_its_file(run, source, folder, bool(filters))


def _by_its_file(run: Run, source: Source, folder: str, is_filtered: bool) -> Check:
    path = run.program
    if path not in source.files or not is_named_as_test(path) or not _tests_others(path, source):
        return run
    facts = source.facts(path)
    if listed_tests(source.text(path)) and "main" in facts.called and not is_filtered:
        if "unittest" in facts.modules and not run.expected:
            module = posixpath.relpath(path, folder or ".").removesuffix(".py")
            names = [f"{module}.{one}" for one in run.arguments if not one.startswith("-")]
            return unittest_selection(names or [f"{module}.py"], source, folder)
        if "pytest" in facts.modules:
            return pytest_selection([path], source)
    return Script(path, "", run)


def _tests_others(path: str, source: Source) -> bool:
    return any(use.path != path for use in Uses(source).used_by(path, True))


def _of_others(selection: Selection, source: Source) -> Selection:
    for suite in selection.suites:
        if not is_named_as_test(suite) and not _tests_others(suite, source):
            raise CannotImport(f"its tests lie in the student's own file, {suite}")
    return selection


def _expected(test: Test) -> tuple[str, str]:
    return from_javascript(test.expected) if test.match == "search" else test.expected, test.match


def _filtered(run: Run, filters: list[Command], test: Test, source: Source, folder: str) -> Run:
    tool, *words = filters[0].words
    flags = "".join(word[1:] for word in words if re.fullmatch(r"-[A-Za-z]+", word))
    operands = [word for word in words if not re.fullmatch(r"-[A-Za-z-]*", word)]
    if not filters[1:] and not test.expected and len(operands) == (flags.count("e") or 1):
        if tool == "grep" and set(flags) <= set("qiEFPxwe"):
            return run._replace(
                expected=from_grep(operands, flags), match="search", must_succeed=False
            )
        if tool == "diff" and set(flags) <= set("quZ"):
            expected = _text_of(operands[0], source, folder)
            return run._replace(expected=expected, match="exact", must_succeed=False)
    raise CannotImport(f"`{test.command}` passes the output through {filters[-1].words[0]}")


def _printed_by(command: Command, source: Source, folder: str) -> str:
    tool, *words = command.words
    if tool == "cat":
        return "".join(_text_of(word, source, folder) for word in words)
    words = words[1:] if tool == "echo" and words[:1] in (["-e"], ["-n"], ["-ne"]) else words
    if tool == "printf" and len(words) != 1:
        raise CannotImport("its printf has a format")
    # Classroom's shell is dash, whose echo reads these even without -e.
    text = " ".join(words).replace("\\n", "\n").replace("\\t", "\t")
    return text if tool == "printf" else f"{text}\n"


def _text_of(name: str, source: Source, folder: str) -> str:
    if (path := posixpath.normpath(posixpath.join(folder, name))) not in source.files:
        raise CannotImport(f"{name} is not in the source")
    return source.text(path)


def _style(tool: str, words: list[str], source: Source) -> Table:
    settings: Table = {"kind": "style", "tool": tool}
    options = re.findall(r"--([\w-]+)(?:[= ](?!-)(\S+))?", " ".join(words))
    for option, value in options:
        if option == "max-line-length" and value.isdecimal():
            settings["max_line_length"] = int(value)
        elif option in ("select", "ignore", "extend-ignore", "disable"):
            settings["select" if option == "select" else "ignore"] = value.strip(",").split(",")
        elif option not in ("count", "show-source", "statistics", "exclude"):
            raise CannotImport(f"{tool}'s option --{option} is not understood")
    files = {"flake8": (".flake8", "setup.cfg", "tox.ini"), "pylint": (".pylintrc", "pylintrc")}
    if config := next((name for name in files.get(tool, ()) if name in source.files), ""):
        settings["config"] = config
    return settings
