"""ForwardStatusChecker on the public boards."""

from board_trials import try_plays
from pa3.controller.forward_status_checker import ForwardStatusChecker
from public_cases import FORWARD


def test_plays_on_the_public_boards() -> None:
    try_plays(ForwardStatusChecker, FORWARD)
