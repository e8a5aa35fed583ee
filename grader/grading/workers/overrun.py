"""Notice a worker that hangs. Neither a crowded machine nor a pause makes one seem to."""

import contextlib
import threading
from collections.abc import Callable, Iterator

TICK_SECONDS = 1


@contextlib.contextmanager
def limited(pid: int, seconds: float, on_overrun: Callable[[], None]) -> Iterator[None]:
    """Count the processor time of a process and those below it, and the time that all sleep."""
    done = threading.Event()

    def watch() -> None:
        used, before = 0.0, None
        while not done.wait(TICK_SECONDS):
            now, is_busy = _look_at(pid)
            worked = min(max(0, now - (now if before is None else before)), TICK_SECONDS)
            used, before = used + (worked if is_busy else TICK_SECONDS), now
            if used > seconds:
                on_overrun()
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _look_at(pid: int) -> tuple[float, bool]:
    """The processor time of a family of processes, and whether any of them wants a core."""
    import psutil

    seconds, is_busy = 0.0, False
    with contextlib.suppress(psutil.Error):
        worker = psutil.Process(pid)
        for process in (worker, *worker.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])  # with the children that it has reaped
                # Other systems call a sleeping process running too.
                is_busy |= psutil.LINUX and process.status() == psutil.STATUS_RUNNING
    return seconds, is_busy
