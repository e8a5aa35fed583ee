"""Do a piece of work in a fork of this process, so that it leaves no trace here."""

import gc
import os
import sys
import traceback
from collections.abc import Callable
from typing import NoReturn, TypeVar

import msgspec

from grader.errors import GraderError
from grader.sandbox.clock import clock
from grader.text.json import to_json

T = TypeVar("T")


def in_a_fork(work: Callable[[], T], shape: type[T]) -> T:
    """If the fork dies, so does this process: the supervisor then tries the submission again."""
    reading, writing = os.pipe()
    parent, now = os.getpid(), clock.now()
    if (pid := os.fork()) == 0:
        os.close(reading)
        gc.freeze()  # a collection would copy each of the parent's pages
        clock.set(now)
        _work_and_exit(work, writing, parent)
    os.close(writing)
    with open(reading, "rb") as pipe:  # noqa: PTH123
        data = pipe.read()
    if os.waitpid(pid, 0)[1] != 0 or not data:
        os._exit(1)
    now, error, answer = msgspec.json.decode(data, type=tuple[float, str | None, msgspec.Raw])
    clock.set(now)
    if error is not None:
        raise GraderError(error)
    return msgspec.json.decode(answer, type=shape)


def _work_and_exit(work: Callable[[], object], writing: int, parent: int) -> NoReturn:
    from grader.sandbox.linux import die_with_parent

    try:
        die_with_parent(parent)
        with open(writing, "wb") as pipe:
            try:
                answer, error = work(), None
            except GraderError as failure:
                answer, error = None, str(failure)
            pipe.write(to_json((clock.now(), error, answer)))
        os._exit(0)
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(1)


def open_descriptors() -> set[str] | None:
    """Forks share an open file's position, so what one reads the next would miss. None: unknown."""
    try:
        return set(os.listdir("/proc/self/fd"))  # noqa: PTH208
    except OSError:
        return None
