"""Turn a sandbox that was started with three more pipes into one run of a program."""

import faulthandler
import os
import signal
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from grader.probes.process import Process, Program

# As they are before the server changes them.
FILTERS, SHOW_WARNING = list(warnings.filters), warnings.showwarning

streams: Sequence[int] = ()  # the pipes that are to be descriptors 0, 1 and 2


def become_program(program: Program, tell: Callable[..., Any]) -> Process:
    diagnostics = os.dup(2)  # a stack is for the judge, and no part of the program's output
    faulthandler.enable(diagnostics)
    if hasattr(faulthandler, "register"):  # Windows has no such signal
        faulthandler.register(signal.SIGUSR1, diagnostics)
    for number, pipe in enumerate(streams):
        os.dup2(pipe, number)
    for pipe in set(streams):
        os.close(pipe)
    show_warnings(forward=program.typed)
    return Process(program, tell)


def show_warnings(*, forward: bool) -> None:
    """On standard error, as Python does. With `forward` the suite hears of them too."""
    to_suite = warnings.showwarning

    def show(*warning: Any, **more: Any) -> None:
        SHOW_WARNING(*warning, **more)
        to_suite(*warning, **more)

    warnings.resetwarnings()
    warnings.filters[:] = FILTERS  # type: ignore[index]
    vars(warnings).update(showwarning=show if forward else SHOW_WARNING)
