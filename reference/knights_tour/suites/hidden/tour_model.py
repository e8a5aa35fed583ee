"""The rules, by distance and with no grid: it shares no code or method with the solution."""

import random
from collections.abc import Iterable
from functools import cache

from tour_case import Attempt, Game, Place, Position, Stop, around


def is_jump(start: Place, end: Place) -> bool:
    return (start[0] - end[0]) ** 2 + (start[1] - end[1]) ** 2 == 5


@cache
def landings(place: Place) -> tuple[Place, ...]:
    return tuple(end for end in around(place, 2) if is_jump(place, end))


def destinations(position: Position) -> tuple[Place, ...]:
    on_board = filter(position.holds, landings(position.knight))
    return tuple(place for place in on_board if place not in position.path)


def is_solved(position: Position) -> bool:
    return len(set(position.path)) == position.height * position.width


def stop_at(position: Position, probes: Iterable[Place]) -> Stop:
    return Stop(position, destinations(position), is_solved(position), tuple(probes))


def play(height: int, width: int, places: Iterable[Place]) -> Game:
    """The game in which these are typed. The last of them must end it."""
    position, attempts = Position(height, width), []
    for place in places:
        if not (choices := destinations(position)):
            raise ValueError(f"The game is over before {place}.")
        attempts.append(Attempt(place, place in choices))
        position = position.after(place) if place in choices else position
    if destinations(position):
        raise ValueError(f"The game is not over at {position.knight}.")
    return Game(height, width, tuple(attempts), "solved" if is_solved(position) else "stuck")


def wander(height: int, width: int, dice: random.Random) -> Position:
    """Move at random until the game is over."""
    position = Position(height, width)
    while choices := destinations(position):
        position = position.after(choices[int(dice.random() * len(choices))])
    return position


def tour(position: Position) -> Position | None:
    """A full tour from here. Trying the most hemmed-in square first makes the search short."""
    if is_solved(position):
        return position
    onward = [position.after(place) for place in destinations(position)]
    for following in sorted(onward, key=lambda one: len(destinations(one))):
        if found := tour(following):
            return found
    return None


def towards(position: Position, corner: Place) -> Position:
    """Head for a corner, and stop beside it."""

    def distance(place: Place) -> int:
        return (place[0] - corner[0]) ** 2 + (place[1] - corner[1]) ** 2

    while distance(position.knight) > 2 and (choices := destinations(position)):
        position = position.after(min(choices, key=distance))
    return position
