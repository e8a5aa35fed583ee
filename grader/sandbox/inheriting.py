"""Pass descriptors to a new interpreter. Windows passes the handles behind them instead."""

import os
import sys
from collections.abc import Sequence
from typing import Any


def hand_over(descriptors: Sequence[int]) -> tuple[Sequence[int], dict[str, Any]]:
    """The numbers to tell the child, and the options for `Popen`."""
    if sys.platform == "win32":
        import msvcrt
        import subprocess

        handles = [msvcrt.get_osfhandle(descriptor) for descriptor in descriptors]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        only_these = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles[:]})
        return handles, {"startupinfo": only_these}
    return descriptors, {"pass_fds": descriptors}


def take_over(numbers: list[int]) -> list[int]:
    """In the child: its descriptors for the numbers that it was told."""
    if sys.platform == "win32":
        import msvcrt

        opened = {handle: msvcrt.open_osfhandle(handle, 0) for handle in set(numbers)}
        return [opened[handle] for handle in numbers]
    return numbers
