"""A program's process under plain pytest, where there is no sandbox and no bridge."""

import os
import pickle
import sys
import threading
from traceback import walk_tb
from typing import Any

from grader.probes import screenless
from grader.probes.crashes import without_our_frames
from grader.probes.process import Process, Program
from grader.probes.tracebacks import KEPT_OUTER, Stack


def main() -> None:
    screenless.draw_nowhere()
    requests, replies = os.fdopen(int(sys.argv[1]), "wb"), os.fdopen(int(sys.argv[2]), "rb")
    turn, dump, load = threading.RLock(), pickle.dump, pickle.load

    def tell(*request: object) -> Any:
        with turn:
            dump(request, requests)
            requests.flush()
            return load(replies)

    sys.path[:], program = tell("ready")
    Process(Program(*program), tell).run(stack_of)


def stack_of(error: BaseException) -> Stack:
    frames = walk_tb(without_our_frames(error.__traceback__))
    places = [(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in frames]
    return places[-KEPT_OUTER:], 0
