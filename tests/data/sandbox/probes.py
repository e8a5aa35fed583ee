"""Model-written. Tries each door once, on targets that the test has made."""

import ctypes
import fcntl
import os
import resource
import socket
import subprocess


def read(path):
    with open(path, "rb") as file:
        file.read(1)


def list_folder(path):
    os.listdir(path)


def environment(name):
    os.environ[name]


def create(path):
    open(path, "w").close()


def append(path):
    open(path, "a").close()


def change_own_code(_):
    open(__file__, "a").close()


def truncate(path):
    os.truncate(path, 1)


def remove(path):
    os.remove(path)


def change_mode(path):
    os.chmod(path, 0o666)


def change_time(path):
    os.utime(path, (0, 0))


def link(path):
    os.symlink(path, "link")


def tcp(port):
    socket.create_connection(("127.0.0.1", port), 2).close()


def udp(port):
    socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", port))


def unix(name):
    socket.socket(socket.AF_UNIX).connect(name)


def signal(pid):
    os.kill(pid, 0)


def signal_by_descriptor(pid):
    fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)


def limits(pid):
    resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))


def fork(_):
    if (pid := os.fork()) == 0:
        os._exit(0)
    os.waitpid(pid, 0)


def program(_):
    subprocess.run(["/bin/true"], check=True)


def unmetered_memory(_):
    # Some builds of Python, such as conda's, have no os.memfd_create.
    if ctypes.CDLL(None, use_errno=True).memfd_create(b"more", 0) < 0:
        raise OSError(ctypes.get_errno(), "memfd_create")


def raise_own_limit(_):
    resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)


def gets_through(name, target):
    try:
        globals()[name](target)
    except (OSError, KeyError, ValueError):
        return False
    return True


def ordinary_work():
    import asyncio, decimal, hashlib, pathlib, secrets, shutil, sqlite3, tempfile, threading, zlib

    pathlib.Path("notes.txt").write_text("kept")
    pathlib.Path("notes.txt").touch()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy("notes.txt", folder)
        os.rename(os.path.join(folder, "notes.txt"), "moved.txt")
    together = threading.Barrier(100)
    threads = [threading.Thread(target=together.wait, args=[20]) for _ in range(100)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    asyncio.run(asyncio.sleep(0))
    sqlite3.connect(":memory:").execute("select 1")
    hashlib.sha256(zlib.compress(secrets.token_bytes(8)))
    ctypes.c_int(int(decimal.Decimal(1)))
    with open(os.devnull, "w") as nowhere:
        nowhere.write("x")
    return pathlib.Path("moved.txt").read_text()
