"""ForwardStatusChecker on the public boards, in steps from the easiest."""

from board_trials import try_plays
from pa3.controller.forward_status_checker import ForwardStatusChecker
from public_cases import cases_of


def test_lone_play() -> None:
    """A play with no neighbours"""
    try_plays(ForwardStatusChecker, cases_of("play00.txt"))


def test_matching_neighbour() -> None:
    """A neighbour that matches"""
    try_plays(ForwardStatusChecker, cases_of("play01.txt"))


def test_clashing_neighbour() -> None:
    """A neighbour that clashes"""
    try_plays(ForwardStatusChecker, cases_of("play02.txt", "play06.txt"))


def test_several_neighbours() -> None:
    """Several neighbours"""
    try_plays(ForwardStatusChecker, cases_of("play03.txt"))


def test_clash_elsewhere() -> None:
    """A clash in another play"""
    try_plays(ForwardStatusChecker, cases_of("play04.txt"))


def test_crowded_board() -> None:
    """A crowded board"""
    try_plays(ForwardStatusChecker, cases_of("play05.txt"))
