"""Make a suite of the tests that run a script of the instructor's, which is left as it is."""

from dataclasses import replace

from grader.authoring.importing.formats.classroom.commands import Check, Script
from grader.authoring.importing.formats.classroom.listing import Test
from grader.authoring.importing.selecting import Selection
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import slug

Understood = list[tuple[Test, list[Check]]]

SUITE = "classroom_commands_test.py"
_START = '''"""Written by `grader import`: each test runs a script, as a Classroom command did."""

import io
import re
import sys
from pathlib import Path

import pytest


@pytest.fixture
def run(monkeypatch, capsys):
    def run(code, file, arguments, typed):
        path = Path(__file__).parent / file
        monkeypatch.setattr(sys, "argv", [file, *arguments])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        monkeypatch.syspath_prepend(path.parent)
        names = {"__name__": "__main__", "__file__": str(path)}
        try:
            exec(compile(code or path.read_bytes(), path, "exec"), names)
        except SystemExit as ending:
            assert not ending.code, f"{file} ended with the status {ending.code}"
        return capsys.readouterr().out.strip()

    return run
'''


def with_scripts_as_suites(source: Source, understood: Understood) -> tuple[Source, Understood]:
    functions: list[str] = []

    def as_selection(test: Test, check: Check) -> Check:
        if not isinstance(check, Script):
            return check
        name = f"test_{len(functions) + 1}_{slug(test.name).encode('ascii', 'ignore').decode()}"
        functions.append(_function(name, test.name, check))
        return Selection([SUITE], [name])

    changed = [(test, [as_selection(test, one) for one in checks]) for test, checks in understood]
    if not functions:
        return source, understood
    text = "\n\n".join([_START, *functions])
    return replace(source, files=source.files | {SUITE: text.encode()}), changed


def _function(name: str, title: str, script: Script) -> str:
    run = script.run
    expected = run.expected if run.match == "search" else run.expected.strip()
    comparisons = {
        "search": f"re.search({expected!r}, output)",
        "contains": f"{expected!r} in output",
    }
    call = f"run({script.code!r}, {script.path or '-c'!r}, {run.arguments!r}, {run.typed!r})"
    lines = [f"def {name}(run):", repr(title), call]
    if expected or run.match != "contains":
        comparison = comparisons.get(run.match, f"output == {expected!r}")
        lines[-1:] = [f"output = {call}", f"assert {comparison}"]
    return "\n    ".join(lines) + "\n"
