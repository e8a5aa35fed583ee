"""Words for a wrong answer: what is wrong, and where to look."""

from typing import NamedTuple

from board_case import Case
from board_layout import Edge, Place


class Advice(NamedTuple):
    message: str
    hint: str


def on_play(case: Case, answer: object) -> Advice:
    """Explain a wrong answer from `check_play`."""
    if type(answer) is not bool:
        return _not_a_bool("check_play", case, answer)
    if answer is False:
        return Advice(
            f"check_play returned False for the play of {tile_name(case, case.start)}, "
            "but that play is legal.",
            "Only the two tiles of this play count, whatever is wrong elsewhere on the board, "
            "and they need not match each other. If your code is right on this board alone, "
            "look for a value left over from an earlier checker.",
        )
    own = [fault for fault in case.faults if case.start in fault]
    return Advice(
        f"check_play returned True, but {_clash(case, (own or case.faults)[0])}.",
        "One clash on any of the four sides makes the play illegal, even if other sides match."
        if own
        else "The clash is at the tile attached to the one you were given. A play is two tiles, "
        "and each must match all of its own neighbours.",
    )


def on_board(case: Case, answer: object, checked: frozenset[Place]) -> Advice:
    """Explain a wrong answer from `check`."""
    if type(answer) is not bool:
        return _not_a_bool("check", case, answer)
    if answer is False:
        return Advice(
            "check returned False, but every tile on this board obeys the rules.",
            "Attached tiles need not match, and neither an empty place nor a tile that is already "
            "checked is a fault. A call that ends without a `return` gives None, which counts as "
            "false. If your code is right on this board alone, look for a value left over from an "
            "earlier checker, in a class or global variable.",
        )
    fault = max(case.faults, key=lambda fault: len(checked.intersection(fault)))
    if not checked:
        hint = "Does your code reach these two tiles, and does their False get back to the caller?"
    elif checked.issuperset(fault):
        hint = (
            "Your code marked both tiles as checked. Either it never compared them (an edge "
            "matters even when the neighbour is already checked), or a False from a recursive "
            "call was lost on the way back."
        )
    elif checked.intersection(fault):
        hint = (
            "Your code marked one of these two tiles as checked, but not the other. Does it look "
            "at all four sides of each tile, and pass on a False from every recursive call?"
        )
    else:
        hint = (
            f"Your code marked {len(checked)} of the {len(case.layout)} tiles as checked, and "
            "neither of these two. See in the picture where it stopped."
        )
    return Advice(f"check returned True, but {_clash(case, fault)}.", hint)


def tile_name(case: Case, place: Place) -> str:
    return f"the {case.layout.numbers[place]} at row {place[0]}, column {place[1]}"


def _clash(case: Case, fault: Edge) -> str:
    one, other = (tile_name(case, place) for place in fault)
    return f"{one} touches {other}, and they are not attached"


def _not_a_bool(method: str, case: Case, answer: object) -> Advice:
    if answer is None:
        return Advice(
            f"{method} returned None instead of {case.expected}.",
            "A method returns None when it reaches its end, or a bare `return`. Make every path "
            "return True or False; calling another method does not return its answer for you.",
        )
    if type(answer) is int and answer in (0, 1):
        what = f"the number {answer}"
    elif type(answer) is str:
        what = "a string"
    else:
        what = "something that is not a bool"
    return Advice(
        f"{method} returned {what} instead of {case.expected}.",
        "The answer must be True or False itself, not a value that only counts as true or false.",
    )
