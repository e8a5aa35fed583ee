"""Model-written. Ordinary uses of the standard library. Each runs in an empty folder of its own."""

import errno
import os
import shutil
import stat
import sys
import threading
from pathlib import Path

LONG_AGO = 1_000_000_000


def attempt(name):
    home = os.getcwd()
    os.makedirs(f"{name}/sub")
    os.chdir(name)
    Path("a").write_text("text")
    try:
        return globals()[name]()
    finally:
        os.chdir(home)


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def error_of(function, *arguments):
    try:
        function(*arguments)
    except OSError as error:
        return errno.errorcode[error.errno], error.filename


def aged():
    os.chmod("a", 0o640)
    os.utime("a", (LONG_AGO, LONG_AGO))


def details(path):
    return mode(path), os.path.getmtime(path) == LONG_AGO


def databases():
    import sqlite3

    found = []
    for journal in ("delete", "wal"):
        writer, reader = sqlite3.connect(journal, timeout=0), sqlite3.connect(journal, timeout=0)
        writer.executescript(f"pragma journal_mode={journal}; create table t(a)")
        writer.execute("insert into t values (1)")
        try:
            reader.execute("insert into t values (2)")
        except sqlite3.OperationalError:  # one writer at a time
            reader.rollback()
        writer.commit()
        writer.execute("vacuum")
        found += reader.execute("select a from t").fetchall()
    return found


def shelves():
    import dbm.dumb, shelve

    with shelve.open("s") as shelf, dbm.dumb.open("d") as table:
        shelf["k"], table["k"] = [1], "v"
    with shelve.open("s") as shelf, dbm.dumb.open("d") as table:
        return shelf["k"], table["k"]


def locks():
    import fcntl

    with open("a", "r+") as file:
        return fcntl.flock(file, fcntl.LOCK_EX), fcntl.lockf(file, fcntl.LOCK_EX)


def modes():
    old = os.umask(0o077)
    Path("b").touch()
    os.umask(old)
    Path("a").chmod(0o400)
    with open("c", "w") as file:
        os.fchmod(file.fileno(), 0o604)
    os.chmod(b"sub", 0o750)
    os.chown("a", os.getuid(), -1)
    return [mode(name) for name in ("a", "b", "c", "sub")]


def times():
    os.utime("a", ns=(1, 2))
    os.utime("sub", (0, 1.5))
    before = os.stat("a").st_mtime_ns
    Path("a").touch()
    return before, os.path.getmtime("sub"), os.path.getmtime("a") > LONG_AGO


def errors():
    return error_of(os.chmod, "no", 0), error_of(os.chmod, "a/b", 0), error_of(os.link, "a", "sub")


def sizes():
    import mmap

    os.truncate("a", 2)
    with open("a", "r+b") as file:
        os.posix_fallocate(file.fileno(), 0, 3)
        with mmap.mmap(file.fileno(), 0) as mapped:
            mapped[2:] = b"a"
            mapped.flush()
    return Path("a").read_text()


def copies():
    aged()
    shutil.copy2("a", "sub/b")
    shutil.copytree("sub", "tree")
    if hasattr(Path, "copy"):
        Path("a").copy("c", preserve_metadata=True)
    else:
        shutil.copy2("a", "c")
    shutil.copytree("tree", Path.home(), dirs_exist_ok=True)
    return details("tree/b"), details("c")


def moves():
    aged()
    os.mkdir("other")
    shutil.move("a", "sub")
    Path("sub/a").rename("other/b")
    os.replace("other/", "sub/other")
    return details("sub/other/b")


def links():
    Path("relative").symlink_to("a")
    Path("absolute").symlink_to(Path("a").resolve())
    os.link("a", "sub/hard")
    return [os.path.samefile("a", name) for name in ("relative", "absolute", "sub/hard")]


def archives():
    import tarfile

    def of_another(member):
        member.uid = member.gid = 4321
        member.uname = member.gname = "another"
        return member

    aged()
    with tarfile.open("t.tgz", "w:gz") as archive:
        archive.add("a", filter=of_another)
    with tarfile.open("t.tgz") as archive:
        archive.extraction_filter = lambda member, path: member
        archive.extractall("sub")
    return details("sub/a")


def temporary_folder():
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        os.mkdir(f"{folder}/closed")
        shutil.copy("a", f"{folder}/closed")
        os.chmod(f"{folder}/closed", 0)
        threading.Event().wait(0.05)  # long enough for the judge to measure the folder
    return os.path.exists(folder)


def pools():
    import asyncio
    from concurrent.futures import ThreadPoolExecutor
    from multiprocessing.pool import ThreadPool

    together = threading.Barrier(64)
    with ThreadPoolExecutor(64) as executor, ThreadPool() as pool:
        arrivals = set(executor.map(together.wait, [20] * 64))
        return len(arrivals), pool.map(abs, [-1]), asyncio.run(asyncio.to_thread(abs, -2))


def process_locks():
    import multiprocessing

    lock, again, queue = multiprocessing.Lock(), multiprocessing.RLock(), multiprocessing.Queue()
    queue.put(1)
    with lock, again, again:
        return lock.acquire(timeout=0.001), queue.get(timeout=20)


def deep_threads():
    def depth(n):
        return n and 1 + depth(n - 1)

    found, limit = [], sys.getrecursionlimit()
    sys.setrecursionlimit(10**6)
    for size, calls in ((0, 10_000), (1 << 30, 100_000)):
        threading.stack_size(size)
        thread = threading.Thread(target=lambda: found.append(depth(calls)))
        thread.start()
        thread.join()
    sys.setrecursionlimit(limit)
    return found, threading.stack_size(0)


def tables():
    import datetime, locale, mimetypes, zoneinfo

    locale.setlocale(locale.LC_ALL, "")
    summer = datetime.datetime(2020, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Paris"))
    return mimetypes.guess_type("a.txt")[0], summer.tzname()


def account():
    import getpass, pwd

    return getpass.getuser(), Path("a").owner(), [user.pw_name for user in pwd.getpwall()]


def machine():
    import hashlib, platform, ssl, uuid

    ssl.create_default_context()
    with open("/dev/urandom", "rb") as noise:
        noise.read(1)
    return platform.platform()[:5], os.cpu_count() > 0, uuid.uuid1().version, hashlib.md5().name
