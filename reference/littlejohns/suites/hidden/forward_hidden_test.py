"""ForwardStatusChecker on the hidden corpus."""

import pytest
from board_trials import try_plays
from forward_corpus import SIZE_CLASSES
from pa3.controller.forward_status_checker import ForwardStatusChecker


@pytest.mark.parametrize("size", SIZE_CLASSES)
def test_plays_on_hidden_boards(size: str) -> None:
    try_plays(ForwardStatusChecker, SIZE_CLASSES[size])
