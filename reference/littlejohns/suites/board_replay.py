"""Tells a checker's calls as a walk over the board, for a replay."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from board_case import Case
from board_layout import Place, around
from board_scene import Scene
from board_svg import draw_svg, spot_of

from grader.testing import Event, Recording, Replay, Step

TILE = re.compile(r"<Tile \d at row (\d{1,4}), column (\d{1,4})>")
MOST_TILES_IN_DETAIL = 24  # on a larger board, each look at an empty place would hide the walk

Told = list[tuple[Event, Step]]


def narrate(case: Case, recording: Recording) -> Replay:
    scene = Scene(case.layout, case.start, case.faults, frozenset())
    told = list(_steps(scene, recording.events))
    steps = [step for _, step in told]
    if recording.value is True and case.faults and steps:
        position, why = _missed(scene, told)
        steps[position] = steps[position].deciding(why)
    marks = any(step.shades for step in steps)
    return Replay(tuple(steps), svg=draw_svg(scene, "The board", explain_checked=marks))


def _steps(scene: Scene, events: list[Event]) -> Iterator[tuple[Event, Step]]:
    subjects = _subjects(scene, events)
    for event in events:
        places = _places(scene, *event.arguments)
        if event.kind == "use" and event.result is not None and places:
            if step := _use(scene, event, places[0]):
                yield event, step
        elif event.function != "__init__" or places or _went_wrong(event):
            main = _places(scene, *event.arguments[subjects.get(event.function, 0) :]) or places
            plain = event._replace(
                arguments=tuple(map(_plain, event.arguments)),
                result=event.result and _plain(event.result),
            )
            yield event, plain.step(spot=spot_of(scene, main[0]) if main else None)


def _went_wrong(event: Event) -> bool:
    return event.kind != "call" and event.result is None


def _subjects(scene: Scene, events: list[Event]) -> dict[str, int]:
    """Which argument each function is about: the tile that it marks or looks round from."""
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    stack: list[Event] = []
    for event in events:
        del stack[event.depth - (event.kind == "call") :]
        if event.kind == "call":
            stack.append(event)
        elif event.kind == "use" and _places(scene, *event.arguments[:1]):
            for call in stack[-3:]:  # it may leave that to a helper
                if event.arguments[0] in call.arguments:
                    votes[call.function][call.arguments.index(event.arguments[0])] += 1
    return {function: counts.most_common(1)[0][0] for function, counts in votes.items()}


def _use(scene: Scene, event: Event, place: Place) -> Step | None:
    here = _name(place)
    if event.function == "set_checked":
        return event.step(f"Marks {here} as checked", spot_of(scene, place), shades=True)
    found = _places(scene, event.result or "")
    if not found and len(scene.layout) > MOST_TILES_IN_DETAIL:
        return None
    side = event.arguments[-1].removeprefix("Direction.").lower()
    asks = f"Looks {side} from" if event.function == "get_adjacent" else "Gets the partner of"
    answer = _name(found[0]) if found else "no tile"
    return event.step(f"{asks} {here}: {answer}", spot_of(scene, [*found, place][0]))


def _missed(scene: Scene, told: Told) -> tuple[int, str]:
    """Where a checker that said True came closest to a clash."""
    callers: list[str] = []
    looks = []
    for position, (event, _) in enumerate(told):
        del callers[event.depth - (event.kind == "call") :]
        if event.kind == "call":
            callers.append(event.function)
        tiles = _places(scene, *event.arguments[:1], event.result or "")
        if event.kind == "use" and tuple(sorted(tiles)) in scene.faults:
            looks.append(position)
        is_recursive = event.kind == "return" and event.function in callers
        if looks and is_recursive and event.result == "False":
            return position, "This call found the clash, but its False never reaches the top."
    if looks:
        return looks[0], "These two tiles clash. Your code saw them here, and went on."
    away = {spot_of(scene, place): steps for place, steps in _distances(scene).items()}
    ends = [n for n, (_, step) in enumerate(told) if step.result and step.spot in away]
    position = min(ends[::-1], key=lambda n: away[told[n][1].spot], default=len(told) - 1)
    return position, "Your code turns back here, and never looks across the clash."


def _distances(scene: Scene) -> dict[Place, int]:
    """How many tiles each is from the nearest clash."""
    distances = {place: 0 for fault in scene.faults for place in fault}
    pending = list(distances)
    for place in pending:
        for other in around(place):
            if other in scene.layout.numbers and other not in distances:
                distances[other] = distances[place] + 1
                pending.append(other)
    return distances


def _places(scene: Scene, *values: str) -> list[Place]:
    """The tiles among these values. They are untrusted, so each must be on the board."""
    matches = filter(None, map(TILE.fullmatch, values))
    places = [(int(match[1]), int(match[2])) for match in matches]
    return [place for place in places if place in scene.layout.numbers]


def _name(place: Place) -> str:
    return f"row {place[0]} column {place[1]}"


def _plain(value: str) -> str:
    return TILE.sub(r"row \1 column \2", value)
