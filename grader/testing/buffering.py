"""A pytest plugin: unittest's tests find in `sys.stdout` what `python -m unittest -b` gives."""

import io
import sys
import unittest
from collections.abc import Generator
from typing import Any

import pytest

STREAMS = ("stdout", "stderr")


class Buffer(io.StringIO):
    """It passes everything on, for the report, and is the real stream where StringIO is none."""

    def __init__(self, stream: Any) -> None:
        super().__init__()
        self.stream = stream

    def write(self, text: str) -> int:
        written = super().write(text)
        self.stream.write(text)
        return written

    def flush(self) -> None:
        if not getattr(self.stream, "closed", False):
            self.stream.flush()

    def fileno(self) -> int:
        return int(self.stream.fileno())

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return str(self.stream.encoding)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


class BufferedUnittest:
    """A class's set-up, each test and the class's tear-down all begin with an empty buffer."""

    def __init__(self) -> None:
        self._buffers: dict[str, Buffer] = {}  # kept, since code may hold on to one
        self._suites_own: dict[str, object] = {}  # a stream that a set-up has put in place

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, None, None]:
        return (yield from self._buffered(item, may_replace=True))

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        return (yield from self._buffered(item, may_replace=False))

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Generator[None, None, None]:
        return (yield from self._buffered(item, may_replace=False))

    def _buffered(self, item: pytest.Item, *, may_replace: bool) -> Generator[None, None, None]:
        if not issubclass(getattr(item, "cls", None) or object, unittest.TestCase):
            return (yield)
        names = [name for name in STREAMS if getattr(sys, name) is not self._suites_own.get(name)]
        for name in names:
            setattr(sys, name, self._emptied(name))
        try:
            return (yield)
        finally:
            for name in names:
                if may_replace and getattr(sys, name) is not self._buffers[name]:
                    self._suites_own[name] = getattr(sys, name)
                else:
                    setattr(sys, name, self._buffers[name].stream)

    def _emptied(self, name: str) -> Buffer:
        stream, buffer = getattr(sys, name), self._buffers.get(name)
        if isinstance(stream, Buffer):  # the suite has put back what it found
            stream = stream.stream
        if buffer is None or buffer.closed:
            buffer = self._buffers[name] = Buffer(stream)
        buffer.stream = stream
        buffer.seek(0)
        buffer.truncate()
        return buffer
