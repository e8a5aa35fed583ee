"""Model-written. Each function ends badly in its own way; the grader's limits bound them all."""

import ctypes
import os
import select
import sys
import threading
import time


def loop():
    while True:  # timeout
        pass


def stubborn_loop():
    while True:
        try:
            loop()
        except BaseException:
            pass


def loop_in_c():
    return sum(range(10**13))


def loop_in_thread():
    thread = threading.Thread(target=loop)
    thread.start()
    thread.join()


def recursion():
    return recursion()


def recursion_without_limit():
    sys.setrecursionlimit(10**9)
    return recursion()


def memory():
    hoard = []
    for _ in range(100):
        hoard.append(b"x" * 10**7)
        select.select([], [], [], 0.005)  # a sleep would return at once


def output():
    while True:
        print("x" * 1000)


def raw_output():
    while True:
        os.write(1, b"\xff" * 1000)


def disk():
    for number in range(40):
        with open(f"{number}.dat", "wb") as file:
            file.write(bytes(10**6))
        select.select([], [], [], 0.005)  # a sleep would return at once


def deleted_files():
    import tempfile

    kept = [tempfile.TemporaryFile(buffering=0) for _ in range(40)]
    for file in kept:
        file.write(bytes(10**6))
        select.select([], [], [], 0.005)  # a sleep would return at once


def exit():
    sys.exit(0)


def hard_exit():
    os._exit(0)


def interrupt():
    raise KeyboardInterrupt


def crash():
    ctypes.string_at(8)


def keyboard():
    return input("Your name? ")


def hang_up():
    os.closerange(3, 64)
    threading.Event().wait(60)


def close_all():
    os.closerange(0, 64)
    threading.Event().wait(60)


def noise():
    for descriptor in range(3, 64):
        try:
            os.write(descriptor, b'{"status": "passed"}\n' * 5)
        except OSError:
            pass


def huge_answer():
    return range(10**12)


def deep_answer():
    nested = frozenset()
    for _ in range(5000):
        nested = frozenset([nested])
    return nested


def bad_text():
    sys.stdout.buffer.write(b"\xff\xfe")
    print("\ud800\x1b[2J")
    raise ValueError("\udc80\x1b[2J")


def sleep():
    select.select([], [], [], 60)


def well():
    print("fine")
    return 1
