"""Run a program in a process of its own under plain pytest."""

import contextlib
import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import BinaryIO

from grader.probes import random_state
from grader.probes.crashes import Crash
from grader.testing.jobs import Finished, Job
from grader.testing.terminal import Terminal

START = (
    f"import sys; sys.path[:] = [*filter(None, sys.path), {str(Path(__file__).parents[2])!r}]; "
    "from grader.probes.plain_process import main; main()"
)


def run_plainly(job: Job) -> Finished:
    terminal, status = Terminal(job), 1
    requests, their_requests = os.pipe()
    their_replies, replies = os.pipe()
    theirs = [their_requests, their_replies]
    try:
        with os.fdopen(requests, "rb") as incoming, os.fdopen(replies, "wb", 0) as outgoing:
            child = _start(terminal, theirs)
            try:
                terminal.start(child.pid)
                if _serve(job, terminal, incoming, outgoing):
                    status = child.wait()
            finally:
                child.kill()
                child.wait()
    finally:
        finished = terminal.finish(status)
    if status < 0:
        raise AssertionError(f"Your code made Python itself stop (signal {-status}).")
    return finished


def _start(terminal: Terminal, channel: list[int]) -> "subprocess.Popen[bytes]":
    stdin, stdout, stderr = terminal.streams
    options = ["-B"] if sys.dont_write_bytecode else []
    try:
        return subprocess.Popen(
            [sys.executable, *options, "-X", "utf8", "-c", START, *map(str, channel)],
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            pass_fds=channel,
            start_new_session=True,  # or getpass would ask at the real terminal
        )
    finally:
        for descriptor in channel:
            os.close(descriptor)


def _serve(job: Job, terminal: Terminal, incoming: BinaryIO, outgoing: BinaryIO) -> bool:
    """Return whether the program ended by itself."""
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            kind, *details = pickle.load(incoming)
            if kind == "input" and not terminal.asked_for_input(*details):
                return False
            if kind == "crashed":
                terminal.crashed(Crash(*details))
            if kind == "leaving" and details[0]:
                random_state.restore(*details)
            pickle.dump((sys.path, tuple(job.program)) if kind == "ready" else None, outgoing)
    return True
