"""Answer the judge's requests, one at a time, until it ends this process."""

import sys
import threading
import warnings
from collections import deque
from os import _exit
from sys import getrecursionlimit, setrecursionlimit
from time import thread_time  # bound now, so that a suite's patches do not reach it
from typing import Any, Literal, NoReturn, get_args

from grader.bridge.channel import Channel, Closed, Garbled, TooLarge
from grader.bridge.patches import keep_builtins
from grader.bridge.protocols import (
    IMMUTABLE_BASES,
    REMEMBERED_ARGUMENTS,
    Callback,
    Operation,
    Reply,
    immutable,
)
from grader.bridge.sandboxed import startup
from grader.bridge.sandboxed.lookups import Lookups
from grader.bridge.sandboxed.objects import StudentWire
from grader.bridge.sandboxed.operations import Operations
from grader.probes.seeding import seed_randomness
from grader.probes.streams import Input, Output
from grader.probes.tracebacks import StudentFiles, intended_name, message_of
from grader.sandbox.plan import MEGABYTE, Plan

OPERATIONS = get_args(Operation)
FLUSH_CHARACTERS = 1 << 16
FRAMES_FOR_A_MESSAGE = 200
MOST_WARNINGS = 100
RESERVE_BYTES = 8 * MEGABYTE


class Server:
    def __init__(self, plan: Plan, channel: Channel) -> None:
        self.plan = plan
        self._channel = channel
        self._files = StudentFiles(plan)
        self._wire = StudentWire(lambda *use: self.ask("use", *use))
        self._operations = Operations(self._files, self._wire.handle_of, self.ask)
        self._wire.patches = self._operations.patches
        self._methods = {name: getattr(self._operations, name) for name in OPERATIONS}
        self._arguments: deque[object] = deque(maxlen=REMEMBERED_ARGUMENTS)
        self._lookups = Lookups(self._wire.mirrors.by_id)
        self._wire.on_long_message = lambda: self._notify("long", [])
        # The bridge's own processor time: what is yet to be claimed, and when its work last began.
        self._spent, self._began = 0.0, thread_time()
        self._printed: list[tuple[str, str]] = []
        self._printed_size = 0
        # Only the thread that holds this may use the channel. It is free while student code runs.
        self._turn = threading.RLock()
        self._reserve = bytes(RESERVE_BYTES)  # given up to report that memory ran out
        self._stdout = Output("stdout", self._print)
        vars(sys).update(
            stdout=self._stdout, stderr=Output("stderr", self._print), stdin=Input(self._read)
        )
        vars(sys).update(__stdout__=sys.stdout, __stderr__=sys.stderr, __stdin__=sys.stdin)
        self.listen()

    def listen(self) -> None:
        """Hear every warning and log record, whatever the student's code has set up so far."""
        warnings.simplefilter("always")
        vars(warnings).update(showwarning=self._warn)
        self._operations.attach_log_handler()

    def serve(self) -> NoReturn:
        self._turn.acquire()
        self._send("ready", None)
        while True:
            self._answer(self._receive())

    def ask(self, name: Callback, /, *arguments: object) -> Any:
        """Make a request of the judge, and serve its own until it answers."""
        with self._turn:
            # Code at the end of its stack must get its RecursionError here, not inside a message.
            setrecursionlimit(limit := getrecursionlimit())
            setrecursionlimit(limit + FRAMES_FOR_A_MESSAGE)
            try:
                self._began = thread_time()
                self._send(name, arguments)
                while (message := self._receive())[0] not in ("return", "raise"):
                    self._answer(message)
                self._spent += thread_time() - self._began
            finally:
                if getrecursionlimit() == limit + FRAMES_FOR_A_MESSAGE:
                    setrecursionlimit(limit)
        kind, (answer,) = message
        if kind == "raise":
            raise answer
        return answer

    def _answer(self, message: list[Any]) -> None:
        name, arguments = message
        if name == "find":
            self._send("return", self._lookups.find(*arguments), with_changes=False)
            return
        if name == "call":
            self._arguments.extend(immutable(arguments[2:]))
        self._spent += thread_time() - self._began
        self._turn.release()
        try:
            kind, result = self._carry_out(name, arguments)
        finally:
            self._turn.acquire()
            self._began = thread_time()
        arguments.clear()  # so that those which the student did not keep are seen to be unheld
        if kind == "return" and type(result) in IMMUTABLE_BASES:
            for position, argument in enumerate(self._arguments):
                if argument is result:
                    kind, result = "same", position
                    break
        self._send(kind, result)

    def _carry_out(self, name: Operation, arguments: list[Any]) -> tuple[Reply, object]:
        try:
            result = self._methods[name](*arguments)
            if sys.stdout is not self._stdout:
                sys.stdout.flush()
        except BaseException as error:
            self._reserve = b""
            message = message_of(error)  # which may run the student's code
            began = thread_time()
            places, omitted = self._files.stack_of(error)
            hint = intended_name(error) if places else ""
            self._spent += thread_time() - began
            BaseException.with_traceback(error, None)  # a frozen dataclass refuses assignment
            return "raise", (error, message, hint, tuple(places), omitted)
        return "return", result

    def _send(self, kind: Callback | Reply, payload: object, *, with_changes: bool = True) -> None:
        try:
            emitted, self._operations.emitted = self._operations.emitted, []
            packed = self._wire.pack((payload, *emitted), with_changes=with_changes)
            released, outdated = self._wire.take_released(), self._lookups.take_outdated()
            began, self._began = self._began, thread_time()
            spent, self._spent = self._spent + self._began - began, 0.0
            printed = self._take_printed() if self._printed else []
            self._channel.send([kind, packed, printed, int(spent * 1e9), released, outdated])
        except (TooLarge, RecursionError) as error:
            self._give_up("too large", str(error))
        except MemoryError:
            self._reserve = b""
            self._give_up("no memory", "")
        except Closed:
            _exit(1)
        except Exception as error:  # from a metaclass, say
            self._give_up("not understood", type(error).__name__)

    def _give_up(self, kind: Reply, reason: str) -> NoReturn:
        """A message that was half encoded leaves the two sides out of step for good."""
        self._channel.send([kind, [[], [reason], []], [], 0, [], False])
        _exit(1)

    def _notify(self, kind: Literal["printed", "long"], printed: list[tuple[str, str]]) -> None:
        """Send a message that needs no answer."""
        spent, self._spent = self._spent, 0.0
        self._channel.send([kind, None, printed, int(spent * 1e9), [], False])

    def _receive(self) -> list[Any]:
        try:
            kind, packed, released = self._channel.receive()
            payload = self._wire.unpack(packed)
        except Closed:
            _exit(1)
        except (Garbled, TooLarge) as error:
            self._give_up("not understood", str(error))
        if released:
            self._wire.release(released)
        return [kind, payload]

    def _print(self, stream: str, text: str) -> None:
        for start in range(0, len(text), FLUSH_CHARACTERS):
            self._printed.append((stream, text[start : start + FLUSH_CHARACTERS]))
            self._printed_size += min(len(text), FLUSH_CHARACTERS) + len(stream)
            if self._printed_size > FLUSH_CHARACTERS:
                with self._turn:
                    began = thread_time()
                    self._notify("printed", self._take_printed())
                    self._spent += thread_time() - began

    def _take_printed(self) -> list[tuple[str, str]]:
        printed = self._printed[:]
        del self._printed[: len(printed)]  # another thread may have added more
        self._printed_size = 0
        return printed

    def _read(self, method: str, size: int) -> str:
        places, _ = self._files.stack_at(sys._getframe())
        return str(self.ask("read", method, size, tuple(places)))

    def _warn(self, warning: Any, category: type[Warning], *place: Any, **more: Any) -> None:
        if len(self._operations.emitted) < MOST_WARNINGS and category is not ResourceWarning:
            self._operations.emitted.append(warning)


keep_builtins()  # on import, so that a zygote does it once for all its sandboxes
running: Server  # for a suite that runs in here


def begin_test(seed: str = "") -> None:
    """As pytest does between tests."""
    if seed:
        seed_randomness(seed)
    running.listen()


def serve(plan: Plan, requests: int, replies: int) -> NoReturn:
    global running
    startup.prepare_sandbox(plan)
    running = Server(plan, Channel(requests, replies))
    running.serve()
