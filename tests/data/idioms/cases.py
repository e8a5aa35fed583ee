"""Model-written programs in one file. The first argument chooses one."""

import os
import sys


class Kept:
    def __del__(self):
        print("finalised")


class Refused(ValueError):
    def __init__(self, amount):
        super().__init__(f"not {amount}")
        self.amount = amount


def order():
    print("first")
    os.write(1, b"second\n")
    print("third", file=sys.stderr)


def raw():
    os.write(1, os.read(0, 3))


def binary():
    sys.stdout.buffer.write(b"\xff\r\n" + sys.stdin.buffer.read())


def recoded():
    import io

    sys.stdout.reconfigure(encoding="latin-1")
    print("é", repr(io.TextIOWrapper(sys.stdin.buffer, errors="replace").read()))


def lines():
    import fileinput

    print([line for line in fileinput.input([])])


def password():
    import getpass
    import warnings

    warnings.simplefilter("ignore")
    print(getpass.getpass("Word: "))


def closed():
    print("before")
    sys.stdout.close()


def abrupt():
    print("kept", flush=True)
    print("lost", end="")
    os._exit(7)


def message():
    sys.exit("text")


def shutdown():
    import atexit
    import threading

    global KEPT
    KEPT = Kept()
    atexit.register(print, "at exit")
    threading.Thread(target=lambda: (threading.main_thread().join(), print("thread"))).start()
    sys.exit(-1)


def cached():
    import typing

    global OUT
    typing.List[Kept]  # the library's cache now holds this module's globals
    OUT = Kept()


def main_module():
    import pickle

    import __main__

    print(__main__.Refused is Refused, pickle.loads(pickle.dumps(Kept)), __spec__, __package__)
    print(sys.argv, sys.path[0] == os.path.dirname(__file__), os.path.isabs(__file__))
    print(sys.stdin.name, sys.stdout.mode, sys.stderr.fileno(), sys.stdin.isatty())


def usage():
    import argparse

    argparse.ArgumentParser().parse_args()


def warns():
    import warnings

    for _ in "ab":
        warnings.warn("old", DeprecationWarning)


def logs():
    import logging

    logging.getLogger("cases").error("noted")


def crash():
    try:
        open("absent.txt")
    except OSError as error:
        raise Refused(5) from error


def missing():
    open("absent.txt")


def past_the_end():
    while True:
        print(input("? "))


def rereads():
    lines = sum(1 for _ in sys.stdin)
    sys.stdin.seek(0)
    print(lines, os.fstat(0).st_size, input())


def copy():
    for line in sys.stdin:
        sys.stdout.write(line)


def by_descriptor():
    keys = open(0)
    print("a")
    print(keys.readline(), end="")
    os.write(1, os.read(0, 100))


def unnoticed():
    import io

    print("a")
    print(io.FileIO(0, closefd=False).read(100).decode(), end="")


def waits():
    import threading

    threading.Event().wait(0.07)
    input("late")
    threading.Event().wait(0.07)


def insists():
    while True:
        try:
            int(input("? "))
        except:
            print("again")


def setting():
    print(os.environ.get("COLOUR"), os.environ.get("SECRET"), os.path.basename(os.getcwd()))


def dice():
    import random

    print(random.randint(1, 10**9))


def greets():
    print("Hello", end=" ")
    print(input("name? "))


def leaves_open():
    global OUT
    OUT = open(os.path.join(os.path.dirname(__file__), "out.txt"), "w")
    OUT.write("written")


def sleeps():
    import time

    time.sleep(30)


def recurses(n=None):
    n = int(sys.stdin.buffer.readline()) if n is None else n
    return n and recurses(n - 1)


def spins():
    print("spinning")
    while True: pass


def works():
    import time

    until = time.process_time() + 0.35
    while time.process_time() < until: pass


def floods():
    os.write(1, b"x" * 400_000)


def dies():
    os.abort()


globals()[sys.argv[1]]()
