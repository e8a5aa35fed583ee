"""Have pytest-timeout go by the work clock, which neither load nor a pause moves on."""

import _signal  # `signal.signal` takes ten times as long, over looking for an enumeration's member
import threading
from traceback import walk_tb
from types import FrameType
from typing import Any

import pytest
import pytest_timeout

from grader.sandbox.clock import clock

LEAST_ALARM_SECONDS = 0.05


class WorkClockTimer:
    """A plugin that sets pytest-timeout's alarm in its place."""

    def __init__(self) -> None:
        self._is_set = False

    def pytest_timeout_set_timer(self, item: pytest.Item, settings: Any) -> bool | None:
        if settings.method != "signal" or threading.current_thread() is not threading.main_thread():
            return None
        deadline = clock.now() + settings.timeout

        def on_alarm(number: int, frame: FrameType | None) -> None:
            __tracebackhide__ = True
            if (left := deadline - clock.now()) > 0 and clock.counts_waiting:
                _signal.setitimer(_signal.ITIMER_REAL, max(left, LEAST_ALARM_SECONDS))
            else:
                pytest_timeout.timeout_sigalrm(item, settings)

        _signal.signal(_signal.SIGALRM, on_alarm)
        _signal.setitimer(_signal.ITIMER_REAL, settings.timeout)
        self._is_set = True
        return True

    def pytest_timeout_cancel_timer(self) -> bool | None:
        if not self._is_set:
            return None
        _signal.setitimer(_signal.ITIMER_REAL, 0)
        _signal.signal(_signal.SIGALRM, _signal.SIG_DFL)
        self._is_set = False
        return True


def is_time_limit(error: BaseException) -> bool:
    """Whether pytest-timeout raised it. A suite's own `pytest.fail` gives the same class."""
    handler = pytest_timeout.timeout_sigalrm.__code__
    return any(frame.f_code is handler for frame, _ in walk_tb(error.__traceback__))
