"""A program's process under plain pytest, where there is no sandbox and no bridge."""

import os
import pickle
import sys
import threading
from typing import Any

from grader.probes.process import Process, Program


def main() -> None:
    requests, replies = os.fdopen(int(sys.argv[1]), "wb"), os.fdopen(int(sys.argv[2]), "rb")
    turn, dump, load = threading.RLock(), pickle.dump, pickle.load

    def tell(*request: object) -> Any:
        with turn:
            dump(request, requests)
            requests.flush()
            return load(replies)

    sys.path[:], program = tell("ready")
    Process(Program(*program), tell).run(lambda error: ([], 0))
