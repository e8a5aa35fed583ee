"""The containers that both sides have: which of them may have changed, and which can go."""

from itertools import chain
from sys import getrefcount
from typing import Any

from grader.bridge import containers, memory
from grader.bridge.snapshots import LONG, Snapshot
from grader.bridge.watch import Watch

FEW = 8  # so many are compared directly at less cost than watching them
QUIET_SCANS, UNWATCHABLE = 1, 2
SWEPT_A_MESSAGE = 16
# A large container of the other side's is kept for a while, since it is likely to come again.
MOST_KEPT, MOST_KEPT_PARTS, KEPT_MESSAGES = 8, 500_000, 200


class Mirror:
    __slots__ = ("agreed", "container", "kind", "number", "parts")

    def __init__(self, number: int, container: Any, kind: containers.ContainerType) -> None:
        self.number = number
        self.container = container
        self.kind = kind
        self.agreed: Snapshot | None = None  # None while it is being written
        self.parts = 1

    def holders(self) -> int:
        return getrefcount(self.container)


NO_OTHER_HOLDER = Mirror(0, [], containers.DICT).holders()


def unheld(table: dict[int, Any]) -> list[int]:
    """The keys of the values that only this table holds."""
    alone, *holders = map(getrefcount, chain({0: object()}.values(), table.values()))
    return [key for key, count in zip(table, holders, strict=True) if count <= alone]


class Mirrors:
    def __init__(self) -> None:
        self.by_number: dict[int, Mirror] = {}
        self.by_id: dict[int, Mirror] = {}  # of the container
        self.access = memory.Access()
        # Each mirror is in one of these two. With it here is how often it was found unchanged.
        self._active: dict[Mirror, int] = {}
        self._watch: Watch[Mirror] = Watch(self.access)
        self._kept: dict[Mirror, int] = {}  # with the message in which each last came
        self._messages = 0
        self._sweep_credit = 0

    def add(self, number: int, container: object, name: str) -> Mirror:
        mirror = Mirror(number, container, containers.BY_NAME[name])
        self.by_number[number] = self.by_id[id(container)] = mirror
        self._active[mirror] = 0
        return mirror

    def forget(self, number: int) -> None:
        if mirror := self.by_number.pop(number, None):
            del self.by_id[id(mirror.container)]
            self._kept.pop(mirror, None)
            if self._active.pop(mirror, None) is None:
                self._watch.discard(mirror)

    def activate(self, mirror: Mirror) -> None:
        """It is about to be written."""
        if mirror not in self._active:
            self._watch.discard(mirror)
        self._active[mirror] = 0

    def are_costly(self) -> bool:
        """Whether looking for changes takes about as long as a message does, or longer."""
        return len(self.by_number) > LONG or any(
            len(mirror.agreed or ()) > LONG * LONG for mirror in self.by_number.values()
        )

    def changed(self) -> list[Mirror]:
        active, access = self._active, self.access
        if len(active) < len(self.by_number):
            for mirror in self._watch.take_changed():
                active[mirror] = 0
        changed, quiet = [], []
        for mirror, scans in list(active.items()):
            if mirror.agreed is not None and mirror.agreed.differs(mirror.container, access):
                changed.append(mirror)
                active[mirror] = 0
            elif scans < QUIET_SCANS:
                active[mirror] = scans + 1
            elif scans < UNWATCHABLE:
                quiet.append(mirror)
        if len(quiet) > FEW:
            for mirror in quiet:
                self._start_watching(mirror)
        return changed

    def _start_watching(self, mirror: Mirror) -> None:
        agreed, container = mirror.agreed, mirror.container
        if agreed is None:
            return
        is_short = type(agreed) is Snapshot
        if not self._watch.add(mirror, container, mirror.kind.laid_out_as, is_short=is_short):
            self._active[mirror] = UNWATCHABLE if self.access.is_safe() else 0
        elif not self.access.is_safe() and agreed.differs(container, self.access):
            self._watch.discard(mirror)  # another thread has just changed it
        else:
            del self._active[mirror]

    def keep(self, mirror: Mirror) -> None:
        kept = self._kept
        kept.pop(mirror, None)
        parts = sum(one.parts for one in kept) if kept else 0
        while len(kept) >= MOST_KEPT or parts > MOST_KEPT_PARTS:
            oldest = next(iter(kept))
            parts -= oldest.parts
            del kept[oldest]
        kept[mirror] = self._messages

    def drop_unheld(self, work: int) -> list[int]:
        """A container that one side no longer holds needs no more comparing, on either.

        Many are looked over only now and then, in proportion to the other `work` that is done.
        """
        self._messages += 1
        self._sweep_credit += SWEPT_A_MESSAGE + work
        if self._sweep_credit < len(self.by_number):
            return []
        dropped = []
        stale = self._messages - KEPT_MESSAGES
        for number in list(self.by_number):
            mirror = self.by_number[number]
            if self._kept.get(mirror, stale) > stale:
                continue
            own = 0 if mirror in self._active else self._watch.holds(mirror)
            if mirror.holders() <= NO_OTHER_HOLDER + own:
                self.forget(number)
                dropped.append(number)
        self._sweep_credit = 0
        return dropped
