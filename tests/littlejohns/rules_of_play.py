"""The handout's rules, one play at a time: a second opinion on what a valid board is."""

from hypothesis import strategies as st
from littlejohns.assignment_code import layouts

around = layouts.around


def is_legal(numbers, first, second):
    """Whether `first` and `second`, each (place, number), may be played in that order."""
    met = [
        [numbers[near] for near in around(place) if near in numbers] for place, _ in (first, second)
    ]
    if numbers and not met[0]:
        return False
    return all(n == first[1] for n in met[0]) and all(n == second[1] for n in met[1])


def can_be_played(layout):
    """Replay a board. A play that is illegal now stays illegal, so any order of plays will do."""
    numbers = {}
    waiting = [[(place, layout.numbers[place]) for place in pair] for pair in sorted(layout.pairs)]
    while waiting:
        ready = [p for p in waiting if is_legal(numbers, *p) or is_legal(numbers, *p[::-1])]
        if not ready:
            return False
        numbers.update(ready[0])
        waiting.remove(ready[0])
    return True


@st.composite
def games(draw, legal=True):
    """A connected layout built play by play; with `legal=False`, now and then against the rules."""
    numbers, pairs = {}, []
    for _ in range(draw(st.integers(1, 16))):
        beside = {near for place in numbers for near in around(place)} - numbers.keys()
        first = draw(st.sampled_from(sorted(beside) or [(0, 0)]))
        second = draw(st.sampled_from(around(first)))
        if second in numbers:
            continue
        cheat = not legal and draw(st.integers(0, 5)) == 5
        play = []
        for place in first, second:
            met = [numbers[near] for near in around(place) if near in numbers]
            play.append((place, met[0] if met and not cheat else draw(st.integers(1, 6))))
        if cheat or is_legal(numbers, *play):
            numbers.update(play)
            pairs.append((first, second))
    top, left = (min(place[axis] for place in numbers) - 1 for axis in (0, 1))
    moved = {place: (place[0] - top, place[1] - left) for place in numbers}
    return layouts.Layout(
        {moved[place]: number for place, number in numbers.items()},
        frozenset(layouts.edge(moved[one], moved[other]) for one, other in pairs),
        moved[pairs[-1][1]],
    )
