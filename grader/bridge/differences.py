"""Where two strings of bytes differ, in whole units such as addresses.

Every comparison is one built-in operation on a long stretch, so the cost goes by the number of
differences, and hardly by the length.
"""

# Replace the old units from the first number to the second by the new from the third to the fourth.
Splice = tuple[int, int, int, int]

FEW, MANY = 8, 256
MOST_RESIZING = 2  # of the splices that `splices` gives, those that change the length


def alike_for(old: bytes, new: memoryview, at_old: int, at_new: int, most: int, unit: int) -> int:
    """How many units are the same from these two places on, up to `most`."""
    if old.startswith(new[at_new * unit : (at_new + most) * unit], at_old * unit):
        return most
    low, high = 0, most - 1
    while low < high:
        middle = (low + high + 1) // 2
        stretch = new[(at_new + low) * unit : (at_new + middle) * unit]
        if old.startswith(stretch, (at_old + low) * unit):
            low = middle
        else:
            high = middle - 1
    return low


def alike_at_end(old: bytes, new: memoryview, most: int, unit: int) -> int:
    low, high, middle = 0, most, most
    while low < high:
        stretch = new[len(new) - middle * unit : len(new) - low * unit]
        if old.startswith(stretch, len(old) - middle * unit):
            low = middle
        else:
            high = middle - 1
        middle = (low + high + 1) // 2
    return low


def differing(
    old: bytes, new: memoryview, at_old: int, at_new: int, count: int, unit: int
) -> list[int] | None:
    """Which of `count` units from these two places on differ, or None if too many do."""
    found: list[int] = []
    done = 0
    while len(found) <= min(FEW + count // 32, MANY):
        done += alike_for(old, new, at_old + done, at_new + done, count - done, unit)
        if done == count:
            return found
        found.append(done)
        done += 1
    return None


def splices(old: bytes, new: bytes, unit: int) -> list[Splice]:
    """What turns the old into the new, from left to right."""
    window, old_size, new_size = memoryview(new), len(old) // unit, len(new) // unit
    start = alike_for(old, window, 0, 0, min(old_size, new_size), unit)
    tail = alike_at_end(old, window, min(old_size, new_size) - start, unit)
    middle = start, old_size - tail, start, new_size - tail
    if min(old_size, new_size) - tail - start <= FEW:
        return [middle]
    # Changes here and there, as in a heap; or a shift either way, as in a queue.
    return (
        in_step(old, window, middle, start, start, unit)
        or in_step(old, window, middle, place_of(new, old, start, unit), start, unit)
        or in_step(old, window, middle, start, place_of(old, new, start, unit), unit)
        or [middle]
    )


def place_of(source: bytes, target: bytes, start: int, unit: int) -> int:
    """Where the few units at `start` in the source come later in the target, or -1."""
    found = target.find(source[start * unit : (start + 4) * unit], (start + 1) * unit)
    return -1 if found % unit or found < 0 else found // unit


def in_step(
    old: bytes, new: memoryview, middle: Splice, at_old: int, at_new: int, unit: int
) -> list[Splice] | None:
    """The splices for the middle if it runs mostly alike from these two places on."""
    start, old_end, _, new_end = middle
    count = min(old_end - at_old, new_end - at_new)
    if min(at_old, at_new) < 0 or count <= 0:
        return None
    found = differing(old, new, at_old, at_new, count, unit)
    if found is None:
        return None
    single = [(at_old + n, at_old + n + 1, at_new + n, at_new + n + 1) for n in found]
    every = [
        (start, at_old, start, at_new),
        *single,
        (at_old + count, old_end, at_new + count, new_end),
    ]
    return [one for one in every if one[0] < one[1] or one[2] < one[3]]
