"""Tells a checker's calls as a walk over the board, for the replay in the report."""

import re

from board_layout import Place
from board_scene import Scene
from board_svg import spot_of

from grader.testing import Event, Step

TILE = re.compile(r"<Tile \d at row (\d{1,4}), column (\d{1,4})>")
MOST_TILES_IN_DETAIL = 12  # on a larger board, the steps would run out before the walk got far


def narrate(scene: Scene, event: Event) -> Step | None:
    places = _places(scene, *event.arguments)
    if event.function == "__init__" and not places:
        return None
    step = event.step(spot=spot_of(scene, places[0]) if places else None)
    if event.kind == "use" and event.result is not None and places:
        return _use(scene, event, places[0])
    return event.step(_plain(step.words), step.spot)


def _use(scene: Scene, event: Event, place: Place) -> Step | None:
    here = _name(place)
    if event.function == "set_checked":
        return event.step(f"Marks {here} as checked", spot_of(scene, place))
    found = _places(scene, event.result or "")
    if not found and len(scene.layout) > MOST_TILES_IN_DETAIL:
        return None
    side = event.arguments[-1].removeprefix("Direction.").lower()
    asks = f"Looks {side} from" if event.function == "get_adjacent" else "Gets the partner of"
    answer = _name(found[0]) if found else "no tile"
    return event.step(f"{asks} {here}: {answer}", spot_of(scene, [*found, place][0]))


def _places(scene: Scene, *values: str) -> list[Place]:
    """The tiles among these values. They are untrusted, so each must be on the board."""
    matches = filter(None, map(TILE.fullmatch, values))
    places = [(int(match[1]), int(match[2])) for match in matches]
    return [place for place in places if place in scene.layout.numbers]


def _name(place: Place) -> str:
    return f"row {place[0]} column {place[1]}"


def _plain(words: str) -> str:
    return TILE.sub(r"row \1 column \2", words)
