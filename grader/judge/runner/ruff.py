"""Run ruff for a suite. It is no Python program, so no sandbox can.

It never runs what it reads. Here it reads only the files as they were handed in, obeys only the
instructor's settings, and writes nothing.
"""

import os
import subprocess
from collections.abc import Iterator, Sequence
from importlib.util import find_spec

from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.guards import unguarded
from grader.judge.criteria.style import linter_process
from grader.judge.runner.commands import Commands
from grader.testing.jobs import Finished
from grader.testing.locations import below, exists, joined

SWITCHES = frozenset(
    "--check --diff --exit-zero --ignore-noqa --isolated --no-cache --no-fix --no-preview "
    "--preview --quiet -q --silent -s --statistics".split()
)
WITH_A_VALUE = frozenset(
    "--color --config --exclude --extend-exclude --extend-ignore --extend-select --ignore "
    "--line-length --output-format --per-file-ignores --select --target-version".split()
)
ALWAYS = ("--no-cache", "--no-respect-gitignore")
ONLY_READING = {"check": ("--no-fix", "--no-fix-only"), "format": ()}
CONFIG_FILES = (".ruff.toml", "ruff.toml", "pyproject.toml")  # in ruff's order
WHAT_WORKS = "The grader runs `ruff check` and `ruff format --check` on the files handed in."


class Ruff:
    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge

    def __call__(self, words: Sequence[str], folder: str, commands: Commands) -> Finished:
        __tracebackhide__ = True
        if find_spec("ruff") is None:
            raise self._refuse("runs ruff, which is not installed", "Run: pip install ruff")
        self._bridge.activity.observed = True
        arguments = list(self._arguments(words, folder, commands))
        start = commands.as_handed_in(folder)
        with unguarded():
            try:
                done = linter_process.run("ruff", arguments, start)
            except subprocess.TimeoutExpired:
                raise self._refuse("runs ruff, which did not finish", "Grade again.") from None
        return Finished(done.returncode, done.stdout.encode(), done.stderr.encode())

    def _arguments(self, words: Sequence[str], folder: str, commands: Commands) -> Iterator[str]:
        __tracebackhide__ = True
        action, *rest = words or [""]
        writes = action == "format" and {"--check", "--diff"}.isdisjoint(rest)
        if action not in ONLY_READING or writes:
            raise self._refuse(f"runs `ruff {action}`")
        ours = (*ALWAYS, *ONLY_READING[action])
        yield from (action, *ours)
        files, has_config, left = [], "--isolated" in rest, iter(rest)
        for word in left:
            name, _, value = word.partition("=")
            if name in WITH_A_VALUE:
                value = value or next(left, "")
                if name == "--config" and "=" not in value:  # or else it is one setting
                    value, has_config = self._settings(joined(folder, value), commands), True
                yield f"{name}={value}"
            elif word in SWITCHES:
                yield from {word}.difference(ours)
            elif word.startswith("-"):
                raise self._refuse(f"runs ruff with {name}")
            else:
                files.append(self._file(word, folder, commands))
        if not has_config:
            own = next(filter(None, map(commands.assignments_own, CONFIG_FILES)), "")
            yield f"--config={own}" if own else "--isolated"
        yield from ("--", *files)

    def _settings(self, path: str, commands: Commands) -> str:
        __tracebackhide__ = True
        found = commands.linter_settings(path)
        if below(found, commands.work) is not None:  # `extend` there could name any file of ours
            remedy = "Keep them in a file of the assignment's."
            raise self._refuse("gives ruff settings that student code could rewrite", remedy)
        return found

    def _file(self, word: str, folder: str, commands: Commands) -> str:
        __tracebackhide__ = True
        path = joined(folder, word)
        found = commands.as_handed_in(path)
        if below(found, commands.handed_in) is not None:
            return os.path.relpath(found, commands.as_handed_in(folder))
        name = below(path, commands.work)
        if name is None or exists(path):
            raise self._refuse(f"runs ruff on {word}, which was not handed in")
        return joined(commands.handed_in, name)  # ruff says that it is missing

    def _refuse(self, what: str, remedy: str = WHAT_WORKS) -> BaseException:
        return self._bridge.impossible(what, remedy)
