"""Puts cases to a student's checker. The checker learns a board's text and a tile, nothing more."""

from collections.abc import Callable
from typing import Any

from board_advice import Advice, on_board, on_play, tile_name
from board_ascii import draw_ascii
from board_case import Case
from board_layout import Place
from board_replay import narrate
from board_scene import Scene
from board_svg import draw_svg
from pa3.game import Board
from pa3.trial import checked_in_latest_trial, trial, trials

from grader.testing import Picture, ask, fail, illustrate, may_batch, replayable

WATCHED = [Board.get_adjacent, Board.get_attached, Board.set_checked]

Explain = Callable[[Case, object, frozenset[Place]], Advice]


def try_plays(checker_class: Any, cases: list[Case]) -> None:
    _try_all(cases, checker_class, "check_play", lambda case, answer, _: on_play(case, answer))


def try_boards(checker_class: Any, cases: list[Case]) -> None:
    _try_all(cases, checker_class, "check", on_board)


def _try_all(cases: list[Case], checker_class: Any, method: str, explain: Explain) -> None:
    if may_batch():
        given = [part for case in cases for part in (case.layout.text, *case.start)]
        answers = trials(checker_class, method, *given)
        assert type(answers) is tuple
        assert len(answers) == len(cases)
        assert all(one is case.expected for one, case in zip(answers, cases, strict=True))
    else:
        for case in cases:
            _try(case, checker_class, method, explain)


def _try(case: Case, checker_class: Any, method: str, explain: Explain) -> None:
    with illustrate(lambda: _picture(case, _checked(case)), reveal=True):
        # One call, because each is a round trip to the sandbox.
        answer = replayable(
            lambda: trial(checker_class, method, case.layout.text, *case.start),
            watch=WATCHED,
            narrate=lambda recording: narrate(case, recording),
        )
        if answer is not case.expected:
            message, hint = explain(case, answer, _checked(case))
            fail(message, expected=case.expected, actual=answer, hint=hint)


def _checked(case: Case) -> frozenset[Place]:
    """The tiles that the student's code marked. The reply is untrusted, so it is only searched."""
    reply = ask(checked_in_latest_trial, default=())
    if type(reply) is not tuple:
        return frozenset()
    places = reply[: len(case.layout)]
    return frozenset(place for place in case.layout.numbers if place in places)


def _picture(case: Case, checked: frozenset[Place]) -> Picture:
    scene = Scene(case.layout, case.start, case.faults, checked)
    name = case.file or f"A hidden board of {len(case.layout)} tiles"
    caption = f"{name}, starting from {tile_name(case, case.start)}"
    watch_with = case.file and f"{case.file} {case.start[0]} {case.start[1]}"
    return Picture(draw_svg(scene, caption), draw_ascii(scene), caption, watch_with=watch_with)
