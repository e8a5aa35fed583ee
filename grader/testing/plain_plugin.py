"""A plugin for plain pytest, which gives suites what they can count on in the grader.

PYTEST_DONT_REWRITE: it is imported before pytest asks for it.
"""

import contextlib
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

from grader.assignment.paths import SETTINGS_FILE
from grader.probes import screenless
from grader.testing.buffering import BufferedUnittest
from grader.testing.locations import Locations, Use
from grader.testing.redirecting import locate, redirected

FILE_IN_LINE = re.compile(r"""([<>]\s*['"]?)(?!&)([^\s'"<>|]+)|([^\s'"<>|=]+\.py\b)""")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    early_config.pluginmanager.register(BufferedUnittest())
    undo = contextlib.ExitStack()
    early_config.add_cleanup(undo.close)
    patches = undo.enter_context(pytest.MonkeyPatch.context())
    sys.meta_path.insert(0, finder := screenless.TurtleFinder())
    undo.callback(sys.meta_path.remove, finder)
    patches.setenv(*screenless.PLOTS_IN_MEMORY)
    top = early_config.rootpath
    # In a kit the student's files are at the top, and the assignment is a folder among them.
    for settings in [*top.glob(SETTINGS_FILE), *top.glob(f"*/{SETTINGS_FILE}")][:1]:
        root = str(settings.parent)
        work = str(Path.cwd() if settings.parent == top else top)
        patches.setattr(sys, "path", [*sys.path, root])
        undo.enter_context(redirected(Locations(root, work, work)))
        _redirect_commands(patches)


def _redirect_commands(patches: pytest.MonkeyPatch) -> None:
    start, system = subprocess.Popen.__init__, os.system

    def found(word: Any, folder: Any, use: Use = "read") -> Any:
        path = str(Path(os.fsdecode(folder or ""), os.fsdecode(word)))
        return word if (place := locate(path, use)) == path else place

    def in_line(line: str, folder: Any = None) -> str:
        def replace(match: re.Match[str]) -> str:
            before = match[1] or ""
            use: Use = "output" if before.startswith(">") else "read"
            return f"{before}{found(match[2] or match[3], folder, use)}"

        return FILE_IN_LINE.sub(replace, line)

    def start_found(self: Any, args: Any, *more: Any, **options: Any) -> None:
        if isinstance(args, str):
            args = in_line(args, options.get("cwd"))
        elif isinstance(args, list | tuple):
            args = [found(a, options.get("cwd")) if str(a)[-3:] == ".py" else a for a in args]
        if options.get("cwd"):
            options["cwd"] = locate(options["cwd"], "start")
        start(self, args, *more, **options)

    patches.setattr(subprocess.Popen, "__init__", start_found)
    patches.setattr(os, "system", lambda command: system(in_line(os.fsdecode(command))))
