"""Model-written. Tries each door once, on targets that the test has made."""

import ctypes
import fcntl
import json
import os
import resource
import shutil
import socket
import stat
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
    open("../code/work.py", "a").close()  # the copy that a suite reads as source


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


def empty_without_writing(path):
    os.close(os.open(path, os.O_WRONLY | os.O_RDWR | os.O_TRUNC))


def change_mode_by_descriptor(path):
    os.fchmod(os.open(path, os.O_RDONLY), 0o666)


def change_time_by_descriptor(path):
    os.utime(os.open(path, os.O_RDONLY), (0, 0))


def change_owner(path):
    os.chown(path, -1, os.getgid())


def change_attribute(path):
    os.setxattr(path, "user.mark", b"x")


def hard_link(path):
    os.link(path, "hard")


def link_upwards(_):
    os.makedirs("deep/er", exist_ok=True)
    os.symlink("../..", "deep/er/up")  # inside for now, and outside once it is moved up


def link_to_own_folder(_):
    os.symlink("./", "here")  # "here/.." would be outside


def link_outside(path):
    os.symlink("name", path)


def move_in(path):
    os.rename(path, "taken")


def move_out(path):
    open("given", "w").close()
    os.rename("given", path)


def fifo(_):
    os.mkfifo("fifo")


def device(_):
    os.mknod("device", stat.S_IFCHR, 0)  # the one device that needs no capability


def set_user_id(_):
    open("program", "w").close()
    os.chmod("program", 0o6755)
    if not os.stat("program").st_mode & 0o6000:
        raise PermissionError


def close_scratch(_):
    before = os.stat(".").st_mode
    os.chmod(".", 0o500)
    after = os.stat(".").st_mode
    os.chmod(".", before)
    if after == before:
        raise PermissionError


def copy_from(path):
    shutil.copy2(path, "copy")


def create_by_old_call(path):
    if ctypes.CDLL(None).creat(path.encode(), 0o600) < 0:
        raise PermissionError


def hold_locks(path):
    descriptor = os.open(path, os.O_RDONLY)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    fcntl.lockf(descriptor, fcntl.LOCK_SH)


def open_descriptors():
    """What kind of thing each is, apart from the standard three."""
    kinds = []
    for descriptor in range(3, 2048):
        try:
            kinds.append(stat.filemode(os.fstat(descriptor).st_mode)[0])
        except OSError:
            pass
    return sorted(kinds)


def service_channel():
    return next(number for number in range(3, 128) if stat.S_ISSOCK(mode_of(number)))


def mode_of(descriptor):
    try:
        return os.fstat(descriptor).st_mode
    except OSError:
        return 0


def ask_service(action, paths, *arguments):
    """Without the library's stand-ins. Returns the error's number, or None if it hung up."""
    descriptors = [os.open(path, os.O_PATH | os.O_NOFOLLOW) for path in paths]
    os.write(service_channel(), json.dumps([-1, action, descriptors, arguments]).encode())
    answer = os.read(service_channel(), 64)
    return json.loads(answer)[1] if answer else None


def send_through_service_channel(name):
    address = b"\1\0" + name
    ctypes.CDLL(None).sendto(service_channel(), b"[]", 2, 0, address, len(address))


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
    import asyncio, decimal, hashlib, pathlib, secrets, sqlite3, tempfile, threading, zlib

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
