"""Find the few containers, among thousands, that may have changed.

They are compared hundreds at a time, and no Python runs for one that is as it was. Short lists and
sets are read by the function with which the garbage collector lists what objects hold. That leaves
out a dictionary's keys and is slow for long containers, so those are compared where they lie.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from gc import get_referents
from itertools import chain, compress, repeat
from operator import ne, not_
from typing import Any, Generic, TypeVar

from grader.bridge import memory

Owner = TypeVar("Owner", bound=Hashable)

GROUP_SIZE = 256
LARGE = 512  # bytes
END = (object(),)  # read after each container, so that an item cannot pass to the next unseen
END_ADDRESS = memory.addresses_in(list(END))
LISTED = {cls for cls in (list, set, deque) if END[0] in get_referents(cls(END))}


class Group(Generic[Owner]):
    """Stretches of memory, each with a copy."""

    def __init__(self) -> None:
        self.members: dict[Owner, Any] = {}
        self.copies: dict[Owner, bytes] = {}
        self.together: tuple[Any, ...] = ()  # the members, ready to be read; made when needed
        self.whole = b""  # what that gave

    def copy(self, member: Any) -> bytes:
        return bytes(member)

    def changed(self) -> Iterable[Owner]:
        same = map(bytes.startswith, self.copies.values(), self.members.values())
        return compress(self.copies, map(not_, same))


class SmallStretches(Group[Owner]):
    def changed(self) -> Iterable[Owner]:
        if not self.together:
            self.together, self.whole = tuple(self.members.values()), b"".join(self.copies.values())
        return () if b"".join(self.together) == self.whole else super().changed()


class Listed(Group[Owner]):
    """Containers, each with the addresses of its items."""

    def copy(self, member: Any) -> bytes:
        return memory.addresses_in(get_referents(member))

    def changed(self) -> Iterable[Owner]:
        if not self.together:
            self.together = tuple(chain.from_iterable(zip(self.members.values(), repeat(END))))
            self.whole = END_ADDRESS.join([*self.copies.values(), b""])
        now = memory.addresses_in(get_referents(*self.together))
        if now == self.whole:
            return ()
        pieces = now.split(END_ADDRESS)
        if len(pieces) != len(self.copies) + 1:
            return self.copies
        return compress(self.copies, map(ne, pieces, self.copies.values()))


class Groups(Generic[Owner]):
    def __init__(self, make: Callable[[], Group[Owner]]) -> None:
        self._make, self._filling = make, make()
        self._groups: dict[Group[Owner], None] = {}
        self.of: dict[Owner, Group[Owner]] = {}

    def add(self, owner: Owner, member: object) -> None:
        if len(self._filling.members) >= GROUP_SIZE:
            self._filling = self._make()
        group = self.of[owner] = self._filling
        group.members[owner], group.copies[owner], group.together = member, group.copy(member), ()
        self._groups[group] = None

    def discard(self, owner: Owner) -> None:
        if group := self.of.pop(owner, None):
            del group.members[owner], group.copies[owner]
            group.together = ()
            if not group.members:
                del self._groups[group]

    def changed(self) -> list[Owner]:
        return [owner for group in self._groups for owner in group.changed()]


class Watch(Generic[Owner]):
    """Whoever adds a container must keep alive both it and all that it holds at the time."""

    def __init__(self, access: memory.Access) -> None:
        self._access = access
        self._listed: Groups[Owner] = Groups(Listed)
        self._heads: Groups[Owner] = Groups(SmallStretches)
        self._small: Groups[Owner] = Groups(SmallStretches)
        self._large: Groups[Owner] = Groups(Group)

    def add(self, owner: Owner, container: object, base: type | None, *, is_short: bool) -> bool:
        """False if it cannot be watched."""
        if is_short and type(container) in LISTED:
            self._listed.add(owner, container)
            return True
        if (layout := self._access.layout_of(container, base)) is None:
            return False
        head, header, body, _ = layout
        self._heads.add(owner, memory.view(head))
        small = header[0] or body[0], body[1]
        if small[1] - small[0] > LARGE:
            self._large.add(owner, memory.view(body))
            small = header
        if small[0] < small[1]:
            self._small.add(owner, memory.view(small))
        return True

    def discard(self, owner: Owner) -> None:
        self._listed.discard(owner)
        if owner in self._heads.of:
            for groups in (self._heads, self._small, self._large):
                groups.discard(owner)

    def holds(self, owner: Owner) -> int:
        """How many of the references to its container are the watch's own."""
        group = self._listed.of.get(owner)
        return 1 + bool(group.together) if group else 0

    def take_changed(self) -> list[Owner]:
        """Those that may have changed, which are then watched no longer."""
        changed = []
        # In this order: where a head differs, the body may have been freed and must not be read.
        for groups in (self._listed, self._heads, self._small, self._large):
            if groups.of:
                may_read = groups is self._listed or self._access.is_safe()
                for owner in groups.changed() if may_read else list(groups.of):
                    self.discard(owner)
                    changed.append(owner)
        return changed
