"""A sandbox of the portable back end: a new interpreter each time, and no confinement."""

import errno
import faulthandler
import json
import os
import sys
import threading
from time import sleep

from grader.bridge.sandboxed import program, server, startup
from grader.sandbox.inheriting import take_over
from grader.sandbox.plan import Plan

REPORT_SECONDS = 0.2


def main() -> None:
    # The judge waits for the greeting before it sends more, so nothing is left in the buffer.
    plan: Plan = json.loads(sys.stdin.buffer.readline())
    program.streams = take_over([int(number) for number in sys.argv[1:]])
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    os.chdir(plan["scratch"])
    startup.prepare_interpreter(plan)
    threading.Thread(target=report_until_orphaned, args=[os.dup(2)], daemon=True).start()
    server.serve(plan, requests, replies)


def report_until_orphaned(diagnostics: int) -> None:
    """No signal can ask where the code is, so say it unasked. Once nobody listens, stop."""
    try:
        while True:
            sleep(REPORT_SECONDS)
            os.write(diagnostics, b"\n")
            faulthandler.dump_traceback(diagnostics)
    except OSError as error:
        if error.errno != errno.EBADF:  # that is the student's doing, and the judge will end it
            os._exit(1)
