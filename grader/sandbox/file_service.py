"""Change modes and times, and make links, for a sandbox: in its scratch folder and nowhere else.

Landlock does not govern modes, times or where a link leads, and seccomp cannot read a path, so the
kernel refuses those calls everywhere. A small process beside the zygote makes them instead. The
sandbox opens the file itself and sends the descriptor's number. The service opens that descriptor
through /proc, asks the kernel where the file lies, and acts on what it holds, so no path can be
swapped in between. Every request is taken to be hostile.
"""

import contextlib
import errno
import itertools
import json
import os
import select
import socket
import stat
import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

from grader.sandbox.plan import TMPFS, Plan

LONGEST_REQUEST = 1 << 16
ORDINARY_BITS = 0o1777  # no set-user-id or set-group-id


class Client:
    """The sandbox's end."""

    def __init__(self) -> None:
        self._descriptor = -1
        self._turn = threading.RLock()
        self._serials = itertools.count()
        self._answers: dict[int, int] = {}

    def connect(self, service: socket.socket) -> int:
        """Return the descriptor of a channel that no other sandbox shares, and so can spoil."""
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs, service:
            socket.send_fds(service, [b"%d" % os.getpid()], [theirs.fileno()])
        self._descriptor = ours.detach()
        return self._descriptor

    def ask(self, action: str, descriptors: Sequence[int], *arguments: object) -> None:
        # A signal handler may raise, or ask again, between a request and its answer.
        with self._turn:
            serial = next(self._serials)
            request = json.dumps([serial, action, descriptors, arguments])
            os.write(self._descriptor, request.encode())
            while serial not in self._answers:
                if not (answer := os.read(self._descriptor, 64)):
                    fail(errno.EIO)
                self._answers.update([json.loads(answer)])
            if code := self._answers.pop(serial):
                fail(code)


class Held(NamedTuple):
    """A file or folder that is known to lie in the scratch folder, or to be it."""

    descriptor: int
    place: str
    mode: int

    @property
    def path(self) -> str:
        """Leads to this very file, even if it is a link or has been moved."""
        return f"/proc/self/fd/{self.descriptor}"


class Service:
    def __init__(self, plan: Plan) -> None:
        self._scratch = plan["scratch"]
        # Without a cap in the kernel, the judge must be able to look into every folder.
        self._folder_bits = 0 if TMPFS in plan["layers"] else stat.S_IRUSR | stat.S_IXUSR
        self._actions: dict[str, Callable[..., None]] = {
            "check": lambda file: None,
            "chmod": self._chmod,
            "utime": self._utime,
            "symlink": self._symlink,
            "link": self._link,
            "rename": self._rename,
        }

    def serve(self, arrivals: socket.socket) -> None:
        """Until the zygote is gone. Nothing that a sandbox does can make this wait or fail."""
        sandboxes: dict[socket.socket, int] = {}
        while True:
            for ready in select.select([arrivals, *sandboxes], [], [])[0]:
                if ready is arrivals:
                    pid, descriptors, _, _ = socket.recv_fds(arrivals, 32, 1)
                    if not descriptors:
                        return
                    channel = socket.socket(fileno=descriptors[0])
                    channel.setblocking(False)
                    sandboxes[channel] = int(pid)
                    continue
                try:
                    serial, *request = json.loads(ready.recv(LONGEST_REQUEST))
                    ready.send(b"[%d,%d]" % (serial, self._answer(sandboxes[ready], *request)))
                except Exception:  # it has ended, sent junk or stopped listening
                    del sandboxes[ready]
                    ready.close()

    def _answer(self, pid: int, action: str, numbers: list[int], arguments: list[Any]) -> int:
        try:
            with contextlib.ExitStack() as stack:
                files = [self._hold(pid, number, stack) for number in numbers[:2]]
                # Only what was checked may take the place of a file: JSON cannot make a `Held`.
                self._actions[action](*files, *arguments)
        except OSError as error:
            return error.errno or errno.EIO
        return 0

    def _hold(self, pid: int, number: int, stack: contextlib.ExitStack) -> Held:
        descriptor = os.open(f"/proc/{pid}/fd/{number:d}", os.O_PATH)
        stack.callback(os.close, descriptor)
        place = os.readlink(f"/proc/self/fd/{descriptor}")  # noqa: PTH115
        if not f"{place}/".startswith(f"{self._scratch}/"):
            fail(errno.EPERM)
        return Held(descriptor, place, os.fstat(descriptor).st_mode)

    def _chmod(self, file: Held, mode: int) -> None:
        if stat.S_ISLNK(file.mode):
            fail(errno.ENOTSUP)
        if file.place != self._scratch:  # which the next submission gets too
            kept = self._folder_bits if stat.S_ISDIR(file.mode) else 0
            os.chmod(file.path, mode & ORDINARY_BITS | kept)  # noqa: PTH101

    def _utime(self, file: Held, *nanoseconds: int) -> None:
        if nanoseconds:
            accessed, modified = nanoseconds
            os.utime(file.path, ns=(accessed, modified))
        else:
            os.utime(file.path)

    def _symlink(self, folder: Held, name: str, target: str) -> None:
        """The judge follows links with the instructor's rights, so each must lead downwards.

        Such a link stays inside wherever it is moved, and so does any chain of them.
        """
        steps = set(target.split("/"))
        if target.startswith("/") or os.pardir in steps or steps <= {"", os.curdir}:
            fail(errno.EPERM)
        os.symlink(target, one_step(name), dir_fd=folder.descriptor)

    def _link(self, file: Held, folder: Held, name: str) -> None:
        os.link(file.path, one_step(name), dst_dir_fd=folder.descriptor, follow_symlinks=True)

    def _rename(self, source: Held, target: Held, old: str, new: str) -> None:
        old, new = one_step(old), one_step(new)
        os.rename(old, new, src_dir_fd=source.descriptor, dst_dir_fd=target.descriptor)


def one_step(name: str) -> str:
    if "/" in name or name in (os.curdir, os.pardir):
        fail(errno.EPERM)
    return name


def fail(code: int) -> NoReturn:
    raise OSError(code, os.strerror(code))


def start(plan: Plan, give_up_rights: Callable[[], None]) -> socket.socket:
    """Fork the service, and return the socket through which sandboxes connect to it."""
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with theirs:
        if os.fork() == 0:
            try:
                # The judge learns of the zygote's end by its socket closing, so hold no copy.
                os.closerange(3, theirs.fileno())
                os.closerange(theirs.fileno() + 1, 1024)
                give_up_rights()
                Service(plan).serve(theirs)
            finally:
                os._exit(0)
    return ours
