"""Standard streams that lead to the judge, where a suite can capture or replace them."""

import codecs
import io
from collections.abc import Callable
from typing import Any


class Standard(io.TextIOBase):
    """Has all that a real standard stream has, and passes for one."""

    encoding = "utf-8"
    errors = "replace"
    line_buffering = write_through = False
    buffer: Any

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return io.TextIOWrapper

    def reconfigure(self, **options: Any) -> None:
        """Accepted and ignored: any text can pass."""

    def detach(self) -> Any:
        return self.buffer


class Output(Standard):
    mode = "w"

    def __init__(self, name: str, forward: Callable[[str, str], None]) -> None:
        self.name = name
        self._forward = forward
        self.buffer = BinaryOutput(self)

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._forward(self.name, str.__str__(text))
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2 if self.name == "stderr" else 1


class BinaryOutput(io.BufferedIOBase):
    mode = "wb"

    def __init__(self, text: Output) -> None:
        self._text, self.name, self.raw = text, text.name, self
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def write(self, data: Any) -> int:
        self._text.write(self._decoder.decode(bytes(memoryview(data))))
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._text.fileno()


class Input(Standard):
    name, mode = "stdin", "r"

    def __init__(self, ask: Callable[[str, int], str]) -> None:
        self._ask = ask
        self.buffer = io.BufferedReader(BinaryInput(self))

    def read(self, size: int | None = -1) -> str:
        return self._ask("read", -1 if size is None else size)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return self._ask("readline", size)

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def close(self) -> None:
        """`exit()` calls this, and the next test may bring another stream."""


class BinaryInput(io.RawIOBase):
    """Takes a line at a time, so that it reads no further ahead than the text stream would."""

    name, mode = "stdin", "rb"

    def __init__(self, text: io.TextIOBase) -> None:
        self._text, self._left = text, b""

    def readinto(self, buffer: Any) -> int:
        data = self._left or self._text.readline().encode(errors="replace")
        size = min(len(data), len(buffer))
        buffer[:size], self._left = data[:size], data[size:]
        return size

    def readall(self) -> bytes:
        left, self._left = self._left, b""
        return left + self._text.read().encode(errors="replace")

    def fileno(self) -> int:
        return 0

    def readable(self) -> bool:
        return True
