"""The program that runs a linter, in the folder of the code to be read.

It is outside the sandbox, so it must never run that code. pylint puts the folder on the import
path, where a student's module could be taken for a library that is loaded late.
"""

import contextlib
import json
import os
import runpy
import subprocess
import sys
from importlib import import_module
from importlib.machinery import FileFinder
from pathlib import Path

MEMORY_BYTES = 2 * 1024**3
# As it is before any suite runs, since one may add the working folder.
LIBRARY_PATH = [entry for entry in sys.path if Path(entry).is_absolute()]
OUT_OF_MEMORY = 99  # an exit status
PROCESSOR_SECONDS, ELAPSED_SECONDS = 30, 240


def run(tool: str, arguments: list[str], folder: Path | str) -> "subprocess.CompletedProcess[str]":
    """Start this program. Raises `subprocess.TimeoutExpired`."""
    order = json.dumps([tool, arguments, LIBRARY_PATH, os.getpid(), PROCESSOR_SECONDS])
    ignored = ("PYLINT", "RUFF_")
    return subprocess.run(
        [sys.executable, "-I", "-B", "-X", "utf8", __file__],
        input=order,
        cwd=folder,
        env={key: value for key, value in os.environ.items() if not key.startswith(ignored)},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=ELAPSED_SECONDS,
    )


def main() -> None:
    tool, arguments, sys.path[:], parent, seconds = json.loads(sys.stdin.read())
    _limit(parent, seconds)
    if tool == "ruff":  # not written in Python, and it imports nothing
        command = [os.fsdecode(import_module("ruff.__main__").find_ruff_bin()), *arguments]
        sys.exit(subprocess.call(command) if os.name == "nt" else os.execv(command[0], command))
    _close_to_imports(Path.cwd())
    sys.argv[:] = [tool, *arguments]
    try:
        runpy.run_module(tool, run_name="__main__")
    except MemoryError:
        os._exit(OUT_OF_MEMORY)


def _limit(parent: int, seconds: int) -> None:
    if sys.platform == "linux":
        from grader.sandbox.linux import die_with_parent

        die_with_parent(parent)
    with contextlib.suppress(ImportError, ValueError):  # not on every system
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))


def _close_to_imports(folder: Path) -> None:
    def is_inside(path: str) -> bool:
        return Path(path).resolve().is_relative_to(folder)

    def find_nothing(entry: str) -> FileFinder:
        if not is_inside(entry):
            raise ImportError  # so the usual hooks are asked
        return FileFinder(entry)  # it has no loaders

    def refuse_to_run(event: str, arguments: tuple[object, ...]) -> None:
        file = getattr(arguments[0], "co_filename", "") if event == "exec" else ""
        if file.endswith(".py") and is_inside(file) and Path(file).is_file():
            raise ImportError(f"{file} is only to be read")

    sys.path_hooks.insert(0, find_nothing)
    sys.addaudithook(refuse_to_run)


if __name__ == "__main__":
    main()
