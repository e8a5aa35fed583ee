"""Start the launcher's child processes, unaffected by the editor that started it."""

import contextlib
import io
import os
import queue
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, Any

from grader.handout.kit.launcher import screen

INTERRUPTED = 130
TICK_SECONDS = 0.1  # neither Windows nor IDLE can interrupt an endless wait
TIDYING_SECONDS = 5


def run_logged(command: list[str], log: Path) -> int:
    with log.open("ab") as file:
        return _wait(_start(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file))


def run_shown(command: list[str], folder: Path | None) -> int:
    if not screen.is_editors_shell():
        return _wait(_start(command, cwd=folder, **_own_streams()))
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    child = _start(command, cwd=folder, **pipes)
    try:
        _relay(child)
    except BaseException:
        # An editor interrupts this process alone.
        child.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        _let_end(child)
        raise
    return _wait(child)


def _own_streams() -> dict[str, Any]:
    """A child that gets a hidden console would write to that, unless it is told otherwise."""
    return {"stdout": sys.stdout, "stderr": sys.stderr} if _window_flags() else {}


def _start(command: list[str], **options: Any) -> "subprocess.Popen[bytes]":
    # An editor's PYTHONPATH and the like would reach the workers, which `-I` does not cover.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
    # VS Code's debugger would rewrite the command, to trace the grader and all that it starts.
    undebugged = getattr(sys.modules.get("pydevd"), "skip_subprocess_arg_patch", None)
    with (undebugged or contextlib.nullcontext)():
        return subprocess.Popen(command, env=environment, creationflags=_window_flags(), **options)


def _window_flags() -> int:
    """Without a console, as under pythonw.exe, Windows opens a window for each child."""
    if sys.platform == "win32":
        import ctypes

        if not ctypes.windll.kernel32.GetConsoleCP():
            return subprocess.CREATE_NO_WINDOW  # a hidden one, which its own children share
    return 0


def _relay(child: "subprocess.Popen[bytes]") -> None:
    """Line by line, since IDLE folds a long piece of output away into a button."""
    lines: queue.Queue[str | None] = queue.Queue()
    threading.Thread(target=_read_lines, args=[child.stdout, lines], daemon=True).start()
    while True:
        has_ended = child.poll() is not None
        try:
            line = lines.get(timeout=1 if has_ended else TICK_SECONDS)
        except queue.Empty:
            if has_ended:  # a browser that it started still holds the pipe
                return
            continue
        if line is None:
            return
        print(line, end="", flush=True)


def _read_lines(pipe: IO[bytes], lines: "queue.Queue[str | None]") -> None:
    with io.TextIOWrapper(pipe, "utf-8", "replace") as text:
        for line in text:
            lines.put(line)
    lines.put(None)


def _wait(child: "subprocess.Popen[bytes]") -> int:
    try:
        while sys.platform == "win32" and child.poll() is None:
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(TICK_SECONDS)
        return child.wait()
    except KeyboardInterrupt:  # a terminal has told the child too
        _let_end(child)
        raise


def _let_end(child: "subprocess.Popen[bytes]") -> None:
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(TIDYING_SECONDS)
    finally:
        child.kill()
        child.wait()
