"""Run a command as it would run on a poorer machine.

    python restricted.py landlock,namespaces,root FOLDER COMMAND...

The named system calls are really withheld, by a seccomp filter. "root" withholds being root:
the command runs as an ordinary user who owns FOLDER. "later landlock" has the kernel say that its
Landlock is the first version, so that only the rules of that version are made.
"""

import ctypes
import errno
import fcntl
import os
import struct
import subprocess
import sys
import threading
from pathlib import Path

from grader.sandbox import landlock, linux, seccomp

ORDINARY_USER = 4242
MS_BIND_RECURSIVE = 0x1000 | 0x4000
# Numbers as (x86-64, AArch64), and the error that a container gives.
CALLS = {
    "landlock": ([(444, 444), (445, 445), (446, 446)], errno.ENOSYS),
    "namespaces": ([(272, 97), (165, 40)], errno.EPERM),
    "chroot": ([(161, 51)], errno.EPERM),
}
SECCOMP_CALL = (317, 277)
SET_MODE_FILTER, NEW_LISTENER, NOTIFY = 1, 8, 0x7FC00000
RECEIVE, SEND = 0xC0502100, 0xC0182101


def prefix(withheld, folder):
    return [sys.executable, __file__, withheld, str(folder)]


def withhold(names):
    column, _ = seccomp.ARCHITECTURES[os.uname().machine]
    program = [seccomp.load(seccomp.NUMBER_AT)]
    for numbers, error in (CALLS[name] for name in names):
        for number in numbers:
            program += seccomp.when_equal(number[column], seccomp.refuse(error))
    code = ctypes.create_string_buffer(b"".join(program + seccomp.ALLOW))
    description = struct.pack("HP", len(program) + 1, ctypes.addressof(code))
    linux.call("prctl", linux.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    linux.call("prctl", linux.PR_SET_SECCOMP, seccomp.MODE_FILTER, description, 0, 0)


def run_with_first_landlock(command):
    column, _ = seccomp.ARCHITECTURES[os.uname().machine]
    notify = {landlock.ASK_VERSION: [seccomp.instruction(0x06, NOTIFY)]}
    rule = seccomp.choose(seccomp.argument(2), notify, seccomp.ALLOW)
    program = [seccomp.load(seccomp.NUMBER_AT), *seccomp.when_equal(landlock.CREATE_RULESET, rule)]
    code = ctypes.create_string_buffer(b"".join(program + seccomp.ALLOW))
    description = struct.pack("HP", len(program) + 1, ctypes.addressof(code))
    listener = linux.call(
        "syscall", SECCOMP_CALL[column], SET_MODE_FILTER, NEW_LISTENER, description
    )

    def answer():
        while True:
            question = fcntl.ioctl(listener, RECEIVE, bytes(80))
            fcntl.ioctl(listener, SEND, question[:8] + struct.pack("qiI", 1, 0, 0))

    threading.Thread(target=answer, daemon=True).start()
    assert landlock.version() == 1
    return subprocess.run(command).returncode


def become_ordinary(folder):
    """Python may live in root's home, so first lay a way to it that only this process sees."""
    for path in (folder, *folder.rglob("*")):
        os.chown(path, ORDINARY_USER, ORDINARY_USER)
    linux.enter_private_mounts()
    needed = {Path(sys.base_prefix), Path(sys.prefix), Path(__file__).parents[1], folder}
    handles = {path: os.open(path, os.O_PATH) for path in sorted(map(Path.resolve, needed))}
    for path in handles:
        for parent in reversed(path.parents):
            if parent.exists() and not parent.stat().st_mode & 0o001:
                linux.mount_tmpfs(parent, "mode=755")
    for path, handle in handles.items():
        if not path.exists():
            path.mkdir(parents=True)
            source = f"/proc/self/fd/{handle}".encode()
            linux.call("mount", source, bytes(path), None, MS_BIND_RECURSIVE, None)
    os.chdir(folder)
    os.setgroups([])
    os.setgid(ORDINARY_USER)
    os.setuid(ORDINARY_USER)


if __name__ == "__main__":
    withheld = set(filter(None, sys.argv[1].split(",")))
    if "root" in withheld and os.geteuid() == 0:
        become_ordinary(Path(sys.argv[2]))
    withhold(withheld - {"root", "later landlock"})
    if "later landlock" in withheld:
        sys.exit(run_with_first_landlock(sys.argv[3:]))
    os.execv(sys.argv[3], sys.argv[3:])
