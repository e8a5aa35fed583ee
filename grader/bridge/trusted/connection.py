"""The judge's conversation with one sandbox, from its start to its end."""

import contextlib
import os
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Collection, Sequence
from time import monotonic, thread_time  # bound now, out of the reach of a suite's patches
from types import ModuleType
from typing import Any, Literal, cast

import msgspec

from grader.bridge.channel import Channel, Closed, Garbled, TooLarge, framed
from grader.bridge.patches import swapped
from grader.bridge.protocols import REMEMBERED_ARGUMENTS, Callback, Operation, Reply, immutable
from grader.bridge.trusted import console, endings, exports, spies
from grader.bridge.trusted.activity import NOTHING, Activity, Call
from grader.bridge.trusted.attributes import Attributes, Refused, is_suites_class
from grader.bridge.trusted.cores import SharedCore
from grader.bridge.trusted.endings import USE_SHARED, Ending, Unsupported
from grader.bridge.trusted.links import is_proxy, link_of
from grader.bridge.trusted.message_log import Log, LoggedChannel
from grader.bridge.trusted.objects import JudgeWire
from grader.bridge.trusted.refunds import Refunds
from grader.errors import GraderError
from grader.probes.tracebacks import KEPT_INNER, KEPT_OUTER, LONGEST_MESSAGE, Place
from grader.results import Problem
from grader.sandbox.launchers import Launcher
from grader.sandbox.plan import SECCOMP
from grader.sandbox.watched import Allowance, Sandbox
from grader.sandbox.workspace import Workspace
from grader.testing.failures import Failure

START_UP = Allowance(processor_seconds=60, elapsed_seconds=120, output_bytes=1 << 20)
LONG_WAIT_SECONDS = 0.02
# After the kind and the values: printing, time spent, freed exports, whether a name was rebound.
MESSAGE_FIELDS = [list, int, list, bool]
NAMING_AN_ATTRIBUTE = ("__getattr__", "__setattr__", "__delattr__")
KILLED = -9
INTERFERED = "Your code interfered with the grader's connection to it, so it was stopped."
RECORDS_PLACE = {"filename": str, "module": str, "funcName": str, "lineno": int, "exc_text": str}

LogRecord = tuple[str, int, str, bool, list[tuple[str, str | int | float | bool | None]]]
Request = Operation | Literal["find"]  # which `sandboxed.lookups` answers


class Bridge:
    def __init__(
        self,
        launcher: Launcher,
        workspace: Workspace,
        files: Collection[str],
        log: Log | None = None,
    ) -> None:
        """`log` is given every message, in both directions."""
        self.plan = launcher.plan
        self.activity = Activity()
        self.ending: Problem | None = None
        self.before_request: Callable[[], None] = lambda: None
        # Whether an exception is the test runner's own limit on elapsed time.
        self.is_time_limit: Callable[[BaseException], bool] = lambda error: False
        self.handlers: dict[Callback, Callable[..., Any]] = {"use": self._use, "read": self._read}
        self._files = files
        self._packages = frozenset(self.plan["packages"])
        self.wire = JudgeWire(self, self._packages)
        self._attributes = Attributes()
        self._arguments: deque[object] = deque(maxlen=REMEMBERED_ARGUMENTS)
        self._lock = threading.RLock()
        self._found: dict[tuple[int, str], object] = {}  # by a module's handle, and a name in it
        self._not_findable: set[str] = set()
        self._times_outdated = 0
        self._start(Sandbox(launcher, workspace, START_UP), log)
        try:
            self._receive()
        except (Closed, Garbled):
            last_error = self.sandbox.end().diagnostics.strip().rpartition("\n")[2]
            raise GraderError(f"The sandbox did not start: {last_error}") from None

    def _start(self, sandbox: Sandbox, log: Log | None) -> None:
        self.sandbox = sandbox
        self.refunds = Refunds(sandbox.refund)
        self._core = SharedCore(sandbox.process.pid)
        self.wire.mirrors.access.trust_running_threads()  # those that watch the sandbox
        pipes = sandbox.process.replies, sandbox.process.requests
        self._channel = LoggedChannel(*pipes, log) if log else Channel(*pipes)

    def move_to(self, sandbox: Sandbox, log: Log) -> bool:
        """Go on with another sandbox, if it answers all of the log just as the last one did."""
        self.ending = None
        self._start(sandbox, None)
        return log.is_repeated_on(self._channel) and sandbox.within_limits()

    @property
    def running(self) -> bool:
        return self.ending is None

    def begin(self, allowance: Allowance) -> None:
        """Start a test, or the imports, with no activity so far and fresh limits."""
        self.activity = Activity()
        if self.running:
            self.sandbox.allow(allowance)
            self.refunds.begin()

    def check_limits(self) -> None:
        if self.running and not self.sandbox.within_limits():
            self._after_exit()

    def close(self) -> None:
        self.ending = self.ending or endings.problem("exit", "Your code is no longer running.")
        self.sandbox.end()
        self._core.leave()

    def get(self, target: object, name: str) -> Any:
        __tracebackhide__ = True
        try:
            value = self._find(target, name)
            if value is None:
                value = self.request("get", target, name)
        except AttributeError:
            self.activity.missed = (target, name)
            self.activity.observed |= not name.startswith("_")
            raise
        if is_proxy(value) and callable(value):
            link_of(value).label = name
            # The suite chose the name, so a student cannot pass a function off as a class.
            link_of(value).asked_for |= isinstance(value, type) and name[:1].isupper()
        else:
            self.activity.note_result(value)
        return value

    def call(self, function: object, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        changes, result = self.wire.changes_received, NOTHING
        try:
            result = self.request(
                "call", function, tuple(keywords) or None, *arguments, *keywords.values()
            )
        finally:
            changed = self.wire.changes_received != changes
            self.activity.call = Call(function, arguments, keywords, changed, result)
        self.activity.note_result(result)
        return result

    def request(self, name: Request, *arguments: Any) -> Any:
        __tracebackhide__ = True
        with self._lock:
            if self.ending:
                raise Ending(self.ending)
            self._notice_thread()
            self.before_request()
            self.activity.observed |= name not in ("get", "find", "load", "exported")
            if name == "call":
                self._arguments.extend(immutable(arguments[2:]))
            try:
                succeeded, outcome = self._converse(name, arguments)
            except Closed:
                raise self._after_exit() from None
            except Garbled as reason:
                self.activity.doubt = f"a message from the sandbox was refused: {reason}"
                raise self.stop(endings.problem("channel", INTERFERED)) from None
            except TooLarge as reason:
                self.activity.doubt = f"an answer is too large to send from the sandbox: {reason}"
                message = f"Your code gave a value that is too large to check: {reason}."
                raise self.stop(Problem(cause="output", message=message)) from None
            except Ending:
                raise
            except BaseException as error:
                self._interrupt(error)
                raise
        if self.activity.emitted:
            self._repeat_emitted()
        if succeeded:
            return outcome
        raise outcome

    def attempt(self, name: Operation, *arguments: Any) -> object:
        """The answer to a request, or else the `Problem` that it met."""
        try:
            return self.request(name, *arguments)
        except Ending as ending:
            return ending.problem
        except (Exception, SystemExit) as error:
            if id(error) not in self.activity.raised:
                raise
            return endings.from_exception(error, self.activity.raised[id(error)][1], self.plan)

    def stop(self, problem: Problem) -> Ending:
        """End the sandbox for a fault of the student's."""
        self.ending = self.ending or problem
        self.sandbox.end()
        return Ending(self.ending)

    def disclose(self) -> None:
        self.activity.disclosed = True

    def refuse(self, problem: Problem) -> BaseException:
        self.activity.refusal = self.activity.refusal or problem
        return Failure(problem)

    def unsupported(self, idiom: str, remedy: str = USE_SHARED) -> BaseException:
        self.activity.unsupported = self.activity.unsupported or Unsupported(idiom, remedy)
        return self.activity.unsupported

    def impossible(self, idiom: str, remedy: str) -> BaseException:
        """Unsupported in either isolation."""
        error = Unsupported(idiom, remedy, anywhere=True)
        self.activity.unsupported = self.activity.unsupported or error
        return self.activity.unsupported

    def _find(self, target: object, name: str) -> object:
        """A function or a method, at less cost than "get"; or None."""
        __tracebackhide__ = True
        if name in self._not_findable or name[:2] == "__" or self.ending:
            return None
        if not issubclass(type(target), ModuleType):
            if not self.wire.mirrors.are_costly():
                return None
            found = self.request("find", target, name)
        else:
            with self._lock:
                self._notice_thread()
                self.before_request()  # a patch may bind the name anew
                key, times_outdated = (link_of(target).handle, name), self._times_outdated
                if (found := self._found.get(key)) is None:
                    found = self.request("find", target, name)
                    if is_proxy(found) and times_outdated == self._times_outdated:
                        self._found[key] = found
        if found is None:
            self._not_findable.add(name)
        return found

    def _converse(self, name: Request, arguments: tuple[Any, ...]) -> tuple[bool, Any]:
        self._send(name, arguments)
        while True:
            kind, payload = self._receive()
            if kind == "return":
                return True, payload
            if kind == "same" and type(payload) is int and 0 <= payload < len(self._arguments):
                return True, self._arguments[payload]
            if kind == "raise":
                return False, self._exception(payload)
            if kind == "too large":
                raise TooLarge(payload[:100] if type(payload) is str else "")
            if kind == "no memory":
                raise self.stop(endings.out_of_memory(self.plan))
            if kind == "not understood":
                raise self.unsupported("passes a value that the sandbox cannot rebuild")
            if kind not in self.handlers or type(payload) is not tuple:
                raise Garbled(kind)
            reply, answer = self._serve(kind, payload)
            self._send(reply, [answer])

    def _send(self, kind: Request | Reply, payload: Sequence[object]) -> None:
        wire, began = self.wire, thread_time()
        try:
            packed = wire.pack(payload, with_changes=kind != "find")
            data = framed([kind, packed, wire.take_released()])
        except TooLarge as reason:
            raise self.unsupported(f"passes a value that is too large ({reason})") from None
        by_suite = kind not in ("return", "raise") and not wire.unpacking
        mirrors = len(wire.mirrors.by_number)
        self.refunds.sent(len(data), thread_time() - began, mirrors, by_suite=by_suite)
        self._core.note_message()
        self._channel.write(data)

    def _receive(self) -> tuple[Callback | Reply, Any]:
        """The kind of message is only what the sandbox claims."""
        waiting_since = monotonic()
        while True:
            began = thread_time()
            message = self._channel.receive()
            size = self._channel.last_size
            if type(message) is not list or list(map(type, message))[2:] != MESSAGE_FIELDS:
                raise Garbled("not a message")
            kind, packed, printed, nanoseconds, released, outdated = message
            if type(kind) is not str or not 0 <= nanoseconds < 1 << 63:
                raise Garbled("not a message")
            if printed:
                text = console.relay(checked(printed, list[tuple[str, str]]))
                self.activity.transcript.add(text)
                self.sandbox.count_output(len(text))
            if outdated:
                self._found.clear()
                self._times_outdated += 1
            has_turn = kind not in ("printed", "long")
            values = self.wire.unpack(packed) if has_turn else []
            if released:
                self.wire.release(checked(released, list[int]))
            self.refunds.received(size, thread_time() - began, nanoseconds / 1e9, has_turn=has_turn)
            if kind == "long":
                self.refunds.announced()
            if has_turn:
                break
        if not values:
            raise Garbled(kind)
        # The advance has kept the watching thread from seeing a breach.
        if monotonic() - waiting_since > LONG_WAIT_SECONDS and not self.sandbox.within_limits():
            raise Closed
        self.activity.emitted += values[1:]
        return cast("Callback | Reply", kind), values[0]

    def _serve(self, kind: Callback, request: tuple[Any, ...]) -> tuple[Reply, object]:
        try:
            return "return", self.handlers[kind](*request)
        except Garbled:
            raise
        except BaseException as error:
            # A fake may press Ctrl-C, or leave a loop by an exception of the suite's own.
            is_usual = isinstance(error, Exception | SystemExit | KeyboardInterrupt)
            if is_usual or is_suites_exception(error):
                return "raise", error
            raise

    def _use(self, *request: Any) -> Any:
        if len(request) != 4:
            raise Garbled("use")
        number, operation, arguments, keywords = request
        export = self.wire.exported.get(number) if type(number) is int else None
        is_call = (type(operation), type(arguments), type(keywords)) == (str, tuple, dict)
        if not (export and is_call and operation in export.operations):
            raise Garbled("a use of the suite's object")
        target = export.target
        if operation in NAMING_AN_ATTRIBUTE and (not arguments or type(arguments[0]) is not str):
            raise Garbled(operation)
        try:
            if export.is_open and operation in self._attributes.operations:
                return self._attributes.operations[operation](target, *arguments)
            if operation == "__getattr__":
                return exports.closed_attribute(target, *arguments)
        except Refused as reason:
            kind = type(target).__name__
            raise self.unsupported(f"hands over a {kind} object, whose {reason!s:.200}") from None
        if operation != "__call__":
            return exports.carry_out(target, operation, arguments, keywords)
        given = [*arguments, *keywords.values()]
        with (
            spies.calling_in_sandbox(target, self._is_library, self._call_there),
            spies.opening_only_in(self.plan["scratch"], given, self._opens_elsewhere),
        ):
            return exports.carry_out(target, operation, arguments, keywords)

    def _is_library(self, function: object) -> bool:
        with swapped(self.wire.patches.originals.values()):
            return exports.library_name(function, self._packages) is not None

    def _call_there(self, function: object, /, *arguments: object, **keywords: object) -> Any:
        return self.request("call", function, tuple(keywords), *arguments, *keywords.values())

    def _opens_elsewhere(self) -> BaseException:
        return self.unsupported("opens a file outside the working folder at the student's request")

    def _read(self, *request: Any) -> str:
        method, size, places = checked(request, tuple[str, int, list[Place]])
        if type(sys.stdin) is console.NoKeyboard:
            raise self.stop(endings.waiting_for_input(self._own(places)))
        text: str = sys.stdin.readline(size) if method == "readline" else sys.stdin.read(size)
        self.activity.transcript.add(text)
        return text

    def _exception(self, payload: Any) -> BaseException:
        if type(payload) is not tuple or not payload:
            raise Garbled("raise")
        error: object = payload[0]
        message, hint, places, omitted = checked(payload[1:], tuple[str, str, list[Place], int])
        raised = endings.Raised(message[:LONGEST_MESSAGE], hint[:100], self._own(places), omitted)
        if not (issubclass(type(error), Exception | SystemExit) or is_suites_exception(error)):
            text = f"Your code raised {type(error).__name__}, which stops a program."
            raise self.stop(endings.problem("exit", text, raised.places))
        assert isinstance(error, BaseException)
        self.activity.note_raised(error, raised)
        self.activity.observed |= bool(places)
        return error

    def _own(self, places: list[Place]) -> list[Place]:
        kept = places[-KEPT_OUTER - KEPT_INNER :]
        return [(file, line, name[:100]) for file, line, name in kept if file in self._files]

    def _after_exit(self) -> Ending:
        by_itself = self.sandbox.is_dying()
        ended = self.sandbox.end()
        if ended.breach is None and not by_itself:
            return self.stop(endings.problem("channel", INTERFERED))
        if ended.breach is None and ended.status == KILLED and SECCOMP in self.plan["layers"]:
            # The filter keeps it from doing that to itself. This ends the judge, for a retry.
            os.write(2, b"Something outside the grader killed the sandbox: is memory short?\n")
            os._exit(1)
        return self.stop(endings.from_exit(ended, self.sandbox.allowance, self.plan))

    def _interrupt(self, error: BaseException) -> None:
        """A call that is left half-way can never be picked up again."""
        if isinstance(error, Exception):  # a callback's own is handed to the student instead
            self.unsupported(f"passes a value that cannot be sent to the sandbox ({error!r:.200})")
        if self.running and self.is_time_limit(error):
            self.sandbox.stop_for("elapsed")
            self._after_exit()
        self.stop(Problem(cause="wrong_answer", message=str(error)[:LONGEST_MESSAGE]))

    def _notice_thread(self) -> None:
        thread = threading.current_thread()
        if thread is not threading.main_thread():
            if self.activity.thread not in (None, thread):
                raise self.unsupported("calls the student's code from several threads")
            self.activity.thread = thread

    def _repeat_emitted(self) -> None:
        """Issue the student's warnings and log records here, where the suite listens for them."""
        emitted, self.activity.emitted = self.activity.emitted, []
        for item in emitted:
            if issubclass(type(item), Warning):
                warnings.warn(item, stacklevel=4)
            elif logging := sys.modules.get("logging"):
                with contextlib.suppress(Garbled):
                    name, level, text, has_level, fields = checked(item, LogRecord)
                    logger = logging.getLogger(name if name != "root" else None)
                    if has_level or logger.isEnabledFor(level):
                        record = logger.makeRecord(name, level, "", 0, text, (), None)
                        vars(record).update(one for one in fields if fits_in(record, *one))
                        logger.handle(record)


def is_suites_exception(error: object) -> bool:
    cls: Any = type(error)
    return issubclass(cls, BaseException) and is_suites_class(cls)


def fits_in(record: object, name: str, value: object) -> bool:
    """Where a log record was made, its traceback, and what `extra=` added."""
    if name in RECORDS_PLACE:
        return type(value) is RECORDS_PLACE[name]
    return name[:1] != "_" and not hasattr(record, name)


def checked(value: object, shape: Any) -> Any:
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Garbled(str(error)) from None
