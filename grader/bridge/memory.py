"""Read lists, dictionaries and sets as CPython lays them out.

Comparing two arrays of addresses compares every item by identity, runs nobody's `__eq__`, and is
fifty times as quick as a loop. Nothing here writes. Where the layouts are not as expected,
`USABLE` is false and the bridge compares item by item.
"""

import sys
from _thread import _count as running_threads
from array import array
from typing import Any

WORD = 8
HEADER = 2 * WORD  # an object's count of references, and its type
EMPTY, DELETED = 0, (1 << 64) - 1  # the key of an unused slot; the hash of a set's deleted one
HAS_WIDE_HEADER = sys.version_info < (3, 11)  # of a dictionary's table

Span = tuple[int, int]  # two addresses
NOWHERE: Span = (0, 0)
# A container's head, the header of a dictionary's table, the body, and the words in each of its
# slots. Each span is valid only while those before it are unchanged.
Layout = tuple[Span, Span, Span, int]


class Access:
    """Another thread could free a container's body while it is being read."""

    def __init__(self) -> None:
        self.trust_running_threads()

    def trust_running_threads(self) -> None:
        self._harmless_threads = running_threads()

    def is_safe(self) -> bool:
        return USABLE and running_threads() <= self._harmless_threads

    def layout_of(self, container: Any, base: type | None) -> Layout | None:
        return layout_of(container, base) if self.is_safe() else None

    def body_of(self, container: Any, base: type | None) -> tuple[memoryview, int] | None:
        """With the width of its slots. It must be read before anything else runs."""
        is_safe = USABLE and running_threads() <= self._harmless_threads
        if not (is_safe and (layout := layout_of(container, base))):
            return None
        _, _, (start, end), width = layout
        return BYTES[start:end], width


def layout_of(container: Any, base: type | None) -> Layout | None:
    at = id(container) // WORD
    start = id(container) + HEADER
    if base is list:
        body = WORDS[at + 3]
        return (start, start + 3 * WORD), NOWHERE, (body, body + WORDS[at + 2] * WORD), 1
    if base is set:
        body = WORDS[at + 5]
        size = (WORDS[at + 4] + 1) * 2 * WORD
        return (start, start + 4 * WORD), NOWHERE, (body, body + size), 2
    if base is not dict:
        return None
    head = start, start + 4 * WORD
    if not WORDS[at + 2]:
        return head, NOWHERE, NOWHERE, 3
    if WORDS[at + 5]:  # an instance's, whose values are kept apart
        return None
    table = WORDS[at + 4]
    if HAS_WIDE_HEADER:
        slots = WORDS[table // WORD + 1]
        end, width = table + 5 * WORD, 3
        body = end + slots * (1 if slots < 1 << 8 else 2 if slots < 1 << 16 else 4)
    else:
        end, width = table + 4 * WORD, 2 if BYTES[table + 10] else 3  # text keys have no hash
        body = end + (1 << BYTES[table + 9])
    return head, (table, end), (body, body + WORDS[end // WORD - 1] * width * WORD), width


def view(span: Span) -> memoryview:
    return BYTES[span[0] : span[1]]


def addresses_in(items: list[Any]) -> bytes:
    """For a list that no other thread has."""
    if not USABLE:
        return array("Q", map(id, items)).tobytes()
    body = WORDS[id(items) // WORD + 3]
    return bytes(BYTES[body : body + len(items) * WORD])


def slot(words: memoryview, number: int, width: int, base: type | None) -> tuple[int, int]:
    """The addresses of the key and the value in one slot of a copy of a table."""
    end = (number + 1) * width
    if end > len(words):
        return EMPTY, EMPTY
    if base is dict:
        return words[end - 2], words[end - 1]
    return EMPTY if words[end - 1] == DELETED else words[end - 2], EMPTY


def object_at(address: int) -> Any:
    return ctypes.py_object.from_buffer(array("Q", (address,))).value


def pair_at_end(table: bytes) -> list[Any]:
    """The key and the value in the last slot of a fresh copy of a dictionary's table, if any."""
    pair = bytearray(table[-2 * WORD :])
    return Pair.from_buffer(pair)[:] if any(pair[:WORD]) else []


def is_as_expected() -> bool:
    sizes = [cls.__basicsize__ for cls in (object, list, dict, set)]
    if sizes != [HEADER, 5 * WORD, 6 * WORD, 25 * WORD]:
        return False
    for size in (3, 100, 200):
        for keys in (list(range(size)), list(map(str, range(size)))):
            mapping, members = {key: [key] for key in keys}, set(keys)
            del mapping[keys[1]]
            members.remove(keys[1])
            if not (reads_right(keys, list) and reads_right(mapping, dict)):
                return False
            if not reads_right(members, set):
                return False
    return True


def reads_right(container: Any, base: type) -> bool:
    if len(container) != WORDS[id(container) // WORD + (3 if base is set else 2)]:
        return False
    layout = layout_of(container, base)
    _, _, body, width = layout or (NOWHERE, NOWHERE, NOWHERE, 0)
    if not 0 < body[1] - body[0] <= container.__sizeof__():
        return False
    words = view(body).cast("Q")
    if base is list:
        return list(words) == list(map(id, container))
    slots = [slot(words, number, width, base) for number in range(len(words) // width)]
    wanted = [(id(key), id(container[key]) if base is dict else EMPTY) for key in container]
    return [found for found in slots if found[0] != EMPTY] == wanted


try:
    import ctypes

    # The whole address space, of which only what is sliced out is ever read.
    BYTES = memoryview((ctypes.c_char * (1 << 62)).from_address(0)).cast("B")
    WORDS = BYTES.cast("Q")
    Pair = ctypes.py_object * 2
    USABLE = sys.implementation.name == "cpython" and is_as_expected()
except (ImportError, OverflowError, ValueError, TypeError, IndexError):
    USABLE = False
