"""ReverseStatusChecker on the hidden corpus."""

import pytest
from board_trials import try_boards
from pa3.controller.reverse_status_checker import ReverseStatusChecker
from reverse_corpus import SIZE_CLASSES


@pytest.mark.parametrize("size", SIZE_CLASSES)
def test_hidden_boards(size: str) -> None:
    try_boards(ReverseStatusChecker, SIZE_CLASSES[size])
