"""What a container held when both sides last agreed, and the edits that lead on from there.

A snapshot holds every item, so that no address in it can pass to another object. Both sides choose
the same class for the same items. An edit is a list of numbers and a list of new items.
"""

from itertools import compress, count, repeat
from operator import is_not
from typing import Any

from grader.bridge import differences, memory
from grader.bridge.containers import ContainerType
from grader.bridge.memory import EMPTY, WORD, Access

LONG = 64
GONE = object()

Edit = tuple[list[Any], list[Any]]


class Snapshot:
    """Of a short container, which is sent whole."""

    __slots__ = ("items", "kind")

    def __init__(self, kind: ContainerType, items: list[Any]) -> None:
        self.kind, self.items = kind, items

    def __len__(self) -> int:
        return len(self.items)

    def note_read(self, container: Any, access: Access) -> None:
        """The items have just been read from the container."""

    def write(self, container: Any, access: Access) -> None:
        self.kind.write(container, self.items)
        self.items = self.kind.read(container)

    def differs(self, container: Any, access: Access) -> bool:
        items = self.kind.read(container)
        if self.kind.raw:
            return items != self.items
        return len(items) != len(self.items) or any(map(is_not, items, self.items))

    def take_edit(self, container: Any, access: Access) -> Edit | None:
        """Catch up with a container that differs, or give None if it must be sent whole."""
        return None

    def apply(self, container: Any, numbers: Any, items: list[Any], access: Access) -> None:
        """Make the other side's edit, which is not trusted."""
        raise ValueError("an edit of a short container")


class Fresh(Snapshot):
    """Of a container that is read anew each time, as a frame is. It is sent whole."""

    __slots__ = ()

    def differs(self, container: Any, access: Access) -> bool:
        items = self.kind.read(container)
        others = compress(zip(items, self.items, strict=False), map(is_not, items, self.items))
        return len(items) != len(self.items) or any(
            type(now) not in (bytes, str) or type(then) is not type(now) or now != then
            for now, then in others
        )


class Sequence(Snapshot):
    """The numbers of an edit are, for each splice, a start, an end and a count of new items."""

    __slots__ = ("_addresses",)

    def __init__(self, kind: ContainerType, items: list[Any]) -> None:
        super().__init__(kind, items)
        self._addresses = memory.addresses_in(items)

    def write(self, container: Any, access: Access) -> None:
        self.kind.write(container, self.items)

    def differs(self, container: Any, access: Access) -> bool:
        if body := access.body_of(container, self.kind.laid_out_as):
            return not is_copy(self._addresses, body[0])
        return memory.addresses_in(self.kind.read(container)) != self._addresses

    def take_edit(self, container: Any, access: Access) -> Edit:
        now = (
            container if type(container) is list and access.is_safe() else self.kind.read(container)
        )
        before, self._addresses = self._addresses, memory.addresses_in(now)
        items: list[Any] = []
        numbers = take_splices(differences.splices(before, self._addresses, WORD), now, items)
        for place, new in splices_in(numbers, items, len(self.items)):
            self.items[place] = new
        return numbers, items

    def apply(self, container: Any, numbers: Any, items: list[Any], access: Access) -> None:
        in_place = self.kind.laid_out_as is list and not self.differs(container, access)
        for place, new in splices_in(numbers, items, len(self.items)):
            self.items[place] = new
            if in_place:
                list.__setitem__(container, place, new)
        self._addresses = memory.addresses_in(self.items)
        if not in_place:
            self.write(container, access)


class Buffer(Snapshot):
    """Its one item is bytes, which are spliced like the items of a sequence."""

    __slots__ = ()

    def __len__(self) -> int:
        return len(self.items[0]) // WORD

    def take_edit(self, container: Any, access: Access) -> Edit:
        (before,), self.items = self.items, self.kind.read(container)
        new = bytearray()
        numbers = take_splices(differences.splices(before, self.items[0], 1), self.items[0], new)
        return numbers, [bytes(new)]

    def apply(self, container: Any, numbers: Any, items: list[Any], access: Access) -> None:
        data = bytearray(self.items[0])
        for place, new in splices_in(numbers, bytes.__add__(b"", *items), len(data)):
            data[place] = new
        self.items = [bytes(data)]
        self.write(container, access)


class Table(Snapshot):
    """Of a mapping or a set. An entry is known by its place in `items`, which it never leaves.

    The numbers of an edit are the places of the entries that went, and of those with a new value.
    Its items are those values, and then the entries to add at the end.
    """

    __slots__ = ("_image", "_places", "_width")

    def __init__(self, kind: ContainerType, items: list[Any]) -> None:
        super().__init__(kind, items)
        self._places: dict[int, int] = {}  # by id() of the key; filled when first needed
        # A copy of the table's memory; or, with no width, the addresses of what `read` gave.
        self._image, self._width = b"", 0

    def note_read(self, container: Any, access: Access) -> None:
        if not self._copy_table(container, access):
            self._image = memory.addresses_in(self.items)

    def write(self, container: Any, access: Access) -> None:
        self.kind.write(container, [item for item in self.items if item is not GONE])
        self._note_written(container, access)

    def differs(self, container: Any, access: Access) -> bool:
        if not self._width:
            return memory.addresses_in(self.kind.read(container)) != self._image
        if body := access.body_of(container, self.kind.laid_out_as):
            return body[1] != self._width or not is_copy(self._image, body[0])
        return any(self._compare_items(self.kind.read(container)))

    def take_edit(self, container: Any, access: Access) -> Edit | None:
        before, width = self._image, self._width
        found = None
        if self._copy_table(container, access) and width == self._width:
            if added := self._one_more_pair(before):
                self._record([], {}, added)
                return [[], []], added
            found = self._compare_slots(before)
        if found is None:
            now = self.kind.read(container)
            if not self._width:
                self._image = memory.addresses_in(now)
            found = self._compare_items(now)
        gone, changed, added = found
        left = len(self._known_places()) - len(gone)
        if len(self.items) > 4 * left * self.kind.entry:  # it is mostly gaps
            return None
        numbers, items = [gone, list(changed)], [*changed.values(), *added]
        self._record(gone, changed, added)
        return (numbers, items) if any(found) else ([], [])

    def apply(self, container: Any, numbers: Any, items: list[Any], access: Access) -> None:
        gone, places = numbers
        size = self.kind.entry
        changed = dict(zip(places, items[: len(places)], strict=True)) if places else {}
        added = items[len(places) :]
        if len(added) % size or (places and size == 1):
            raise ValueError("an edit that does not fit")
        named = set()
        for place in (*gone, *places):
            if place < 0 or place % size or self.items[place] is GONE or place in named:
                raise ValueError("an edit of no entry")
            named.add(place)
        in_place = not self.differs(container, access) and self._edit(
            container, gone, changed, added
        )
        self._record(gone, changed, added)
        if in_place:
            self._note_written(container, access)
        else:
            self.write(container, access)

    def _edit(
        self, container: Any, gone: list[int], changed: dict[int, Any], added: list[Any]
    ) -> bool:
        """False if a key could not be found again, as when its hash has changed."""
        put, remove, size = self.kind.put, self.kind.remove, self.kind.entry
        assert put and remove
        base: Any = self.kind.laid_out_as
        try:
            for place in gone:
                remove(container, self.items[place])
        except KeyError:
            return False
        for place, value in changed.items():
            put(container, self.items[place], value)
        for start in range(0, len(added), size):
            put(container, *added[start : start + size])
        expected = len(self._known_places()) - len(gone) + len(added) // size
        return base is None or base.__len__(container) == expected

    def _record(self, gone: list[int], changed: dict[int, Any], added: list[Any]) -> None:
        places, size = self._known_places(), self.kind.entry
        for place in gone:
            places.pop(id(self.items[place]), None)
            self.items[place : place + size] = [GONE] * size
        for place, value in changed.items():
            self.items[place + 1] = value
        for start in range(0, len(added), size):
            places[id(added[start])] = len(self.items) + start
        self.items += added

    def _known_places(self) -> dict[int, int]:
        if not self._places:
            size = self.kind.entry
            self._places.update(zip(map(id, self.items[::size]), count(0, size)))
            self._places.pop(id(GONE), None)
        return self._places

    def _note_written(self, container: Any, access: Access) -> None:
        if not self._copy_table(container, access):
            self._image = memory.addresses_in(self.kind.read(container))

    def _copy_table(self, container: Any, access: Access) -> bool:
        body = access.body_of(container, self.kind.laid_out_as)
        self._image, self._width = (body[0].tobytes(), body[1]) if body else (b"", 0)
        return body is not None

    def _one_more_pair(self, before: bytes) -> list[Any]:
        """The key and the value, if that is all that is new: the commonest change by far."""
        image = self._image
        if len(image) - len(before) != self._width * WORD or not image.startswith(before):
            return []
        return memory.pair_at_end(image) if self.kind.laid_out_as is dict else []

    def _compare_slots(self, before: bytes) -> tuple[list[int], dict[int, Any], list[Any]] | None:
        """By the slots that differ, or None if the table has been laid out anew."""
        base, width, places = self.kind.laid_out_as, self._width, self._known_places()
        old, new = memoryview(before).cast("Q"), memoryview(self._image).cast("Q")
        shared, longest = sorted((len(old) // width, len(new) // width))
        slots = differences.differing(before, memoryview(self._image), 0, 0, shared, width * WORD)
        if slots is None or longest - shared > LONG:
            return None
        gone, changed = [], {}
        added: list[Any] = []
        previous = 0
        for number in (*slots, *range(shared, longest)):
            old_key, _ = memory.slot(old, number, width, base)
            key, value = memory.slot(new, number, width, base)
            if base is dict and added and (number != previous + 1 or key == old_key != EMPTY):
                return None  # a new entry comes before an old one
            if old_key != EMPTY and old_key not in places:
                return None  # a key's own __hash__ added it, while the table was being written
            previous = number
            if key == old_key != EMPTY:
                if base is dict:
                    changed[places[key]] = memory.object_at(value)
                continue
            if old_key != EMPTY:
                gone.append(places[old_key])
            if key != EMPTY:
                added += map(memory.object_at, (key, value)[: self.kind.entry])
        return None if base is dict and added and previous + 1 < longest else (gone, changed, added)

    def _compare_items(self, now: list[Any]) -> tuple[list[int], dict[int, Any], list[Any]]:
        places, size = self._known_places(), self.kind.entry
        found = list(map(places.get, map(id, now[::size]), repeat(-1)))
        changed = {}
        if size == 1:
            added = [item for item, place in zip(now, found, strict=True) if place < 0]
        else:  # from the first key that is new or out of order, all are added again
            kept = next(compress(count(), map(int.__le__, found, [-1, *found])), len(found))
            found, added = found[:kept], now[2 * kept :]
            pairs = zip(found, now[1::2], strict=False)
            changed = {place: value for place, value in pairs if self.items[place + 1] is not value}
        return list(set(places.values()).difference(found)), changed, added


def snapshot_of(kind: ContainerType, items: list[Any]) -> Snapshot:
    if kind.fresh:
        return Fresh(kind, items)
    if kind.raw:
        return (Buffer if len(items[0]) > LONG * WORD else Snapshot)(kind, items)
    return (Snapshot if len(items) <= LONG else Table if kind.entry else Sequence)(kind, items)


def is_copy(copy: bytes, original: memoryview) -> bool:
    return len(copy) == len(original) and copy.startswith(original)  # == would go byte by byte


def take_splices(splices: list[differences.Splice], now: Any, new: Any) -> list[int]:
    """The numbers of an edit. Its items are added to `new`."""
    numbers: list[int] = []
    for start, end, first, last in splices:
        numbers += start, end, last - first
        new += now[first:last]
    return numbers


def splices_in(numbers: Any, items: Any, length: int) -> list[tuple[slice, Any]]:
    """From right to left, so that none moves the place of another."""
    found = []
    done = used = resizing = 0
    for start, end, size in zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True):
        resizing += end - start != size  # each of these moves all that follows
        if not done <= start <= end <= length or size < 0 or resizing > differences.MOST_RESIZING:
            raise ValueError("an edit that does not fit")
        found.append((slice(start, end), items[used : used + size]))
        done, used = end, used + size
    if used != len(items):
        raise ValueError("an edit that does not fit")
    return found[::-1]
