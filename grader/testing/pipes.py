"""Look into a pipe without waiting on it. On Windows, `select` takes only sockets."""

import sys

if sys.platform == "win32":
    import _winapi
    import msvcrt
    from os import O_NOINHERIT  # these are bound now, so that a suite's patches do not reach them
    from threading import Event
    from time import monotonic

    CAPACITY = 1 << 20  # the usual 4 KB would hold up a program between two looks
    POLL_SECONDS = 0.002

    def new_pipe() -> tuple[int, int]:
        reading, writing = _winapi.CreatePipe(None, CAPACITY)
        return msvcrt.open_osfhandle(reading, O_NOINHERIT), msvcrt.open_osfhandle(
            writing, O_NOINHERIT
        )

    def bytes_in(pipe: int) -> int:
        return _peek(pipe) or 0

    def ready(reading: list[int], writing: list[int], seconds: float) -> list[int]:
        """Those of `reading` that hold something, or have ended. `writing` must be empty."""
        until = monotonic() + seconds
        while not (found := [one for one in reading if _peek(one) != 0]) and monotonic() < until:
            Event().wait(POLL_SECONDS)
        return found

    def _peek(pipe: int) -> int | None:
        try:
            return int(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe))[0])
        except BrokenPipeError:
            return None

else:
    from fcntl import ioctl
    from os import pipe as os_pipe
    from select import select
    from termios import FIONREAD

    def new_pipe() -> tuple[int, int]:
        return os_pipe()

    def bytes_in(pipe: int) -> int:
        return int.from_bytes(ioctl(pipe, FIONREAD, bytes(4)), sys.byteorder)

    def ready(reading: list[int], writing: list[int], seconds: float) -> list[int]:
        """Those on which a read or a write would not wait."""
        readable, writable, _ = select(reading, writing, [], seconds)
        return readable + writable
