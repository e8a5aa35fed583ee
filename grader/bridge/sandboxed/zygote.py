"""The interpreter from which sandboxes are forked on Linux.

It is started afresh, and never loads a suite, an answer or a submission, so a sandbox finds
nothing in the memory that it inherits. It takes two orders: start a sandbox, and end one.
"""

import gc
import json
import os
import signal
import socket
import sys
import traceback
from typing import NoReturn

from grader.bridge.sandboxed import program, server, startup
from grader.sandbox import linux
from grader.sandbox.confine import Confinement
from grader.sandbox.plan import Plan

START, END = b"S", b"E"


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    linux.die_with_parent(int(sys.argv[2]))
    plan: Plan = json.loads(sys.stdin.buffer.readline())
    startup.prepare_interpreter(plan)
    confinement = Confinement(plan)
    gc.freeze()  # so that a sandbox's collections do not copy the zygote's pages
    while True:
        order, descriptors, _, _ = socket.recv_fds(control, 32, 6)
        if order == START:
            answer = os.fork()
            if answer == 0:
                control.close()
                become_sandbox(plan, confinement, *descriptors)
            for descriptor in descriptors:
                os.close(descriptor)
        elif order.startswith(END):
            # Nothing is reaped before this order, so the id cannot have passed to another process.
            os.kill(int(order[1:]), signal.SIGKILL)
            answer = os.waitstatus_to_exitcode(os.waitpid(int(order[1:]), 0)[1])
        else:
            return
        control.send(str(answer).encode())


def become_sandbox(
    plan: Plan,
    confinement: Confinement,
    requests: int,
    replies: int,
    diagnostics: int,
    *streams: int,
) -> NoReturn:
    try:
        os.dup2(diagnostics, 1)
        os.dup2(diagnostics, 2)
        confinement.enter(keep=[requests, replies, *streams])
        program.streams = streams
        server.serve(plan, requests, replies)
    except BaseException:
        os.write(2, traceback.format_exc().encode(errors="replace"))
    finally:
        os._exit(1)
