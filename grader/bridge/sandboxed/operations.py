"""What the judge can ask of the sandbox."""

import decimal
import importlib
import inspect
import runpy
import sys
from collections.abc import Callable
from copy import copy, deepcopy
from types import ModuleType
from typing import Any, Protocol

from grader.bridge.patches import ABSENT, Patches, keep_builtins, put
from grader.bridge.protocols import Callback
from grader.bridge.sandboxed.objects import resolve
from grader.bridge.sandboxed.program import become_program
from grader.bridge.wire import IN_JSON
from grader.probes import parts, random_state
from grader.probes.definitions import load_definitions
from grader.probes.knock_out import KnockOut
from grader.probes.module_uses import UseTracker
from grader.probes.process import Program, change_environment
from grader.probes.programs import Replacements, run_afresh
from grader.probes.recorder import Recorder
from grader.probes.sessions import Session
from grader.probes.signatures import first_mismatch, place_of
from grader.probes.tester import TesterProbe, import_without_files
from grader.probes.tracebacks import StudentFiles
from grader.probes.tracer import Method, Tracer

OWN_FRAMES = 20  # the bridge's frames must not count against the student


class Ask(Protocol):
    def __call__(self, name: Callback, /, *arguments: object) -> Any: ...


class Operations:
    """Has a method for each `Operation`."""

    def __init__(self, files: StudentFiles, handle_of: Callable[[object], int], ask: Ask) -> None:
        self._files = files
        self._handle_of, self._ask = handle_of, ask
        self.patches = Patches()
        self.emitted: list[object] = []  # warnings, and log records as tuples
        self.attach_log_handler: Callable[[], None] = lambda: None
        self.set_recursion_limit(sys.getrecursionlimit())

    get = staticmethod(getattr)
    delete = staticmethod(delattr)
    names = staticmethod(dir)
    shallow_copy = staticmethod(copy)
    deep_copy = staticmethod(deepcopy)
    load_definitions = staticmethod(load_definitions)

    def set(self, target: object, name: str, value: object) -> None:
        if self._is_library(target):  # as in patch("work.np.mean"), by way of the student's import
            keep_builtins()
            key, patch = (id(target), name), (target, name, vars(target).get(name, ABSENT))
            if self.patches.originals.setdefault(key, patch)[2] is value:
                del self.patches.originals[key]
        setattr(target, name, value)

    def _is_library(self, target: object) -> bool:
        is_module = type(target) is ModuleType
        return is_module and not self._files.is_staged(vars(target).get("__file__") or "")

    def call(self, function: Any, keywords: tuple[str, ...] | None, *values: Any) -> Any:
        """The last of the values go with the keywords."""
        if not keywords:
            return function(*values)
        count = len(values) - len(keywords)
        return function(*values[:count], **dict(zip(keywords, values[count:], strict=True)))

    def special(self, target: Any, name: str, *arguments: Any) -> Any:
        for cls in type(target).__mro__:
            if name in vars(cls):
                method = vars(cls)[name]
                bind = getattr(type(method), "__get__", None)
                return (bind(method, target, type(target)) if bind else method)(*arguments)
        raise TypeError(f"{type(target).__name__!r} object has no {name}")

    def load(self, name: str, how: str) -> tuple[int, str | None, bool]:
        """Import a module; return its handle, its file and whether it is a package."""
        if how == "afresh":
            sys.modules.pop(name, None)
        module = importlib.import_module(name)
        if how == "reload":
            module = importlib.reload(module)
        return self._handle_of(module), vars(module).get("__file__"), "__path__" in vars(module)

    def failed_parts(self) -> tuple[tuple[str, int, str], ...]:
        """Since this was last asked."""
        failed, parts.failures[:] = tuple(parts.failures), []
        return failed

    def exported(self, module: object) -> tuple[str, ...]:
        public = [name for name in vars(module) if not name.startswith("_")]
        return tuple(getattr(module, "__all__", public))

    def run(self, module: str, run_name: str | None, given: Any) -> dict[str, Any]:
        left = runpy.run_module(module, given, run_name, alter_sys=True)
        return {name: value for name, value in left.items() if not name.startswith("__")}

    def run_main(self, module: str, replacements: Replacements = ()) -> None:
        run_afresh(module, self._files.is_staged, replacements)

    def begin_session(self, module: str, *how: bool) -> None:
        self._session = Session(module, self._files.is_staged, *how)

    def run_example(self, source: str, *how: bool) -> None:
        self._session.run(source, *how)

    def example_error(self) -> str:
        return self._session.last_error()

    def become_program(self, *program: Any) -> None:
        self._process = become_program(Program(*program), self._ask)

    def run_program(self) -> None:
        self._process.run(self._files.stack_of)

    def random_state(self, *state: bytes) -> bytes:
        """Return it, or with an argument set it."""
        if state:
            random_state.restore(*state)
        return b"" if state else random_state.save()

    def parameters(self, function: Any) -> tuple[tuple[Any, ...], ...]:
        """A signature as plain data, with a one-tuple for a default or an annotation."""
        signature = inspect.signature(function)

        def optional(value: object) -> tuple[object, ...]:
            return () if value is signature.empty else (value,)

        described = [
            (one.name, int(one.kind), optional(one.default), optional(one.annotation))
            for one in signature.parameters.values()
        ]
        return optional(signature.return_annotation), *described

    def compare_signature(self, module: str, steps: tuple[Any, ...]) -> tuple[Any, ...] | None:
        return first_mismatch(importlib.import_module(module), steps, self._files)

    def place(self, function: object) -> tuple[str, int]:
        return place_of(function, self._files)

    def start_trace(self, method: Method, *watch: object) -> None:
        self._tracer = Tracer(watch, self._files.name)
        self._tracer.start(method)

    def stop_trace(self) -> object:
        return self._tracer.stop()

    def knock_out(self, cycles: Any) -> object:
        return KnockOut(cycles, self._files.name)

    def start_recording(self, stop: tuple[bool, int], *watch: object) -> None:
        self._recorder = Recorder(watch, self._files.name, *stop)
        self._recorder.start()

    def stop_recording(self) -> object:
        return self._recorder.stop()

    def load_subject(
        self, module: str, name: str, source: bytes, path: str, *others: tuple[str, bytes]
    ) -> None:
        import_without_files(others)
        self._tester = TesterProbe(module, name, source, path)

    def run_tester(self, module: str, bug: str = "") -> bool:
        return self._tester.run(module, bug)

    def tester_findings(self) -> object:
        return self._tester.findings()

    def run_watched(self, module: str, *owners: tuple[str, str]) -> bool:
        return UseTracker(dict(owners), lambda *use: self._ask("module_use", *use)).run(module)

    def patch(self, module: str, path: str, name: str, *value: object) -> None:
        """Repeat a suite's patch of a library; with no value, undo it."""
        owner, key = resolve(module, path), (module, path, name)
        if value:
            keep_builtins()
            self.patches.originals.setdefault(key, (owner, name, vars(owner).get(name, ABSENT)))
        put(owner, name, value[0] if value else self.patches.originals.pop(key)[2])

    def set_environment(self, *changes: tuple[str, str | None]) -> None:
        change_environment(changes)

    def set_arguments(self, *arguments: str) -> None:
        sys.argv[:] = arguments

    def set_recursion_limit(self, limit: int) -> None:
        sys.setrecursionlimit(limit + OWN_FRAMES)

    def set_rounding(self, digits: int, rounding: str) -> None:
        context = decimal.getcontext()
        context.prec, context.rounding = digits, rounding

    def call_library(self, module: str, path: str, *arguments: object) -> None:
        resolve(module, path)(*arguments)

    def forward_logging(self) -> None:
        import logging

        def emit(record: logging.LogRecord) -> None:
            logger = logging.getLogger(None if record.name == "root" else record.name)
            has_level = logger.getEffectiveLevel() != logging.NOTSET
            if record.exc_info and not record.exc_text:
                record.exc_text = logging.Formatter().formatException(record.exc_info)
            fields = tuple(one for one in vars(record).items() if type(one[1]) in IN_JSON)
            text = record.getMessage()
            self.emitted.append((record.name, record.levelno, text, has_level, fields))

        handler = logging.Handler()
        handler.emit = emit  # type: ignore[method-assign]
        self.attach_log_handler = lambda: logging.root.addHandler(handler)
        self.attach_log_handler()
        logging.root.setLevel(logging.NOTSET)  # unless the student sets one, the suite's applies
