"""One run of a program as plain data: what is asked for, and what came of it."""

import builtins
import contextlib
import sys
from types import ModuleType
from typing import Any, NamedTuple

from grader.probes.crashes import Crash
from grader.probes.process import Program
from grader.probes.tracebacks import Place

# Their exceptions control the test run instead of failing a test.
RUN_CONTROL_MODULES = ("unittest", "bdb", "doctest")


class Job(NamedTuple):
    program: Program
    lines: tuple[bytes, ...]  # all of the input, in the pieces in which it is typed
    merges_errors: bool = False  # descriptors 1 and 2 are one pipe


class Finished(NamedTuple):
    status: int
    output: bytes
    errors: bytes
    marks: tuple[int, ...] = ()  # for each line that was read, the size of the output by then
    wanted_more: bool = False
    crash: Crash | None = None
    traceback_at: int = 0  # where in `errors` the crash is told, or else their size
    timed_out: bool = False  # by the job's own `timeout`
    stopped_at: tuple[Place, ...] = ()
    random_state: bytes = b""  # as the program left it
    kept_reading: bool = False  # it was ended for asking again and again at the end of its input
    wanted_more_at: int = 0  # with `wanted_more`, the size of the output when it first did


def rebuild_error(crash: Crash) -> Exception:
    """An exception like the one that the program died of. Nothing in `crash` is trusted."""
    found = [library_error(module, name) for module, name in crash.classes]
    for own, base in [*enumerate(found), (len(found), Exception)]:
        with contextlib.suppress(Exception):  # some cannot be made without their true arguments
            if base is not None:
                return _instance(base, crash.classes[:own], crash)
    return Exception(crash.message)


def library_error(module: str, name: str) -> type[Exception] | None:
    """Nothing is imported."""
    top, library = module.partition(".")[0], sys.modules.get(module)
    if top in RUN_CONTROL_MODULES or top not in sys.stdlib_module_names:
        return None
    cls = vars(library).get(name) if type(library) is ModuleType else None
    return cls if isinstance(cls, type) and issubclass(cls, Exception) else None


def _instance(cls: type[Exception], own: tuple[tuple[str, str], ...], crash: Crash) -> Exception:
    def with_its_text(base: type[Exception], module: str, name: str) -> type[Exception]:
        return type(name, (base,), {"__module__": module, "__str__": lambda _: crash.message})

    def make(cls: type[Exception]) -> Exception:
        error = cls.__new__(cls)
        built_in: Any = next(b for b in cls.__mro__ if vars(builtins).get(b.__name__) is b)
        with contextlib.suppress(TypeError):
            built_in.__init__(error, *crash.arguments)
        if isinstance(error, OSError) and len(crash.arguments) == 2:
            error.errno, error.strerror = crash.arguments
        error.args = crash.arguments
        for name, value in crash.attributes.items():
            if name[:1] != "_" and not callable(getattr(cls, name, None)):
                with contextlib.suppress(AttributeError, TypeError):
                    setattr(error, name, value)
        return error

    for module, name in reversed(own):
        cls = with_its_text(cls, module, name)
    error = make(cls)
    if str(error) == crash.message:
        return error
    return make(with_its_text(cls, cls.__module__, cls.__name__))
