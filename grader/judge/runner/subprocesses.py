"""Let a suite that starts `python program.py` run it in the sandbox, where nothing can start."""

import contextlib
import re
import shlex
import subprocess
import sys
from collections.abc import Collection, Iterator
from pathlib import PurePath
from typing import Any

import pytest

from grader.testing.scripts import run_script

PYTHON = re.compile(r"(python[\d.]*|py)(\.exe)?")
HARMLESS_FLAGS = ("-u", "-B")


@contextlib.contextmanager
def scripts_in_sandbox(modules: Collection[str]) -> Iterator[None]:
    """Covers `subprocess.run` and so `check_output`. Any other way is stopped by the guards."""
    real_run = subprocess.run

    def run(args: Any, **options: Any) -> Any:
        script = script_in(args, modules)
        if (
            script is None
            or options.get("env")
            or options.get("stdin") not in (None, subprocess.DEVNULL)
        ):
            return real_run(args, **options)
        return completed(args, script, options)

    with pytest.MonkeyPatch.context() as patches:
        patches.setattr(subprocess, "run", run)
        yield


def script_in(args: Any, modules: Collection[str]) -> list[str] | None:
    """The student's file and its arguments, if that is what the command runs."""
    if isinstance(args, str) and re.search(r"[|<>;&$]", args):
        return None
    words = shlex.split(args) if isinstance(args, str) else list(map(str, args))
    if not words or not PYTHON.fullmatch(PurePath(words[0]).name):
        return None
    del words[0]
    while words and words[0] in HARMLESS_FLAGS:
        del words[0]
    if words[:1] == ["-m"] and words[1:] and words[1].partition(".")[0] in modules:
        return [words[1].replace(".", "/") + ".py", *words[2:]]
    if words and words[0].endswith(".py"):
        parts = PurePath(words[0]).parts
        starts = [n for n, part in enumerate(parts) if part.removesuffix(".py") in modules]
        if starts:
            return ["/".join(parts[starts[-1] :]), *words[1:]]
    return None


def completed(args: Any, script: list[str], options: dict[str, Any]) -> Any:
    typed = options.get("input") or ""
    lines = (typed.decode() if isinstance(typed, bytes) else typed).splitlines()
    run = run_script(script[0], lines, arguments=script[1:], check=False)
    output, errors = run.output, run.errors
    if run.error:
        errors += f"Traceback (most recent call last):\n{type(run.error).__name__}: {run.error}\n"
    if options.get("stderr") == subprocess.STDOUT:
        output, errors = output + errors, ""
    as_text = any(options.get(key) for key in ("text", "universal_newlines", "encoding", "errors"))

    def deliver(name: str, text: str) -> str | bytes | None:
        if options.get("capture_output") or options.get(name) == subprocess.PIPE:
            return text if as_text else text.encode(errors="replace")
        if options.get(name) is None:
            getattr(sys, name).write(text)
        elif hasattr(options[name], "write"):
            options[name].write(text if hasattr(options[name], "encoding") else text.encode())
        return None

    done = subprocess.CompletedProcess(
        args, run.status, deliver("stdout", output), deliver("stderr", errors)
    )
    if options.get("check") and run.status:
        raise subprocess.CalledProcessError(
            run.status, args, done.stdout, done.stderr
        ) from run.error
    return done
