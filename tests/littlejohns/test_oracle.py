"""The oracle against the rules of play, and the stated answers against the oracle."""

from hypothesis import given, settings
from littlejohns.assignment_code import BOARDS, HIDDEN, layouts, oracle, public
from littlejohns.rules_of_play import can_be_played, games, is_legal

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=100)


def could_be_played_last(layout, start):
    play = layout.play_of(start)
    rest = {place: number for place, number in layout.numbers.items() if place not in play}
    tiles = [(place, layout.numbers[place]) for place in play]
    return is_legal(rest, *tiles) or is_legal(rest, *tiles[::-1])


@SEEDED
@given(games())
def test_a_board_built_by_the_rules_has_no_clash(layout):
    assert oracle.clashes(layout) == ()


@SEEDED
@given(games(legal=False))
def test_a_board_has_no_clash_exactly_when_it_can_be_played(layout):
    assert oracle.reverse_case(layout, layout.last).expected == can_be_played(layout)
    for start in layout.numbers:
        assert oracle.forward_case(layout, start).expected == could_be_played_last(layout, start)


def test_every_answer_in_the_corpus_follows_from_the_rules():
    for case in HIDDEN["reverse"] + public.REVERSE:
        assert case.expected == can_be_played(case.layout), case.layout.text
    for case in HIDDEN["forward"] + public.FORWARD:
        assert case.expected == could_be_played_last(case.layout, case.start), case.layout.text


def test_the_stated_faults_of_the_16_public_boards_are_the_oracles():
    found = {path.name: oracle.clashes(layouts.load(path)) for path in BOARDS.glob("*.txt")}
    assert found == public.FAULTS
    assert len(found) == 16
