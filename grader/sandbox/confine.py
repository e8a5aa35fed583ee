"""Confine this process for good. Runs in each sandbox on Linux, before any student code."""

import os
import resource
import signal

from grader.sandbox import file_service, landlock, linux, seccomp
from grader.sandbox.plan import JAIL, LANDLOCK, MEGABYTE, RLIMITS, SECCOMP, UNPRIVILEGED_USER, Plan

OPEN_FILES = 128
USUAL_DESCRIPTORS = 1024
# Room for deep recursion on Python 3.10, where every call takes some of the C stack.
STACK_BYTES = 64 * MEGABYTE
FILE_SERVICE = file_service.Client()


class Confinement:
    """Prepared once in the zygote, so that each sandbox has little left to do."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._layers = plan["layers"]
        self._zygote = os.getpid()
        linux.share_one_heap()
        with open("/proc/self/statm") as sizes:  # noqa: PTH123
            self._own_bytes = int(sizes.read().split()[0]) * resource.getpagesize()
        if SECCOMP in self._layers:
            seccomp.fixed_part()
            self._service = file_service.start(plan, self._match_sandbox_rights)
        self._descriptors_end = USUAL_DESCRIPTORS
        if LANDLOCK in self._layers:
            read, write = [*plan["read"], plan["code"]], [plan["scratch"], os.devnull]
            # The low numbers are left for a sandbox's pipes.
            held = landlock.hold_open([*write, *read, *plan["list_only"]], lowest=OPEN_FILES)
            self._descriptors_end = max([USUAL_DESCRIPTORS - 1, *held]) + 1
            self._ruleset = landlock.build(read=read, list_only=plan["list_only"], write=write)

    def enter(self, keep: list[int]) -> None:
        """Apply every layer, and close all descriptors but the standard three and `keep`."""
        os.setsid()  # away from the instructor's terminal
        if SECCOMP in self._layers:
            keep = [*keep, self._connect_to_service()]
        if RLIMITS in self._layers:
            self._limit_resources()
        if JAIL in self._layers:
            enter_jail(self._plan["root"])
            # A change of user hides our descriptors from the file service.
            linux.call("prctl", linux.PR_SET_DUMPABLE, 1, 0, 0, 0)
        os.chdir(self._plan["scratch"])
        linux.drop_privileges()
        linux.die_with_parent(self._zygote)
        if LANDLOCK in self._layers:
            landlock.enforce(self._ruleset)
        kept = sorted(keep)
        for low, high in zip([2, *kept], [*kept, self._descriptors_end], strict=True):
            os.closerange(low + 1, high)
        if SECCOMP in self._layers:
            seccomp.enforce()

    def _connect_to_service(self) -> int:
        try:
            return FILE_SERVICE.connect(self._service)
        except OSError:
            # Something outside ended the service. That is no student's fault, and without its
            # zygote the judge starts again with a new one.
            os.kill(self._zygote, signal.SIGKILL)
            raise

    def _match_sandbox_rights(self) -> None:
        """In the file service."""
        if JAIL in self._layers:
            become_unprivileged()
        linux.drop_privileges()
        linux.die_with_parent(self._zygote)

    def _limit_resources(self) -> None:
        limits = {
            resource.RLIMIT_AS: self._own_bytes + self._plan["memory_mb"] * MEGABYTE,
            resource.RLIMIT_FSIZE: self._plan["scratch_mb"] * MEGABYTE,
            resource.RLIMIT_CPU: self._plan["processor_seconds"],
            resource.RLIMIT_STACK: STACK_BYTES,
            resource.RLIMIT_NOFILE: OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }
        for kind, wanted in limits.items():
            ceiling = resource.getrlimit(kind)[1]
            limit = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
            # Code that recurses deeply may raise its stack, which the memory limit still bounds.
            resource.setrlimit(kind, (limit, ceiling if kind == resource.RLIMIT_STACK else limit))


def enter_jail(root: str) -> None:
    os.chroot(root)
    os.chdir("/")
    become_unprivileged()


def become_unprivileged() -> None:
    os.setgroups([])
    os.setgid(UNPRIVILEGED_USER)
    os.setuid(UNPRIVILEGED_USER)
