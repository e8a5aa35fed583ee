"""The judge's way to start a sandbox and to measure it from outside, on either back end."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from grader.sandbox.inheriting import hand_over
from grader.sandbox.plan import Plan

PACKAGE_PARENT = str(Path(__file__).parents[2])
# The same on both sides of the bridge, so that a set's order changes no score between runs.
HASH_SEED = {"PYTHONHASHSEED": "0"}
# The programs that a sandbox runs. They are started by name, and never imported here.
ZYGOTE, SPAWNED = "grader.bridge.sandboxed.zygote", "grader.bridge.sandboxed.spawned"
WINDOWS_CRASHES = (0xC0000005, 0xC00000FD)  # the statuses for a bad address and a full stack


class Process(Protocol):
    pid: int
    requests: int
    replies: int
    diagnostics: int  # its real standard output and error

    def processor_seconds(self) -> float: ...

    def unlimited_memory_bytes(self) -> int:
        """The memory in use, where the kernel does not limit it; otherwise 0."""

    def ask_where(self) -> None:
        """Have it write its stack to `diagnostics` soon."""

    def kill(self) -> None: ...

    def end(self) -> int:
        """Kill it, and return its exit status, or minus the signal that ended it."""


class Launcher(Protocol):
    plan: Plan

    def start(self, streams: Sequence[int] = ()) -> Process:
        """`streams` are for a program's sandbox: its descriptors 0, 1 and 2."""

    def close(self) -> None: ...


class WithStreams:
    """Starts the sandbox of one program."""

    def __init__(self, launcher: Launcher, streams: Sequence[int]) -> None:
        self.plan = launcher.plan
        self._launcher, self._streams = launcher, streams

    def start(self, streams: Sequence[int] = ()) -> Process:
        return self._launcher.start(streams or self._streams)

    def close(self) -> None:
        pass


def bare_interpreter(module: str) -> list[str]:
    """A command that runs one of our modules with the standard library alone on its path."""
    start = (
        f"import sys; sys.path[:] = [*sys.path[1:], {PACKAGE_PARENT!r}]; "
        f"from {module} import main; del sys.path[-1]; main()"
    )
    # On Windows a virtual environment's python.exe only starts the real one as its child.
    return [getattr(sys, "_base_executable", sys.executable), "-S", "-X", "utf8", "-c", start]


def environment(plan: Plan) -> dict[str, str]:
    needed = {
        name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ
    }
    folders = dict.fromkeys(("HOME", "PWD", "TMPDIR", "TEMP"), plan["scratch"])
    if sys.platform == "win32":  # its only way to find the home folder and the user's name
        needed |= {"USERPROFILE": plan["scratch"], "USERNAME": "student"}
    # Numerical libraries would reserve memory for a thread on every core.
    threads = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    usual = {"PATH": os.defpath, "LANG": "C.UTF-8", "SHELL": "/bin/sh", "TERM": "dumb"}
    # matplotlib is loaded before the sandbox closes, so it must not read what code has written.
    folders["MPLCONFIGDIR"] = str(Path(plan["root"], "matplotlib"))
    return usual | needed | folders | threads | HASH_SEED


class ForkLauncher:
    """Linux: sandboxes are forked from a zygote, and confine themselves."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._turn = threading.Lock()  # a program may end while the judge starts another
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._zygote = subprocess.Popen(
                [
                    *bare_interpreter(ZYGOTE),
                    str(theirs.fileno()),
                    str(os.getpid()),
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=environment(plan),
                cwd="/",
            )
        assert self._zygote.stdin
        with self._zygote.stdin as pipe:
            pipe.write(json.dumps(plan).encode())

    def start(self, streams: Sequence[int] = ()) -> Process:
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        diagnostics, their_diagnostics = os.pipe()
        theirs = [their_requests, their_replies, their_diagnostics]
        try:
            pid = self.order(b"S", [*theirs, *streams])
            return ForkedProcess(self, pid, requests, replies, diagnostics)
        finally:
            for descriptor in theirs:
                os.close(descriptor)

    def order(self, order: bytes, descriptors: list[int]) -> int:
        try:
            with self._turn:
                socket.send_fds(self._control, [order], descriptors)
                return int(self._control.recv(32))
        except (OSError, ValueError):
            # Not a GraderError: this ends the judge, which is then retried with a new zygote.
            raise ConnectionError("The process that starts sandboxes has stopped.") from None

    def close(self) -> None:
        self._control.close()
        self._zygote.kill()
        self._zygote.wait()


class ForkedProcess:
    def __init__(
        self, launcher: ForkLauncher, pid: int, requests: int, replies: int, diagnostics: int
    ) -> None:
        self._launcher = launcher
        self.pid, self.requests, self.replies = pid, requests, replies
        self.diagnostics = diagnostics
        self._clock = ~pid << 3 | 2  # what clock_getcpuclockid() returns

    def processor_seconds(self) -> float:
        try:
            return time.clock_gettime(self._clock)
        except OSError:  # some container runtimes have no such clock
            return seconds_used(self.pid)

    def unlimited_memory_bytes(self) -> int:
        return 0

    def ask_where(self) -> None:
        os.kill(self.pid, signal.SIGUSR1)

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGKILL)

    def end(self) -> int:
        self.kill()
        with contextlib.suppress(OSError):  # without seccomp it may have children
            os.killpg(self.pid, signal.SIGKILL)
        return self._launcher.order(b"E%d" % self.pid, [])


class SpawnLauncher:
    """Any system: each sandbox is a new interpreter, limited from outside only."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    def start(self, streams: Sequence[int] = ()) -> Process:
        return SpawnedProcess(self.plan, streams)

    def close(self) -> None:
        pass


class SpawnedProcess:
    def __init__(self, plan: Plan, streams: Sequence[int] = ()) -> None:
        import psutil

        their_requests, self.requests = os.pipe()
        self.replies, their_replies = os.pipe()
        self.diagnostics, their_diagnostics = os.pipe()
        numbers, passing = hand_over(streams)
        self._child: subprocess.Popen[bytes] = subprocess.Popen(
            [*bare_interpreter(SPAWNED), *map(str, numbers)],
            stdin=their_requests,
            stdout=their_replies,
            stderr=their_diagnostics,
            env=environment(plan),
            cwd=plan["root"],
            start_new_session=bool(streams),  # or getpass would ask at the real terminal
            **passing,
        )
        for descriptor in (their_requests, their_replies, their_diagnostics):
            os.close(descriptor)
        self.pid = self._child.pid
        self._measured = psutil.Process(self.pid)
        self._gone = psutil.Error
        os.write(self.requests, json.dumps(plan).encode() + b"\n")

    def processor_seconds(self) -> float:
        return seconds_used(self.pid)

    def unlimited_memory_bytes(self) -> int:
        try:
            return int(self._measured.memory_info().rss)
        except self._gone:
            return 0

    def ask_where(self) -> None:
        pass  # it reports unasked

    def kill(self) -> None:
        with contextlib.suppress(self._gone):
            for child in self._measured.children(recursive=True):
                child.kill()
        self._child.kill()

    def end(self) -> int:
        with contextlib.suppress(self._gone):
            self.kill()
        status = self._child.wait()
        return -signal.SIGSEGV if status in WINDOWS_CRASHES else status


def seconds_used(pid: int) -> float:
    import psutil

    try:
        times = psutil.Process(pid).cpu_times()
    except psutil.Error:
        return 0.0
    return times.user + times.system
